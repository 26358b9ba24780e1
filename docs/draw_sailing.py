"""Draws the sailing lessons' pictures from real runs: pip install matplotlib; python docs/draw_sailing.py"""

import math
import subprocess
import sys
import tempfile
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure

from bugbot.sailing import Wind
from bugbot.sailing.courses import COURSES, START_LINE
from bugbot_lessons import catalogue
from bugbot_server import recording_file
from bugbot_server.recording import Recording

BLUE, ORANGE, BROWN = "#0072b2", "#d55e00", "#a0692c"


def run(lesson: str, program: str) -> Recording:
    with tempfile.TemporaryDirectory() as folder:
        script = catalogue.folder_of(lesson) / program
        command = [
            sys.executable,
            "-m",
            "bugbot_classroom",
            "run",
            script,
            "--seed",
            "1",
            "--record",
            "run.json",
        ]
        subprocess.run(command, cwd=folder, check=True)
        return recording_file.load(Path(folder, "run.json"))


def polars() -> Figure:
    figure, axes = plt.subplots(1, 2, figsize=(8, 4.2), subplot_kw={"polar": True}, layout="constrained")
    angles, wind = np.linspace(-math.pi, math.pi, 361), Wind()
    for axis, title in zip(axes, ("Speed", "Reward"), strict=True):
        axis.set(theta_direction=-1, theta_offset=math.pi / 2, title=title, ylim=(0, 1.05), yticks=[0.5, 1])
        axis.set_thetagrids([0, 90, 180, 270], ["north: into the wind", "east", "south", "west"])
    rewards = np.array([wind.reward(angle) for angle in angles])
    axes[0].fill(angles, [wind.speed(angle) for angle in angles], color=BLUE, alpha=0.6)
    axes[1].fill(angles, rewards.clip(0), color=BLUE, alpha=0.6, label="gained")
    axes[1].fill(angles, (-rewards).clip(0), color=ORANGE, alpha=0.6, label="lost")
    figure.legend(loc="lower right")
    return figure


def learning(runs: dict[str, Recording]) -> Figure:
    figure, axis = plt.subplots(figsize=(7, 3.4), layout="constrained")
    for (label, recording), colour in zip(runs.items(), (BLUE, ORANGE), strict=False):
        north = [value for _, value in recording.charts["north"]]
        axis.plot(range(1, len(north) + 1), north, ".-", color=colour, linewidth=0.6, label=label)
    axis.set(xlabel="practice episode", ylabel="units north")
    figure.legend(loc="outside upper center", ncols=2)
    return figure


def tacking(recording: Recording) -> Figure:
    course = COURSES["channel"]
    race = np.array([(mark.x, mark.y) for mark in recording.marks if mark.name in ("race", "step")])
    figure, axis = plt.subplots(figsize=(3.2, 6), layout="constrained")
    axis.plot(*((race - (course.width / 2, START_LINE)) / course.cm_a_unit).T, ".-", color=BLUE)
    axis.vlines([-course.piers, course.piers], -2, 64, BROWN, linewidth=4)
    axis.annotate("wind", (0, 57), (0, 63), ha="center", arrowprops={"arrowstyle": "->"})
    axis.set(aspect="equal", xlabel="x", ylabel="units north", xlim=(-12, 12), ylim=(-2, 66))
    return figure


if __name__ == "__main__":
    sea, channel = catalogue.folder_of("open-sea"), catalogue.folder_of("channel")
    solved = run("channel", "solution.py")
    polars().savefig(sea / "polars.png", dpi=80)
    learning({"solution.py": run("open-sea", "solution.py")}).savefig(sea / "learning.png", dpi=80)
    both = {"replayed and mirrored": solved, "starter.py": run("channel", "starter.py")}
    learning(both).savefig(channel / "learning.png", dpi=80)
    tacking(solved).savefig(channel / "tacking.png", dpi=80)
