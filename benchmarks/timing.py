"""What the benchmarks share."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import psutil

from bugbot_lessons import catalogue

BUGBOT = Path(sys.executable).with_name("bugbot")


class Timed(NamedTuple):
    seconds: float
    output: str
    megabytes: float
    """The most that any one of its processes held, if that was asked for."""


def timed(*command: object, cwd: Path | None = None, weigh: bool = False) -> Timed:
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # the same start-up saving for everyone
    began, most = time.perf_counter(), 0
    with subprocess.Popen(
        list(map(str, command)),
        cwd=cwd,
        env=environment,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as process:
        while True:
            try:
                output, _ = process.communicate(timeout=0.2 if weigh else None)
                break
            except subprocess.TimeoutExpired:
                most = max(most, _heaviest(process.pid))
    if process.returncode not in (0, 1):
        sys.exit(f"This failed: {' '.join(map(str, command))}")
    return Timed(time.perf_counter() - began, output, most / 1e6)


def make_class(folder: Path, students: int) -> Path:
    """Each student's script is the wander solution with a different speed."""
    solution = (catalogue.folder_of("wander") / "solution.py").read_text()
    folder.mkdir()
    for number in range(students):
        (folder / f"student{number}.py").write_text(
            solution.replace("forward(60)", f"forward({45 + number % 30})")
        )
    return folder


def _heaviest(pid: int) -> int:
    try:
        parent = psutil.Process(pid)
        return max(each.memory_info().rss for each in (parent, *parent.children(recursive=True)))
    except psutil.Error:
        return 0
