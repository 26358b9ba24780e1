"""Ends a script that will never end. It counts processor time, so a busy machine changes nothing."""

import math
import os
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from bugbot_classroom.running.order import MAX_MEMORY
from bugbot_lessons.task import Task
from bugbot_server.recording import MAX_OUTPUT, Ending

MAX_DISK = 200_000_000
MAX_FILES = 2000

_MEMORY_MARGIN = 1.5  # where the kernel holds the limit, the script gets a MemoryError first
_LOOK_EVERY = 0.25
_ASLEEP = 10.0


class Limits(NamedTuple):
    robot_seconds: float = math.inf
    thinking: float = math.inf
    processor: float = math.inf

    @classmethod
    def of(cls, task: Task) -> "Limits":
        return cls(task.file.time_limit, task.file.thinking_limit, task.file.processor_limit)

    def overtime(self) -> Ending:
        return Ending(
            "stopped",
            f"was still going after {self.robot_seconds:g} s of robot time, so it was stopped",
            hint="Your program has to end by itself. Look for a loop that never ends, and give it an end.",
        )


TOO_MUCH_OUTPUT = Ending(
    "stopped",
    f"printed more than {MAX_OUTPUT:,} characters, so it was stopped",
    hint="Look for a print() inside a loop that never ends, or print less often.",
)


TOO_MUCH_DISK = Ending(
    "stopped",
    f"wrote more than {MAX_FILES:,} files or {MAX_DISK // 10**6} MB, so it was stopped",
    hint="Save your table once, at the end.",
)
TOO_MUCH_MEMORY = Ending(
    "stopped",
    f"used more than {MAX_MEMORY // 10**6:,} MB of memory, so it was stopped",
    hint="Look for a list that keeps growing in a loop.",
)


def overflows(scratch: Path) -> bool:
    count = size = 0
    pending = [str(scratch)]
    while pending:
        with suppress(OSError), os.scandir(pending.pop()) as entries:
            for entry in entries:
                count, size = count + 1, size + entry.stat(follow_symlinks=False).st_size
                if count > MAX_FILES or size > MAX_DISK:
                    return True
                if entry.is_dir(follow_symlinks=False):
                    pending.append(entry.path)
    return False


class Supervisor:
    def __init__(self, pid: int, limits: Limits, scratch: Path | None) -> None:
        """A script with a `scratch` folder is being marked, so its memory and disk are limited too."""
        self._scratch = scratch
        self._our_memory: int | None = None
        self._pid = pid
        self._limits = limits
        self._next_look = monotonic() + _LOOK_EVERY if limits.thinking < math.inf else math.inf
        self._progress = 0.0
        self._used = self._used_at_progress = self._asleep = 0.0

    def objection(self, progress: float) -> Ending | None:
        """`progress` is any number that changes while the script is getting somewhere."""
        if monotonic() < self._next_look:
            return None
        self._next_look = monotonic() + _LOOK_EVERY
        import psutil  # most runs are over before the first look

        try:
            process = psutil.Process(self._pid)
            used = sum(process.cpu_times()[:4])
            waiting = process.status() not in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
            ours = psutil.Process().memory_info().rss
            # A message that never ends piles up on our side of the socket, so our growth counts as its.
            self._our_memory = self._our_memory or ours
            memory = process.memory_info().rss + ours - self._our_memory
        except psutil.Error:
            return None
        if self._scratch and memory > _MEMORY_MARGIN * MAX_MEMORY:
            return TOO_MUCH_MEMORY
        if self._scratch and overflows(self._scratch):
            return TOO_MUCH_DISK
        if progress != self._progress:
            self._progress, self._used_at_progress, self._asleep = progress, used, 0.0
        elif (waiting or psutil.WINDOWS) and used - self._used < _LOOK_EVERY / 10:
            self._asleep += _LOOK_EVERY
        self._used = used
        return self._verdict()

    def _verdict(self) -> Ending | None:
        if self._used - self._used_at_progress > self._limits.thinking:
            return Ending(
                "stopped",
                f"got stuck in an endless loop: it computed for {self._limits.thinking:g} s "
                "without using the robot",
                hint="Find the loop that never ends. A loop that waits for something needs wait() inside it.",
            )
        if self._used > self._limits.processor:
            return Ending(
                "stopped",
                f"used more than {self._limits.processor:g} s of the computer's time, so it was stopped",
                hint="Do less work between one robot command and the next.",
            )
        if self._asleep >= _ASLEEP:
            return Ending(
                "stopped",
                f"did nothing for {_ASLEEP:g} s, waiting for something that never came, so it was stopped",
                hint="To let time pass, use wait(). Nobody is there to press a key or close a window.",
            )
        return None


def kill(pid: int) -> None:
    """End a script's process, and those that it started."""
    import psutil

    with suppress(psutil.Error):
        process = psutil.Process(pid)
        for member in (*process.children(recursive=True), process):
            with suppress(psutil.Error):
                member.kill()
