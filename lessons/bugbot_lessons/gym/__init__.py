"""Gymnasium environments on the same core, rules and `Boat` as the lessons."""
