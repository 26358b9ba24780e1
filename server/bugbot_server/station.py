"""Who is driving the robot, and the answer to each of their requests. It never blocks."""

import math
import os
from collections.abc import Callable
from time import monotonic

import msgspec

from bugbot import protocol
from bugbot.errors import BugBotError, BusyError, NotConnectedError, PartError
from bugbot.protocol import Message
from bugbot_server.core import Core
from bugbot_server.pace import Pace
from bugbot_server.recording import Ending

TAKEOVER = 1.0
"""Seconds of silence after which another script may have the robot."""
_STEPS_A_REQUEST = 2000  # then the reply says "ask again", so that no call misses its deadline


class Station:
    """Serves a lock-step body. Being a `Link` too, it can be driven in process, with no socket."""

    def __init__(self, prepare: Callable[[Message], Core], *, transcript: bool = True) -> None:
        """`prepare` gives the core for a script's hello."""
        self.identity = os.urandom(8).hex()
        self.core: Core | None = None
        self.pace = Pace()
        self.takeover = TAKEOVER
        self.last_moment = math.inf
        """No move is carried on past this time in the recording."""
        self.on_end: Callable[[Core], object] = lambda core: None
        self._prepare = prepare
        self._transcript = transcript
        self._run: str | None = None
        self._stopped = "", ""  # the last run to end, and what to tell its script
        self._heard = -math.inf

    @property
    def silence(self) -> float:
        """Real seconds since the driving script was heard from; infinite if there is none."""
        return monotonic() - self._heard

    def ask(self, request: Message) -> Message:
        try:
            protocol.check_request(request)
            if "hello" in request:
                return self._greet(request["hello"])
            if self.core is None or self._run is None or request.get("run") != self._run:
                why = self._stopped[1] if request.get("run") == self._stopped[0] else "is over"
                raise NotConnectedError(f"This run {why}. Run your program again to start a new one.")
            return self._serve(self.core, request)
        except BugBotError as error:
            return protocol.error_reply(error)

    def end_run(self, ending: Ending) -> None:
        """Stop the motors, and refuse anything more from the script that was driving."""
        if self.core is None or self._run is None:
            return
        self._stopped = self._run, ending.summary if ending.kind == "stopped" else "is over"
        self._run, self._heard = None, -math.inf
        self.core.halt()
        self.core.recording.add_pose(self.core.now, self.core.body.truth, last=True)
        self.core.recording.ending = ending
        self.on_end(self.core)

    def close(self) -> None:
        self.end_run(Ending("stopped", "was cut short, as its program went away"))
        if self.core:
            self.core.body.close()
            self.core = None

    def _greet(self, hello: Message) -> Message:
        if hello.get("expect") not in (None, self.identity):
            raise NotConnectedError("This is not the server that you expected.")
        if self.silence < self.takeover:
            raise BusyError("The robot is busy: another program is driving it. Stop that one and try again.")
        core = self._prepare(hello)
        self.end_run(Ending("stopped", "was stopped, as another program took the robot"))
        if self.core and self.core.body is not core.body:
            self.core.body.close()
        self.core, self._run, self._heard = core, os.urandom(8).hex(), monotonic()
        core.recording.connected, core.recording.ending = True, None
        core.begin()
        body = core.body
        about = {
            "name": body.name,
            "lockstep": body.lockstep,
            "transcript": self._transcript,
            "missing": body.missing,
        }
        about |= msgspec.structs.asdict(body.build)
        return {"v": protocol.VERSION, "run": self._run, "clock": core.clock, "robot": about}

    def _serve(self, core: Core, request: Message) -> Message:
        self._heard = monotonic()
        for command in request.get("do", ()):
            if command[0] == "end":
                self.end_run(_ending(command[1]))
            else:
                core.do(command)
        again = self._carry_on(core)
        if again is not None:
            return {"v": protocol.VERSION, "clock": core.clock, "again": again}
        return _readings(core, request.get("read", ()))

    def _carry_on(self, core: Core) -> float | None:
        """Work on the move under way. Returns the seconds until the script should ask again, if it must."""
        paced, last_moment = self.pace.speed != math.inf, self.last_moment
        for _ in range(_STEPS_A_REQUEST):
            if core.next_look is None:
                return None
            if core.now > last_moment:
                break
            if paced and (delay := self.pace.delay(core.next_look)):
                return delay
            core.step(core.next_look)
        return 0.0


def _readings(core: Core, sensors: list[str]) -> Message:
    readings, faults = {}, {}
    for sensor in sensors:
        try:
            readings[sensor] = core.read(sensor)
        except PartError as error:
            faults[sensor] = str(error)
    reply = {"v": protocol.VERSION, "clock": core.clock, "read": readings}
    return {**reply, "faults": faults} if faults else reply


def _ending(error: str | None) -> Ending:
    if error is None:
        return Ending("finished")
    return Ending("error", "The program stopped with an error.", error)
