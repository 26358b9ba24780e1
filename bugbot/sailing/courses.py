"""The two courses, and how each is laid out on a mat of the same name."""

import math
from typing import NamedTuple

STEPS = 100
"""In an episode."""
TURN = 0.1
"""Radians in a step."""
START_LINE = 20.0
"""cm from the south wall."""
LINE_END = 10.0
"""The start line reaches this many units to each side."""
SHORE = 6.0
"""An episode ends when the robot's centre comes within this many cm of a wall."""

EPISODE_MARK, RACE_MARK, STEP_MARK = "episode", "race", "step"


class Course(NamedTuple):
    cm_a_unit: float
    width: float
    length: float
    piers: float
    """Units from the centre line."""
    race_spread: float
    """A race starts up to this many units from the centre line."""

    def room(self, east: float, north: float) -> float:
        """cm to the nearest wall, from a place given in cm from the middle of the start line."""
        return min(self.width / 2 - abs(east), START_LINE + north, self.length - START_LINE - north)


COURSES = {
    "open-sea": Course(cm_a_unit=0.8, width=120, length=120, piers=math.inf, race_spread=4),
    "channel": Course(cm_a_unit=1.5, width=42, length=120, piers=10, race_spread=8),
}
