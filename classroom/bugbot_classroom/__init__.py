"""The `bugbot` command: running, grading, reports and the viewer."""

PACKAGES = ("bugbot", "bugbot_server", "bugbot_sim", "bugbot_lessons", "bugbot_classroom")
