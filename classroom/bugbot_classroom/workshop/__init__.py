"""Checking and measuring a robot, through the ordinary commands."""
