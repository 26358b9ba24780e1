"""How soon the emulated motors are off after each kind of accident: python benchmarks/stopping.py [TRIES]"""

import contextlib
import os
import random
import signal
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from types import SimpleNamespace

sys.path.insert(0, str(Path(__file__).absolute().parent.parent / "tests"))

from helpers import background, eventually, read_until, write
from rigs import Network, daemon, motors_off

SCRIPT_ACCIDENTS = ["script killed", "script frozen", "script ends under python -i", "link cut"]
CASES = [
    *(("bugbot", each) for each in SCRIPT_ACCIDENTS),
    *((build, "daemon killed") for build in ("bugbot", "two-wheel", "usb")),
]


def one_try(robot: SimpleNamespace, accident: str) -> float:
    ends = accident.endswith("-i")
    script = write("a.py", "turn_left(50); wait(0.3); print('done')" if ends else "turn_left(50); wait(60)")
    with contextlib.closing(Network(robot.address)) as network:
        command = [sys.executable, "-u", *["-i"] * ends, script]
        with background(command, env=os.environ | {"BUGBOT_ROBOT": network.address}) as process:
            eventually(lambda: robot.rig.powered)
            read_until(process, "done") if ends else time.sleep(random.uniform(0.1, 0.3))
            began = time.monotonic()
            network.cut = accident == "link cut"
            if accident in ("script killed", "script frozen"):
                process.send_signal(signal.SIGKILL if accident == "script killed" else signal.SIGSTOP)
            elif accident == "daemon killed":
                robot.process.kill()
            motors_off(robot)
            process.kill()
            return float(robot.rig.switched_at - began)


def measure(tries: int, case: tuple[str, str]) -> list[float]:
    build, accident = case
    seconds = []
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["BUGBOT_HOME"] = folder
        while len(seconds) < tries:
            with daemon(build) as robot:
                for _ in range(1 if accident == "daemon killed" else tries):
                    seconds.append(one_try(robot, accident))
                    time.sleep(0.4)  # until the robot is no longer busy
    return seconds


if __name__ == "__main__":
    tries = int(sys.argv[1]) if len(sys.argv) > 1 else 50
    print("| robot | accident | off within 0.6 s | slowest |\n|---|---|---|---|")
    with ProcessPoolExecutor(2) as pool:
        for (build, accident), seconds in zip(CASES, pool.map(partial(measure, tries), CASES), strict=True):
            in_time = sum(each <= 0.6 for each in seconds)
            print(f"| {build} | {accident} | {in_time} of {tries} | {max(seconds):.2f} s |", flush=True)
