"""Ends a script that will never end. It counts processor time, so a busy machine changes nothing."""

import math
from contextlib import suppress
from time import monotonic
from typing import NamedTuple

from bugbot_lessons.task import Task
from bugbot_server.recording import MAX_OUTPUT, Ending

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


class Supervisor:
    def __init__(self, pid: int, limits: Limits) -> None:
        self._pid = pid
        self._limits = limits
        self._next_look = monotonic() + _LOOK_EVERY if limits.thinking < math.inf else math.inf
        self._robot_time = 0.0
        self._used = self._used_at_progress = self._asleep = 0.0

    def objection(self, robot_time: float) -> Ending | None:
        if monotonic() < self._next_look:
            return None
        self._next_look = monotonic() + _LOOK_EVERY
        import psutil  # most runs are over before the first look

        try:
            process = psutil.Process(self._pid)
            used = sum(process.cpu_times()[:4])
            waiting = process.status() not in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
        except psutil.Error:
            return None
        if robot_time != self._robot_time:
            self._robot_time, self._used_at_progress, self._asleep = robot_time, used, 0.0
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
