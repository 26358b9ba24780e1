"""Holds a simulator back to a speed that someone can watch. It never changes what happens."""

import math
from time import monotonic

_LONGEST_PAUSE = 0.1
_MOST_BEHIND = 0.5


class Pace:
    def __init__(self, speed: float = math.inf) -> None:
        self.speed = speed
        """Robot seconds to a real second: 0 pauses, and infinity is flat out."""
        self._due = 0.0

    def delay(self, seconds: float) -> float:
        """How long to hold a step of `seconds` back. Zero means take it now."""
        speed = self.speed
        now = monotonic()
        if speed == 0:
            self._due = now
            return _LONGEST_PAUSE
        # Small delays are made up, so that the pace holds; a long one is not, or the robot would leap.
        if now - self._due > _MOST_BEHIND:
            self._due = now
        if self._due > now:
            return min(self._due - now, _LONGEST_PAUSE)
        self._due += seconds / speed
        return 0.0
