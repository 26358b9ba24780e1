"""One run, as the script's end sees it: commands out, readings back, in as few round trips as possible."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from time import monotonic, sleep
from typing import Any

from bugbot import errors, protocol
from bugbot.errors import BugBotError, NoAnswerError, PartError
from bugbot.link import Link
from bugbot.protocol import Command, Message
from bugbot.transcript import Transcript

POLL_CALLS = 20
POLL_SECONDS = 0.02
"""In the simulator, every 20th call in a row with no wait takes 0.02 s, so that polling loops end."""

_REMEMBERED_MOVES = 3
_MOST_QUEUED = 50
_STOP: Command = ["drive", 0, 0, 0]


class Session:
    """A real robot gets every call at once.

    A lock-step simulator stands still between waits. So commands queue until time has to pass, and the
    reply brings back the sensors that the script has been reading: one round trip for a learning step.
    """

    def __init__(self, link: Link, hello: Message) -> None:
        self._link = link
        self.transcript: Transcript | None = None
        self._lock = threading.RLock()
        self._queue: list[Command] = []
        self._readings: Message = {}
        self._last_read: dict[str, int] = {}
        self._moves = 0
        self._calls = 0
        self._answering = True
        reply = _checked(link.ask({"v": protocol.VERSION, "hello": hello}))
        self.about: Message = reply["robot"]
        self._run: str = reply["run"]
        self._lockstep: bool = self.about["lockstep"]
        self._clock: float = reply["clock"]
        self._heard = monotonic()
        self._round_trip = 0.0

    def command(self, command: Command, *, at_once: bool = False) -> None:
        """Send a command that takes no time."""
        with self._lock:
            self.note(command, at_once=at_once)
            self._count_call()

    def note(self, command: Command, *, at_once: bool = False) -> None:
        """Send something for the recording. It never costs robot time, so it cannot change a run."""
        with self._lock:
            self._queue.append(command)
            if at_once or not self._lockstep or len(self._queue) >= _MOST_QUEUED:
                self._exchange()

    def move(self, command: Command) -> None:
        """Send a command that takes time, and return when it is over."""
        with self._lock:
            self._queue.append(command)
            self._moves += 1
            since = self._moves - _REMEMBERED_MOVES
            likely = [name for name, move in self._last_read.items() if move >= since]
            before = self._clock
            self._readings = {}
            self._exchange(likely)
            if self._clock - before >= POLL_SECONDS / POLL_CALLS:
                self._calls = 0
            else:
                self._count_call()

    def read(self, sensor: str) -> Any:
        with self._lock:
            if self._lockstep:
                self._count_call()
                self._last_read[sensor] = self._moves
            if not self._lockstep or sensor not in self._readings:
                faults = self._exchange([sensor]).get("faults")
                if faults:
                    raise PartError(faults[sensor])
            return self._readings[sensor]

    @property
    def elapsed(self) -> float:
        """The robot's clock as it was last heard."""
        return self._clock

    def forget_readings(self) -> None:
        self._readings = {}

    def clock(self) -> float:
        with self._lock:
            if self._lockstep:
                self._count_call()
            else:
                self._exchange()
            return self._clock

    def close(self, error: str | None = None) -> None:
        """End the run. If the robot cannot be told, its watchdog stops it."""
        try:
            with self._lock, suppress(BugBotError):
                self._queue.append(["end", error and error[-protocol.MAX_TEXT :]])
                if self._answering:
                    self._exchange()
        finally:
            self._link.close()

    def _count_call(self) -> None:
        if self._lockstep:
            self._calls += 1
            if self._calls >= POLL_CALLS:
                self._calls = 0
                self.move(["wait", POLL_SECONDS])

    def _exchange(self, sensors: Sequence[str] = ()) -> Message:
        commands, self._queue = self._queue, []
        try:
            if self.transcript and (printed := self.transcript.take()):
                for text in printed[:-1]:
                    self._ask([["print", text]])
                commands.insert(0, ["print", printed[-1]])
            reply = self._ask(commands, sensors)
            while "again" in reply:
                sleep(max(0.0, reply["again"] - self._round_trip))
                reply = self._ask([], sensors)
        except BugBotError:
            raise
        except BaseException:
            # Ctrl-C. In Thonny or a notebook the process lives on, so no exit hook would stop the robot.
            with suppress(BugBotError):
                self._ask([_STOP])
            raise
        self._readings.update(reply.get("read", ()))
        return reply

    def _ask(self, commands: list[Command], sensors: Sequence[str] = ()) -> Message:
        request = {"v": protocol.VERSION, "run": self._run, "do": commands, "read": list(sensors)}
        if self._lockstep:
            reply = self._send(request)
        else:
            began = monotonic()
            reply = self._send_dated(request)
            if reply.get("error") == "late" and monotonic() - began < protocol.WATCHDOG:
                # It was quick after all: our idea of the robot's clock was off, as after a laptop sleeps.
                reply = self._send_dated(request)
        return _checked(reply)

    def _send_dated(self, request: Message) -> Message:
        sent = monotonic()
        reply = self._send({**request, "by": self._clock + sent - self._heard + protocol.WATCHDOG})
        if "clock" in reply:
            self._heard = monotonic()
            self._round_trip = self._heard - sent
        return reply

    def _send(self, request: Message) -> Message:
        try:
            reply = self._link.ask(request)
        except NoAnswerError:
            self._readings, self._answering = {}, False
            raise
        self._answering = True
        self._clock = reply.get("clock", self._clock)
        return reply


def _checked(reply: Message) -> Message:
    if "error" in reply:
        raise errors.from_code(reply["error"], reply["message"])
    return reply
