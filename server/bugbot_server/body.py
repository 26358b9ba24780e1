"""The one seam between the server core and a robot, simulated or real."""

from dataclasses import dataclass
from typing import Protocol

from msgspec import Struct


class Build(Struct, frozen=True, kw_only=True):
    """How a robot is made. The defaults are the BugBot's."""

    speed: float = 20.0
    """cm a second at 100."""
    spin: float = 120.0
    """Degrees a second at 100."""
    lag: float = 0.1
    """Seconds to cover 63 % of a change in speed."""
    diameter: float = 7.0
    slides: bool = True


@dataclass(slots=True)
class Motion:
    """Where a robot is and how it moves. Angles are degrees, clockwise; lengths are cm."""

    x: float = 0.0
    y: float = 0.0
    heading: float = 0.0
    """From the y axis. It counts whole turns rather than wrapping at 360."""
    right: float = 0.0
    forward: float = 0.0
    spin: float = 0.0
    touching: bool = False
    """Whether the robot pushed on something during the last `advance`."""


class Body(Protocol):
    """Motors and sensors, with no opinions: limits, zeroing, moves and safety are the core's."""

    name: str
    build: Build
    lockstep: bool
    """True if time passes only in `advance`."""
    sensed: Motion
    """What the robot's own sensors say."""
    truth: Motion
    """What goes in the recording: the true state if the body knows it, otherwise `sensed`."""
    faults: dict[str, str]
    """For each sensor of the protocol that cannot be read now, why."""
    missing: tuple[str, ...]
    """Which of depth, compass, odometry, bumper, led, servos and battery the robot does without."""

    def drive(self, fwd: float, lat: float, rot: float) -> None:
        """Set the motors. The three sizes add up to 100 at most.

        A real body must accept a stop from any thread.
        """

    def advance(self, seconds: float) -> None:
        """Bring `sensed` and `truth` up to date, `seconds` after the last call.

        Raises PartError, once, if a failure has made the body stop its motors.
        """

    def grid(self) -> list[int]: ...

    def tilt(self) -> tuple[float, float]: ...

    def battery(self) -> int: ...

    def led(self, red: int, green: int, blue: int) -> None: ...

    def servo(self, index: int, angle: float) -> None: ...

    def close(self) -> None: ...
