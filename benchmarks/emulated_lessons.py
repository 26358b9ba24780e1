"""The lessons' own files on emulated chips, in real time, judged from the true state. About seven minutes.

python benchmarks/emulated_lessons.py
"""

import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).absolute().parent.parent / "tests"))

import numpy as np
from msgspec import structs

from bugbot_lessons import task as tasks
from bugbot_server import recording_file
from helpers import cli, failed, lesson_file
from rigs import daemon

CASES = [
    *(("channel", build, 1) for build in ("bugbot", "two-wheel", "usb")),
    *(("wander", "bugbot", seed) for seed in range(1, 10)),
]


def play(case: tuple[str, str, int]) -> str:
    lesson, build, seed = case
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["BUGBOT_HOME"] = folder
        if lesson == "channel":
            cli("run", lesson_file(lesson, "solution.py"), "--robot", "sim")  # saves the table
        script = lesson_file(lesson, "race.py" if lesson == "channel" else "solution.py")
        with daemon(build, lesson, seed) as robot:
            cli("run", script, "--robot", robot.address, "--record", "own.json")
        own = recording_file.load(Path("own.json"))

    task = tasks.find(lesson)
    by_itself = task.judge(own)
    # The emulator's recording has the truth, and the robot's has what the script printed and marked.
    truth = robot.rig.core.recording
    poses = np.reshape(truth.poses, (-1, 4)) / 1000
    began = poses[np.argmax(np.any(poses[:, 1:] != poses[0, 1:], axis=1)), 0] - own.poses[4] / 1000
    for mark in own.marks:
        mark.x, mark.y, mark.heading = (
            np.interp(mark.time + began, poses[:, 0], poses[:, k]) for k in (1, 2, 3)
        )
    kept = {name: getattr(own, name) for name in ("connected", "ending", "output", "marks", "frame_times")}
    verdict = task.judge(structs.replace(truth, seed=None, **kept))
    passed = f"truly passed: {verdict.passed}; by its own sensors: {by_itself.passed}"
    return f"{lesson}, {build}, seed {seed}: {passed} {verdict.metrics} {failed(verdict)}"


if __name__ == "__main__":
    with ProcessPoolExecutor(3) as pool:
        for line in pool.map(play, CASES):
            print(line, flush=True)
