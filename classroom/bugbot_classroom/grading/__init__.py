"""Marks submissions: many runs of each, and the majority decides."""
