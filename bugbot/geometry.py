"""Going between a robot's own directions and the mat's."""

from math import cos, radians, sin


def turned(x: float, y: float, degrees: float) -> tuple[float, float]:
    """A move, turned clockwise. (right, forward) turned by a robot's heading is (east, north)."""
    angle = radians(degrees)
    sine, cosine = sin(angle), cos(angle)
    return x * cosine + y * sine, y * cosine - x * sine
