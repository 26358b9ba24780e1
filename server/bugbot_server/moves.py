"""The commands that take time.

Each is a generator that sets the motors and then yields how many seconds may pass before it wants to
look again. A simulator lets exactly that pass; a real robot's loop comes back sooner.
"""

import math
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bugbot_server.core import Core

Move = Iterator[float]

LOOK = 0.1
"""Seconds between looks, and the time in which a move plans to close the last of its gap."""
PATIENCE = 4
"""A move gives up after this many times its expected time."""
_CLOSE_DEGREES = 0.2
_CLOSE_CM = 0.02
_SETTLE_LAGS = 3
_INSTANT = 1e-9


def wait(core: "Core", seconds: float) -> Move:
    end = core.now + seconds
    while (left := end - core.now) > _INSTANT:
        yield left / math.ceil(left / LOOK - _INSTANT)


def turn(core: "Core", degrees: float, speed: float) -> Move:
    sensed, build = core.body.sensed, core.body.build
    goal = sensed.heading + degrees

    def gap() -> float:
        core.require("heading")
        return goal - sensed.heading - sensed.spin * build.lag

    return _approach(core, gap, _CLOSE_DEGREES, (0, 0, 1), speed, build.spin / 100)


def travel(core: "Core", ahead: float, right: float, cm: float, speed: float) -> Move:
    sensed, build = core.body.sensed, core.body.build
    x, y, covered = sensed.x, sensed.y, 0.0

    def gap() -> float:
        nonlocal x, y, covered
        core.require("position")
        # Added up along the way, since a robot that veers does not travel in one direction.
        course = math.radians(sensed.heading) + math.atan2(right, ahead)
        covered += (sensed.x - x) * math.sin(course) + (sensed.y - y) * math.cos(course)
        x, y = sensed.x, sensed.y
        return cm - covered - (sensed.forward * ahead + sensed.right * right) * build.lag

    return _approach(core, gap, _CLOSE_CM, (ahead, right, 0), speed, build.speed / 100)


def _approach(
    core: "Core",
    gap: Callable[[], float],
    close: float,
    direction: tuple[float, float, float],
    speed: float,
    rate: float,
) -> Move:
    """Drive until the robot would coast to the goal, then let it.

    `gap` is what would be left after coasting, and `rate` is how much of it speed 1 closes in a second.
    """
    fwd, lat, rot = direction
    left = gap()
    give_up = core.now + PATIENCE * (abs(left) / (speed * rate) + LOOK + core.body.build.lag)
    while abs(left) > close and core.now < give_up:
        power = max(-speed, min(speed, left / (LOOK * rate)))
        core.drive(fwd * power, lat * power, rot * power)
        yield LOOK
        left = gap()
    core.drive(0, 0, 0)
    yield from wait(core, _SETTLE_LAGS * core.body.build.lag)
