"""One user's simulator: scripts drive it run after run, and the arrow keys do in between."""

from time import monotonic

from bugbot.protocol import Message
from bugbot_classroom.viewer.screen import STOPPED, Screen
from bugbot_lessons import task as tasks
from bugbot_lessons.task import Task
from bugbot_server.core import Core
from bugbot_server.listener import Listener
from bugbot_server.station import TAKEOVER, Station
from bugbot_sim.scene import Scene

_COAST = 0.5


class Desk:
    def __init__(self, listener: Listener, screen: Screen, scene: Scene, task: Task | None) -> None:
        self.listener, self.screen = listener, screen
        self.station = Station(self._prepare)
        self.page = ""
        """Told to each script that connects, if set."""
        self._scene, self._task = scene, task
        self._hello: Message = {}
        self._stop_pressed = False
        self._by_hand: Core | None = None
        self._tended_at = self._steered_at = 0.0
        screen.on_stop = lambda: setattr(self, "_stop_pressed", True)
        self._put_out_a_robot()

    def answer(self) -> None:
        self.listener.answer(self._ask)

    def tend(self) -> None:
        """Call this many times a second."""
        now = monotonic()
        seconds, self._tended_at = min(now - self._tended_at, 0.1), now
        if self._stop_pressed:
            self._stop_pressed = False
            self.station.end_run(STOPPED)
        self.screen.driving = self.station.silence < TAKEOVER
        steering = self.screen.steering
        if any(steering) and not self.screen.driving:
            self._steered_at = now
            if self._by_hand is None:
                self._put_out_a_robot()
        if self._by_hand and now - self._steered_at < _COAST:
            self._by_hand.drive(*steering)
            self._by_hand.step(seconds)
        if shown := self._by_hand or self.station.core:
            self.screen.glimpse_from(shown)

    def close(self) -> None:
        self._clear_away()
        self.station.close()
        self.listener.close()

    def _ask(self, request: Message) -> Message:
        self.station.pace.speed = self.screen.speed
        reply = self.station.ask(request)
        core = self.station.core
        if core and "error" not in reply and (self._by_hand or "run" in reply):
            self._clear_away()
            self.screen.showing, self.screen.driving = (core.recording, self._task_for(core)), True
        if self.page and "robot" in reply:
            reply["robot"]["page"] = self.page
        return reply

    def _prepare(self, hello: Message) -> Core:
        core = self._scene.prepare(hello)
        self._hello = hello
        return core

    def _task_for(self, core: Core) -> Task | None:
        return self._task or tasks.usual_for(core.recording)

    def _put_out_a_robot(self) -> None:
        """For the arrow keys, on the last script's mat."""
        self._by_hand = self._scene.prepare(self._hello)
        self.screen.showing = self._by_hand.recording, None

    def _clear_away(self) -> None:
        if self._by_hand:
            self._by_hand.body.close()
            self._by_hand = None
