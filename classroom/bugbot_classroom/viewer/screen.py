"""What stands between a robot's thread and the pages that watch it. Neither ever waits for the other."""

import math
import secrets
from collections.abc import Callable
from time import monotonic
from typing import Annotated

import msgspec
from msgspec import UNSET, Meta, UnsetType

from bugbot_lessons.task import Task
from bugbot_server.core import Core
from bugbot_server.recording import Ending, Recording
from bugbot_server.tail import Tail

STOPPED = Ending("stopped", "was stopped with the Stop button")

_GLIMPSE_EVERY = 1 / 15
_JUDGE_EVERY = 0.5
_RELOAD_TIME = 2.0  # a page that is reloaded must not find that the run raced to its end
_KEY_TIME = 0.4

Speed = Annotated[float, Meta(ge=-100, le=100)]


class _Press(msgspec.Struct):
    """What a page can ask for."""

    speed: Annotated[float, Meta(ge=0, le=1e6)] | UnsetType | None = UNSET
    """0 pauses, and null is flat out."""
    stop: bool = False
    drive: tuple[Speed, Speed, Speed] | None = None


class Screen:
    def __init__(self, title: str, speed: float | None, *, keys: bool = False, token: str = "") -> None:
        """With no `speed`, the robot keeps real time while it is watched, and otherwise runs flat out."""
        self.title, self.keys = title, keys
        self.token = token or secrets.token_urlsafe(16)
        self.on_stop: Callable[[], None] = lambda: None
        # The robot's thread keeps these up to date.
        self.showing: tuple[Recording, Task | None] | None = None
        self.driving = False
        self.glimpse: tuple[Recording, float, list[int]] | None = None

        self._unwatched_speed = speed or math.inf
        self.chosen_speed = speed or 1.0
        self._paused_by: set[Viewer] = set()
        self._viewers: set[Viewer] = set()
        self._left_at = -math.inf
        self._steering = ((0.0, 0.0, 0.0), -math.inf)
        self._judged: tuple[Recording | None, float] = (None, 0.0)

    @property
    def viewers(self) -> int:
        return len(self._viewers)

    @property
    def watched(self) -> bool:
        return bool(self._viewers) or monotonic() - self._left_at < _RELOAD_TIME

    @property
    def speed(self) -> float:
        return self._unwatched_speed if not self.watched else 0 if self._paused_by else self.chosen_speed

    @property
    def steering(self) -> tuple[float, float, float]:
        speeds, until = self._steering
        return speeds if monotonic() < until else (0.0, 0.0, 0.0)

    def glimpse_from(self, core: Core) -> None:
        """Show the depth grid even if the script does not read it. Looking changes nothing in a simulator."""
        last = self.glimpse
        if self._viewers and (
            not last or last[0] is not core.recording or core.now - last[1] >= _GLIMPSE_EVERY
        ):
            self.glimpse = core.recording, core.now, core.body.grid()

    def join(self, viewer: "Viewer") -> None:
        self._viewers.add(viewer)

    def leave(self, viewer: "Viewer") -> None:
        self._left_at = monotonic()
        self._viewers.discard(viewer)
        self._paused_by.discard(viewer)

    def hear(self, viewer: "Viewer", message: str) -> None:
        try:
            press = msgspec.json.decode(message, type=_Press)
        except msgspec.DecodeError:
            return
        if press.speed == 0:
            self._paused_by.add(viewer)
        elif press.speed is not UNSET:
            self.chosen_speed = math.inf if press.speed is None else press.speed
            self._paused_by.discard(viewer)
        if press.drive and self.keys:
            self._steering = press.drive, monotonic() + _KEY_TIME
        if press.stop:
            self.on_stop()

    def judge(self, recording: Recording, task: Task) -> None:
        """Keep the recording's checks fairly up to date."""
        last, due = self._judged
        ended = recording.ending is not None
        if last is not recording or monotonic() > due or (ended and due < math.inf):
            began = monotonic()
            task.judge(recording)
            # A very long run takes long to judge, so it is judged less often.
            self._judged = (
                recording,
                math.inf if ended else began + max(_JUDGE_EVERY, 50 * (monotonic() - began)),
            )


class Viewer:
    """One open page. A `glancing` one sees only the path."""

    def __init__(self, screen: Screen, *, glancing: bool = False) -> None:
        self._screen, self._glancing = screen, glancing
        self._tail: Tail | None = None
        self._last_update = b""
        self._last_glimpse: object = None

    def update(self) -> bytes | None:
        """JSON of what has happened since the last call; None if nothing has."""
        screen = self._screen
        if screen.showing is None:
            return None
        recording, task = screen.showing
        ending = recording.ending  # first, so that a run is never shown as over with an earlier verdict
        if task:
            screen.judge(recording, task)
        fresh = self._tail is None or self._tail.recording is not recording
        if fresh or self._tail is None:
            self._tail = Tail(recording)
        news = self._tail.news()
        news.ending = ending
        if self._glancing:
            news = msgspec.structs.replace(
                news, frame_times=[], frames=news.frames[:0], output=[], charts={}, tables=[]
            )
        glimpse = screen.glimpse
        is_new = glimpse is not self._last_glimpse and not self._glancing
        self._last_glimpse = glimpse
        update = msgspec.json.encode(
            {
                "fresh": fresh,
                "news": msgspec.Raw(news.to_json()),
                "glimpse": glimpse[1:] if glimpse and is_new and glimpse[0] is recording else None,
                "driving": screen.driving,
                "keys": screen.keys,
                "speed": screen.chosen_speed,
            }
        )
        unchanged, self._last_update = update == self._last_update and not fresh, update
        return None if unchanged else update
