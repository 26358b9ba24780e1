"""The `bugbot` command: running, grading, reports and the viewer."""
