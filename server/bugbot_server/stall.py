"""Feels a bump as driving without moving."""

import math

_SLOWEST = 1.5  # cm a second; below this, odometry cannot tell stuck from slow
_AHEAD = 0.4
_ASIDE = 0.35
_CONFIRM = 0.05


class Expectation:
    """How the robot should be moving, given what its motors were told."""

    def __init__(self, lag: float) -> None:
        self.right = self.forward = 0.0
        self._lag = lag
        self._wanted = (0.0, 0.0)
        self._settling = 0.0
        self._stalled_for = 0.0

    def want(self, right: float, forward: float) -> None:
        """In cm a second."""
        if math.dist(self._wanted, (right, forward)) > 0.3 * math.hypot(right, forward):
            # A real robot's lag is never quite the profile's, and a change of direction shows that most.
            across = abs(self.right * forward - self.forward * right)
            swerving = across > self.right * right + self.forward * forward + 0.1 * (right**2 + forward**2)
            self._settling = max(self._settling, self._lag * (4 if swerving else 1.5))
        self._wanted = right, forward

    def advance(self, seconds: float) -> None:
        gone = 1 - math.exp(-seconds / self._lag)
        self.right += (self._wanted[0] - self.right) * gone
        self.forward += (self._wanted[1] - self.forward) * gone
        self._settling -= seconds

    def is_stalled(self, seconds: float, right: float, forward: float) -> bool:
        """Given the measured velocity: whether the robot has been held back, or shoved aside, for a while."""
        speed = math.hypot(self.right, self.forward)
        stalled = False
        if self._settling <= 0 and min(speed, math.hypot(*self._wanted)) > _SLOWEST:
            ahead = (right * self.right + forward * self.forward) / speed**2
            aside = abs(right * self.forward - forward * self.right) / speed**2
            stalled = ahead < _AHEAD or (aside > _ASIDE and ahead < 0.85)
        # One late look must not be enough, as the readings may be just as late.
        self._stalled_for = self._stalled_for + min(seconds, _CONFIRM / 3) if stalled else 0.0
        return self._stalled_for >= _CONFIRM
