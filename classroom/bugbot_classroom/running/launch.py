"""Starts the script's process."""

import atexit
import json
import os
import subprocess
import threading
from typing import Protocol

from bugbot.errors import BugBotError
from bugbot.private import python_command
from bugbot_classroom.running.child import Order

# What Python needs to start and find its libraries. A marked script sees nothing else of the teacher's.
_KEPT = ("PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE", "LD_LIBRARY_PATH", "SYSTEMROOT", "APPDATA", "HOME")
_SET = {"PYTHONUTF8": "1", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MPLBACKEND": "agg"}
_SAME_HASHES = {"PYTHONHASHSEED": "0"}


class Process(Protocol):
    pid: int

    def wait(self) -> int: ...


class GraderError(BugBotError):
    """A run could not be made, through no fault of the script."""


def attended(order: Order, *, keyboard: bool) -> Process:
    """With the user's own terminal, folder and environment."""
    return _fresh(order, os.environ | _SAME_HASHES, None if keyboard else subprocess.DEVNULL)


def unattended(order: Order) -> Process:
    if not hasattr(os, "fork"):
        return _fresh(order, _bare_environment(), subprocess.DEVNULL)
    return _own_nursery().fork(order)


def warm_up() -> None:
    """Start what `unattended` needs, while this process gets on with its own imports."""
    if hasattr(os, "fork"):
        _own_nursery()


def _fresh(order: Order, environment: dict[str, str], stdin: int | None) -> Process:
    command = [*python_command("bugbot_classroom.running.child"), json.dumps(order)]
    return subprocess.Popen(command, env=environment, stdin=stdin)


def _bare_environment() -> dict[str, str]:
    return {name: os.environ[name] for name in _KEPT if name in os.environ} | _SET | _SAME_HASHES


class _Nursery:
    """Stands for its one child at a time."""

    def __init__(self) -> None:
        self.pid = 0
        self.owner = os.getpid()
        self.process = subprocess.Popen(
            python_command("bugbot_classroom.running.nursery"),
            env=_bare_environment(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        atexit.register(self.process.communicate)

    def fork(self, order: Order) -> Process:
        print(json.dumps(order), file=self.process.stdin, flush=True)
        self.pid = self.wait()
        return self

    def wait(self) -> int:
        assert self.process.stdout
        line = self.process.stdout.readline()
        if not line:
            raise GraderError("The process that starts scripts has stopped.")
        return int(line)


_this_thread = threading.local()


def _own_nursery() -> _Nursery:
    nursery: _Nursery | None = getattr(_this_thread, "nursery", None)
    if nursery is None or nursery.owner != os.getpid() or nursery.process.poll() is not None:
        nursery = _this_thread.nursery = _Nursery()
    return nursery
