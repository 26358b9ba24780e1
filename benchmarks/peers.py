"""bugbot beside other simulators, on the same work, interleaved in one run. About two minutes.

pip install ".[bench]"
python benchmarks/peers.py
"""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from bugbot import Robot
from bugbot_lessons import catalogue
from timing import BUGBOT, make_class, timed

ROUNDS, STUDENTS, RUNS = 9, 30, 9
HERE = Path(__file__).absolute().with_name("contestants")
SCRIPT, GYM, IRSIM = "bugbot, a script over ZeroMQ", "bugbot, Wander-v0", "ir-sim, 0.25 s step"
MUJOCO, LAZY = "MuJoCo, scanning every step", "MuJoCo, scanning per decision"
CONTESTANTS = {
    SCRIPT: [BUGBOT, "run", "with_script.py", "--mat", "mat.toml"],
    GYM: [sys.executable, "with_gymnasium.py", "mat.toml"],
    "pyrobosim": [sys.executable, "with_pyrobosim.py"],
    IRSIM: [sys.executable, "with_irsim.py"],
    "a plain PyBullet loop": [sys.executable, "with_pybullet.py"],
    MUJOCO: [sys.executable, "with_mujoco.py"],
    LAZY: [sys.executable, "with_mujoco.py", "lazy"],
}


def import_time(modules: str) -> float:
    code = f"import time; began = time.perf_counter(); import {modules}; print(time.perf_counter() - began)"
    return float(timed(sys.executable, "-c", code, cwd=HERE).output)


def slow_sensor_read() -> float:
    """The 99th percentile, from the real daemon while it polls its emulated chips."""
    with subprocess.Popen(
        [BUGBOT, "serve", "--emulate", "--port", "0"], stdout=subprocess.PIPE, text=True
    ) as daemon:
        try:
            with Robot(re.search(r"tcp\S+\d", daemon.stdout.readline())[0]) as bot:
                reads = []
                for read in (bot.tof_grid, bot.heading) * 10_000:
                    began = time.perf_counter()
                    read()
                    reads.append(time.perf_counter() - began)
        finally:
            daemon.terminate()
    return statistics.quantiles(reads, n=100)[-1]


def measure(folder: Path) -> dict[str, float]:
    samples: dict[str, list[float]] = defaultdict(list)
    solution, students = catalogue.folder_of("wander") / "solution.py", make_class(folder / "class", STUDENTS)
    for round_ in range(ROUNDS):
        for name, command in CONTESTANTS.items():
            run = timed(*command, cwd=HERE)
            report = json.loads(run.output.splitlines()[-1])
            assert report["driving"] > 0.5, f"{name} spent its time stuck"
            samples[name].append(report["loop"])
            samples[f"{name}, whole"].append(run.seconds)
        samples["grade"].append(timed(BUGBOT, "grade", solution, "--task", "wander", "--runs", 1).seconds)
        samples["import"].append(import_time("bugbot") - import_time("zmq, msgpack"))
        if round_ % 3 == 0:
            marking = timed(BUGBOT, "grade", students, "--task", "wander", "--runs", RUNS, "--jobs", 2)
            samples["class"].append(marking.seconds)
            samples["read"].append(slow_sensor_read())
    return {name: statistics.median(each) for name, each in samples.items()}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["BUGBOT_HOME"]:
        took = measure(Path(os.environ["BUGBOT_HOME"]))
    print("| 88 s of wandering | times real time | against ir-sim |\n|---|---|---|")
    for name in sorted(CONTESTANTS, key=took.get, reverse=True):
        print(f"| {name} | {88 / took[name]:,.0f} | {took[IRSIM] / took[name]:.1f}x |")
    whole, together = took[f"{IRSIM}, whole"], STUDENTS * RUNS * took[IRSIM]
    print(f"""
| through | target | measured |
|---|---|---|
| a script, over ZeroMQ | 2x ir-sim | {took[IRSIM] / took[SCRIPT]:.1f}x |
| `grade --runs 1`, whole process | half of ir-sim's | {took["grade"] / whole:.2f} ({took["grade"]:.2f} s) |
| 30 x 9 runs, two cores | 3x ir-sim | {together / took["class"]:.1f}x ({took["class"]:.1f} s) |
| `Wander-v0` | faster than {MUJOCO} | {took[MUJOCO] / took[GYM]:.2f}x |
| `Wander-v0` | towards {LAZY} | {took[LAZY] / took[GYM]:.2f}x |
| `import bugbot` | within 20 ms of zmq and msgpack | {1000 * took["import"]:+.0f} ms |
| a sensor read from the daemon | under 1 ms, 99th percentile | {1000 * took["read"]:.2f} ms |""")
