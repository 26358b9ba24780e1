"""The station of a real robot: time passes by itself, and silence stops the motors."""

import threading
from collections.abc import Callable
from contextlib import suppress
from time import monotonic

from bugbot import protocol
from bugbot.errors import BugBotError, LateError, PartError
from bugbot.protocol import WATCHDOG, Message
from bugbot_server.body import Body
from bugbot_server.core import Core
from bugbot_server.recording import Recording
from bugbot_server.station import Station
from bugbot_server.tail import Tail

TICK = 0.01
_PATROL = 0.04


class LiveStation(Station):
    """Call `tick` at least every `TICK` seconds."""

    def __init__(self, body: Body, on_patrol: Callable[[], None] = lambda: None) -> None:
        """The watchdog's thread calls `on_patrol` for as long as it is able to do its job."""
        super().__init__(self._new_core)
        self._body = body
        self._ticked = monotonic()
        self._bad_news: BugBotError | None = None
        self._tail = Tail(Recording())
        self._closing = threading.Event()
        self._watchdog = threading.Thread(target=self._patrol, args=(on_patrol,), daemon=True)
        self._watchdog.start()

    @property
    def tick_is_due(self) -> bool:
        return monotonic() - self._ticked >= TICK

    def tick(self) -> None:
        now = monotonic()
        seconds, self._ticked = now - self._ticked, now
        core = self.core if self._run else None
        try:
            if core is None:
                self._body.advance(seconds)
                return
            if self.silence > WATCHDOG and core.next_look is not None:
                core.halt()
                self._bad_news = BugBotError(
                    "The robot stopped, because it heard nothing from your program for half a second. "
                    "Is the network slow, or was the program paused?"
                )
            core.step(seconds)
        except PartError as error:
            self._bad_news = error
            if core:
                core.halt()

    def close(self) -> None:
        self._closing.set()
        self._watchdog.join(1)
        if self.core is None:
            self._body.close()
        super().close()

    def _new_core(self, hello: Message) -> Core:
        self.tick()
        self._bad_news = None
        self._tail = Tail(Recording(robot=self._body.name, build=self._body.build))
        return Core(self._body, self._tail.recording)

    def _serve(self, core: Core, request: Message) -> Message:
        self.tick()
        try:
            if core.clock > request.get("by", core.clock):
                raise LateError(
                    "A command took over half a second to reach the robot, "
                    "so the robot ignored it and stopped. "
                    "Move closer to the wifi."
                )
            ending = any(command[0] == "end" for command in request.get("do", ()))
            bad_news, self._bad_news = self._bad_news, None
            if bad_news and not ending:
                raise bad_news
            reply = super()._serve(core, request)
        except BugBotError as error:
            core.halt()
            reply = {**protocol.error_reply(error), "clock": core.clock}
        if request.get("log") == "watched":
            with suppress(PartError):
                core.read("grid")  # puts it in the recording, though the script may never read it
        if request.get("log"):
            reply["log"] = self._tail.news().to_json()
        return reply

    def _carry_on(self, core: Core) -> float | None:
        return core.next_look

    def _patrol(self, on_patrol: Callable[[], None]) -> None:
        """Needs nothing from the threads that read the socket and the sensors."""
        while True:
            time_left = WATCHDOG - self.silence
            if time_left <= 0:
                with suppress(PartError):
                    self._body.drive(0, 0, 0)
            on_patrol()
            if self._closing.wait(time_left if 0 < time_left < _PATROL else _PATROL):
                return
