"""Which way each zone of the depth grid looks."""

import math

ZONE = 45 / 8
"""Degrees from one row or column to the next."""
TILT = -ZONE
"""The sensor's axis points this many degrees above level, which puts level between rows 2 and 3."""
NOTHING = 400
"""The reading, in cm, of a zone that sees nothing."""
OPEN_FLOOR = 40
"""Row 3 meets the floor further away than this many cm."""

ELEVATIONS = [TILT + (3.5 - row) * ZONE for row in range(8)]
"""Degrees above level, from row 0."""
BEARINGS = [(column - 3.5) * ZONE for column in range(8)]
"""Degrees right of straight ahead, from column 0."""


def along_axis(row: int, column: int) -> float:
    """A zone's reading for an upright thing 1 cm away across the mat: it measures along the sensor's axis."""
    bearing, elevation, tilt = map(math.radians, (BEARINGS[column], ELEVATIONS[row], TILT))
    return math.cos(bearing) * math.cos(tilt) + math.tan(elevation) * math.sin(tilt)


def nearest_ahead(grid: list[int]) -> int:
    """The nearest thing in the two centre columns. Row 3 counts only where it cannot be the floor."""
    return min(grid[19], grid[20], *(cm for cm in grid[27:29] if cm < OPEN_FLOOR))
