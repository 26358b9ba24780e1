"""How fast a boat goes at each angle to the wind."""

import math
from dataclasses import dataclass

from bugbot import values


def wrapped(angle: float) -> float:
    """The same direction, from -pi to pi."""
    return math.remainder(angle, math.tau)


@dataclass(frozen=True)
class Wind:
    """A steady wind. A boat that points straight into it does not move."""

    direction: float = 0.0
    """Where it blows from, in radians clockwise from north."""
    dead_zone: float = math.pi / 12
    """The bigger this is, the further from the wind a boat must point to get going."""
    top_speed: float = 1.0
    """Boat units in one step, well away from the wind."""

    def __post_init__(self) -> None:
        values.within("wind's direction", self.direction, -math.tau, math.tau, " radians")
        values.within("dead zone", self.dead_zone, 0.001, 100)
        values.within("top speed", self.top_speed, 0, 3, " units a step")

    def speed(self, angle: float) -> float:
        """Boat units in one step, for a boat that points `angle` radians clockwise from north."""
        return self.top_speed * (1 - math.exp(-(wrapped(angle - self.direction) ** 2) / self.dead_zone))

    def reward(self, angle: float) -> float:
        """The northward part of that step."""
        return self.speed(angle) * math.cos(angle)
