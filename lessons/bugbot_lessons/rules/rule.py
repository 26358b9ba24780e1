"""What every rule is given, and what it returns."""

from functools import cached_property
from typing import Annotated

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from bugbot_server.recording import MAX_SECONDS, Check, Recording
from bugbot_server.settings import Settings
from bugbot_sim.mat import Mat

Floats = NDArray[np.float64]
Seconds = Annotated[float, Meta(ge=0, le=MAX_SECONDS)]
Amount = Annotated[float, Meta(ge=0)]
Metrics = dict[str, float | int | None]


class Evidence:
    """A recording, with the measurements that several rules share."""

    def __init__(self, recording: Recording, mat: Mat) -> None:
        self.recording = recording
        self.mat = mat

    @cached_property
    def poses(self) -> Floats:
        """Rows of time, x, y and heading."""
        # A copy, since the run may be going on, and an array cannot grow while NumPy is reading it.
        poses: Floats = np.array(self.recording.poses[:] or (0, 0, 0, 0)).reshape(-1, 4) / 1000
        return poses

    @cached_property
    def driven(self) -> Floats:
        """cm along the path, at each pose."""
        places = self.poses[:, 1:3]
        steps: Floats = np.hypot(*np.diff(places, axis=0, prepend=places[:1]).T)
        return steps.cumsum()

    def at(self, times: Floats) -> Floats:
        """Rows of x, y and heading at each of `times`."""
        return np.column_stack([np.interp(times, self.poses[:, 0], self.poses[:, k]) for k in (1, 2, 3)])

    def path(self, start: float, end: float) -> Floats:
        """Rows of x and y from one time to another."""
        times = self.poses[:, 0]
        return self.at(np.concatenate(([start], times[(times > start) & (times < end)], [end])))[:, :2]


class Rule(Settings, frozen=True, tag_field="kind"):
    def check(self, run: Evidence) -> Check:
        raise NotImplementedError

    def metrics(self, run: Evidence) -> Metrics:
        return {}


def down(value: float, places: int = 1) -> str:
    """Rounded down, so that a near miss never reads as if it had reached the mark."""
    return f"{np.floor(value * 10**places + 1e-6) / 10**places:.{places}f}"


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" + ("" if count == 1 else "s")
