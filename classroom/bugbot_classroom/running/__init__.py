"""Runs one script in a process of its own, and serves it a robot."""
