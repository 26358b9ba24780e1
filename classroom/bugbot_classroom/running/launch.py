"""Starts the script's process."""

import atexit
import json
import os
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Protocol

from bugbot.errors import BugBotError
from bugbot.private import python_command
from bugbot_classroom.running.order import Order, empty

# What Python needs to start and find its libraries. A marked script sees nothing else of the teacher's.
_KEPT = ("PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE", "LD_LIBRARY_PATH", "SYSTEMROOT", "APPDATA", "HOME")
_SET = {
    "PYTHONUTF8": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MPLBACKEND": "agg",
    "USER": "student",
}
_SAME_HASHES = {"PYTHONHASHSEED": "0"}


class Process(Protocol):
    pid: int

    def wait(self) -> int: ...


class GraderError(BugBotError):
    """A run could not be made, through no fault of the script."""


def attended(order: Order, *, keyboard: bool) -> Process:
    """With the user's own terminal, folder and environment."""
    return _fresh(order, os.environ | _SAME_HASHES, None if keyboard else subprocess.DEVNULL)


def _fresh(order: Order, environment: dict[str, str], stdin: int | None) -> Process:
    command = [*python_command("bugbot_classroom.running.child"), json.dumps(order)]
    return subprocess.Popen(command, env=environment, stdin=stdin)


def _bare_environment() -> dict[str, str]:
    return {name: os.environ[name] for name in _KEPT if name in os.environ} | _SET | _SAME_HASHES


class Booth:
    """Where unattended scripts run, one at a time. This one starts a new Python for each, unconfined."""

    def __init__(self) -> None:
        self.usable = True
        self.owner = os.getpid()

    @property
    def obstacle(self) -> str:
        """Why scripts cannot be confined here; empty if they are."""
        return "only Linux can confine a script"

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(prefix="bugbot-", ignore_cleanup_errors=True) as folder:
            yield Path(folder)

    def expect_numpy(self) -> None:
        """Importing it takes as long as a whole run, so a booth that can will do that only once."""

    def launch(self, order: Order) -> Process:
        return _fresh(order, _bare_environment(), subprocess.DEVNULL)


class _ForkingBooth(Booth):
    """Has a nursery fork each script, and stands for that child while it runs."""

    def __init__(self) -> None:
        super().__init__()
        self.pid = 0
        self._folder = Path(tempfile.mkdtemp(prefix="bugbot-")).resolve()  # the nursery removes it
        self._obstacle: str | None = None
        self._nursery = subprocess.Popen(
            [*python_command("bugbot_classroom.running.nursery"), str(self._folder)],
            env=_bare_environment(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        atexit.register(self._retire)

    @property
    def obstacle(self) -> str:
        if self._obstacle is None:
            self._obstacle = self._hear().strip()
        return self._obstacle

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        try:
            yield self._folder
        finally:
            if not empty(self._folder):  # the next student must find nothing of this one's
                self._retire()

    def expect_numpy(self) -> None:
        print("numpy", file=self._nursery.stdin)

    def launch(self, order: Order) -> Process:
        _ = self.obstacle
        print(json.dumps(order), file=self._nursery.stdin, flush=True)
        self.pid = self.wait()
        return self

    def wait(self) -> int:
        return int(self._hear())

    def _hear(self) -> str:
        assert self._nursery.stdout
        line: str = self._nursery.stdout.readline()
        if not line:
            self.usable = False
            raise GraderError("The process that starts scripts has stopped.")
        return line

    def _retire(self) -> None:
        self.usable = False
        if self.owner == os.getpid() and self._nursery.stdin:
            with suppress(OSError):
                self._nursery.stdin.close()


_this_thread = threading.local()


def booth() -> Booth:
    """This thread's. The first call starts it, and it warms up while the caller gets on with other things."""
    own: Booth | None = getattr(_this_thread, "booth", None)
    if own is None or own.owner != os.getpid() or not own.usable:
        own = _this_thread.booth = _ForkingBooth() if hasattr(os, "fork") else Booth()
    return own
