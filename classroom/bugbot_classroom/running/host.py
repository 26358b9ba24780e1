"""Serves a script from its start to its end, and says how it ended."""

import codecs
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack, closing
from pathlib import Path
from typing import BinaryIO

import msgspec

from bugbot.protocol import Message
from bugbot_classroom.running import limits as limiting
from bugbot_classroom.running.launch import GraderError, Process
from bugbot_classroom.running.limits import Limits, Supervisor
from bugbot_classroom.running.order import STARTED, Order
from bugbot_classroom.running.stage import Stage
from bugbot_server.listener import Listener
from bugbot_server.recording import MAX_OUTPUT, Ending, Recording

_MAX_REPORT = 500_000
_KILLED = -9


class Host:
    def __init__(self, stage: Stage, limits: Limits) -> None:
        self.on_turn: Callable[[], None] = lambda: None
        """Called after each request, and now and then between them."""
        self._stage = stage
        self._held_back = 0
        self._limits = limits
        self._stopped: Ending | None = None
        self._capture: _Capture | None = None
        self._pid = 0
        stage.station.last_moment = limits.robot_seconds + 1e-6  # sums of many steps come out a hair over

    def run(
        self,
        script: Path,
        seed: int | None,
        scratch: Path,
        launch: Callable[[Order], Process],
        *,
        capture: bool,
    ) -> Recording:
        report, output = scratch / "report", scratch / "output"
        with ExitStack() as stack:
            listener = stack.enter_context(closing(Listener()))
            stack.callback(self._stage.close)
            report_file = stack.enter_context(report.open("x+b"))
            if capture:
                self._capture = _Capture(stack.enter_context(output.open("x+b", buffering=0)))
            order = Order(str(script), listener.address, seed, str(report), str(output) if capture else None)
            status = self._serve(listener, launch(order), scratch if capture else None)
            self._check_progress()
            if capture and limiting.overflows(scratch):
                self.stop(limiting.TOO_MUCH_DISK)
            ending = self._stopped or _reported_ending(report_file.read(_MAX_REPORT), status)
            recording = self._stage.finish(ending)
            if self._capture:
                self._capture.hand_over(recording)
            return recording

    def stop(self, ending: Ending) -> None:
        """End the script from outside. Safe from any thread, and from a signal handler."""
        self._stopped = self._stopped or ending

    def _serve(self, listener: Listener, process: Process, scratch: Path | None) -> int:
        self._pid = process.pid
        supervisor = Supervisor(process.pid, self._limits, scratch)
        status: Future[int] = Future()
        waiter = threading.Thread(target=_await, args=(process, status, listener), daemon=True)
        waiter.start()
        try:
            while not (status.done() or self._stopped):
                if listener.answer(self._answer):
                    listener.hover()
                else:
                    self._check_progress()
                self.on_turn()
                recording = self._stage.recording
                # Being held back by a paused page is not being stuck.
                if objection := supervisor.objection(
                    (recording.seconds if recording else 0) + self._held_back
                ):
                    self.stop(objection)
        finally:
            if not status.done():
                limiting.kill(process.pid)
            waiter.join()
        return status.result()

    def _answer(self, request: Message) -> Message:
        if self._capture:
            self._check_progress()  # so that what it printed gets the time from before this request
        reply = self._stage.ask(request)
        self._held_back += "again" in reply
        recording = self._stage.recording
        if recording and recording.seconds > self._stage.station.last_moment:
            self.stop(self._limits.overtime())
        if self._stopped:  # before it hears the reply, or what it does next would be a race
            limiting.kill(self._pid)
        return reply

    def _check_progress(self) -> None:
        if self._capture:
            self._capture.read(self._stage.recording)
            if self._capture.size > MAX_OUTPUT:
                self.stop(limiting.TOO_MUCH_OUTPUT)


class _Capture:
    """Reads the file that the script prints to, and stamps the text with the robot's time."""

    def __init__(self, file: BinaryIO) -> None:
        self.size = 0
        self._file = file
        self._decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        self._unstamped = ""

    def read(self, recording: Recording | None) -> None:
        while self.size <= MAX_OUTPUT and (data := self._file.read(65_536)):
            text = self._decoder.decode(data)
            self.size += len(text)
            self._unstamped += text
        if recording and self._unstamped:
            self.hand_over(recording)

    def hand_over(self, recording: Recording) -> None:
        recording.add_output(recording.seconds, self._unstamped)
        self._unstamped = ""


def _await(process: Process, status: "Future[int]", listener: Listener) -> None:
    try:
        status.set_result(process.wait())
    except GraderError as error:
        status.set_exception(error)
    listener.wake()


def _reported_ending(report: bytes, status: int) -> Ending:
    if not report.startswith(STARTED):
        raise GraderError(f"The script's process could not be started (exit status {status}).")
    if status == _KILLED:
        raise GraderError("Something else on this computer killed the script. Is it short of memory?")
    if status == 0:
        return Ending("finished")
    try:
        return Ending("error", *msgspec.json.decode(report[len(STARTED) :], type=tuple[str, str, str]))
    except (msgspec.DecodeError, UnicodeError):
        how = f"was ended by signal {-status}" if status < 0 else f"ended with exit status {status}"
        return Ending("error", f"Python {how}", hint="Let your program end by reaching its last line.")
