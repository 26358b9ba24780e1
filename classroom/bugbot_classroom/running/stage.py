"""The robot that a hosted script drives."""

import sys
from collections.abc import Callable
from contextlib import suppress

from bugbot import choose, protocol
from bugbot.choose import Choice
from bugbot.errors import BugBotError
from bugbot.protocol import Message
from bugbot_server.core import Core
from bugbot_server.recording import Ending, Recording
from bugbot_server.station import Station
from bugbot_sim.scene import Scene

Chooser = Callable[[str | None], Choice | None]
"""From the robot that the script asks for, to the one that it gets; None for the stage's own simulator."""


class Stage:
    """A simulator in this process, or else a relay to the robot that is chosen at the script's first hello.

    One script makes one recording. Connecting again zeroes the script's clock and sensors, as on a real
    robot, but does not put the robot back at the start.
    """

    def __init__(self, scene: Scene, chooser: Chooser | None = None, *, transcript: bool = True) -> None:
        self.station = Station(self._prepare, transcript=transcript)
        self.station.takeover = 0
        self._scene = scene
        self._chooser = chooser
        self._remote: Choice | None = None
        self._remote_run: str | None = None
        self._remote_recording = Recording()

    @property
    def recording(self) -> Recording | None:
        """None until the script connects."""
        if self._remote:
            return self._remote_recording
        return self.station.core.recording if self.station.core else None

    def ask(self, request: Message) -> Message:
        if self._chooser and type(request.get("hello")) is dict:
            return self._first_hello(self._chooser, request)
        return self._relay(self._remote, request) if self._remote else self.station.ask(request)

    def finish(self, ending: Ending) -> Recording:
        self.station.end_run(ending)
        recording = self.recording or self._unused_recording()
        recording.ending = ending
        return recording

    def close(self) -> None:
        if self._remote:
            self._release(self._remote)
        self.station.close()

    def _first_hello(self, chooser: Chooser, request: Message) -> Message:
        remote = chooser(request["hello"].get("robot"))
        reply = self._relay(remote, request) if remote else self.station.ask(request)
        if "error" not in reply:
            self._chooser, self._remote = None, remote
            which = remote.description if remote else choose.PRIVATE
            print(f"bugbot: driving {which} ({reply['robot']['name']})", file=sys.stderr)
        return reply

    def _relay(self, remote: Choice, request: Message) -> Message:
        if "hello" in request:
            request["hello"]["expect"] = remote.expect
        reply = remote.link.ask(request)
        self._remote_run = reply.get("run", self._remote_run)
        self._remote_recording.seconds = reply.get("clock", self._remote_recording.seconds)
        return reply

    def _release(self, remote: Choice) -> None:
        with suppress(BugBotError):
            remote.link.ask({"v": protocol.VERSION, "run": self._remote_run, "do": [["end", None]]})
        remote.link.close()

    def _prepare(self, hello: Message) -> Core:
        return self.station.core or self._scene.prepare(hello)

    def _unused_recording(self) -> Recording:
        core = self._scene.prepare({})
        core.body.close()
        return core.recording
