"""The robot that a hosted script drives."""

import sys
from collections.abc import Callable

from bugbot import choose, errors
from bugbot.choose import Choice
from bugbot.errors import BugBotError
from bugbot.protocol import Message
from bugbot_classroom.running.relay import Relay
from bugbot_server.core import Core
from bugbot_server.recording import Ending, Recording
from bugbot_server.station import Station
from bugbot_sim.scene import Scene

Chooser = Callable[[str | None], Choice | None]
"""From the robot that the script asks for, to the one that it gets; None for the stage's own simulator."""


class Stage:
    """A simulator in this process, or else a relay to the robot that is chosen at the script's first hello.

    Connecting again zeroes the script's clock and sensors but, as on a real robot, does not put the robot
    back at the start.
    """

    def __init__(
        self,
        scene: Scene,
        chooser: Chooser | None = None,
        *,
        transcript: bool = True,
        must_record: bool = True,
    ) -> None:
        self.station = Station(self._prepare, transcript=transcript)
        self.station.takeover = 0
        self.watched = False
        self._scene = scene
        self._chooser = chooser
        self._must_record = must_record
        self._relay: Relay | None = None
        self._no_robot = False

    @property
    def recording(self) -> Recording | None:
        """None until the script connects."""
        if self._relay:
            return self._relay.recording
        return self.station.core.recording if self.station.core else None

    def ask(self, request: Message) -> Message:
        if self._chooser and type(request.get("hello")) is dict:
            return self._first_hello(self._chooser, request)
        return (self._relay or self.station).ask(request)

    def finish(self, ending: Ending) -> Recording:
        if self._no_robot and self._must_record:  # no robot to judge is not the script's failure
            raise BugBotError("There was no robot to record or judge.")
        if self._relay:
            self._relay.close()
        self.station.end_run(ending)
        recording = self.recording or Recording()
        recording.ending = ending
        return recording

    def close(self) -> None:
        if self._relay:
            self._relay.close()
        self.station.close()

    def _first_hello(self, chooser: Chooser, request: Message) -> Message:
        relay = None
        try:
            relay = (
                Relay(choice, self.watched) if (choice := chooser(request["hello"].get("robot"))) else None
            )
            reply = (relay or self.station).ask(request)
            if relay and "error" in reply:
                raise errors.from_code(reply["error"], reply["message"])
            if relay and self._must_record and not relay.shares_recording:
                raise BugBotError(
                    f"{relay.description} is a simulator that keeps its recording to itself, so the verdict "
                    "is on its own page. To judge or record the run here, add --robot sim."
                )
        except BugBotError:
            self._no_robot = True
            if relay:
                relay.close()
            raise
        if "error" not in reply:
            self._chooser, self._relay, self._no_robot = None, relay, False
            which = relay.description if relay else choose.PRIVATE
            print(choose.announcement(which, reply["robot"]), file=sys.stderr)
        return reply

    def _prepare(self, hello: Message) -> Core:
        return self.station.core or self._scene.prepare(hello)
