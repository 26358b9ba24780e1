"""Everything a script can ask of a robot. The docstrings are the student's hover text."""

import sys
from typing import Any

from bugbot import depth, protocol, values
from bugbot.errors import BadValueError, NotConnectedError
from bugbot.session import Session

LONG_WAIT = 100
"""A wait of this many seconds was probably meant as milliseconds."""


class Commands:
    """The commands of one robot. `from bugbot import *` gives those of the script's own."""

    __slots__ = ("_driven", "_session", "_warned")

    def __init__(self) -> None:
        self._session: Session | None = None
        self._warned = self._driven = False

    @property
    def session(self) -> Session:
        """The run under way. For code that extends bugbot."""
        if self._session is None:
            raise self._not_connected()
        return self._session

    def forward(self, speed: float = 50, distance: float | None = None) -> None:
        """Drive forward at `speed` (0 to 100; 100 is about 20 cm a second) until the next command.

        With a `distance` in cm, drive that far, stop, and only then go on: `forward(60, distance=20)`.
        """
        self._go(1, 0, speed, distance)

    def backward(self, speed: float = 50, distance: float | None = None) -> None:
        """Drive backward at `speed` (0 to 100) until the next command.

        With a `distance` in cm, drive that far, stop, and only then go on: `backward(60, distance=20)`.
        """
        self._go(-1, 0, speed, distance)

    def left(self, speed: float = 50, distance: float | None = None) -> None:
        """Slide to the left, without turning, at `speed` (0 to 100) until the next command.

        With a `distance` in cm, slide that far, stop, and only then go on: `left(60, distance=20)`.
        """
        self._go(0, -1, speed, distance)

    def right(self, speed: float = 50, distance: float | None = None) -> None:
        """Slide to the right, without turning, at `speed` (0 to 100) until the next command.

        With a `distance` in cm, slide that far, stop, and only then go on: `right(60, distance=20)`.
        """
        self._go(0, 1, speed, distance)

    def turn_left(self, speed: float = 50) -> None:
        """Spin anticlockwise at `speed` (0 to 100; 100 is 120 degrees a second) until the next command."""
        self._drive(0, 0, -values.speed(speed))

    def turn_right(self, speed: float = 50) -> None:
        """Spin clockwise at `speed` (0 to 100; 100 is 120 degrees a second) until the next command."""
        self._drive(0, 0, values.speed(speed))

    spin_left = turn_left
    spin_right = turn_right

    def turn(self, degrees: float, speed: float = 30) -> None:
        """Turn on the spot by `degrees` at `speed` (1 to 100), stop, and only then go on.

        `turn(90)` is a quarter turn to the right and `turn(-90)` is one to the left.
        """
        angle = values.within("angle", degrees, -protocol.MAX_TURN, protocol.MAX_TURN, " degrees")
        self.session.move(["turn", angle, values.moving_speed(speed)])

    def drive(self, fwd: float, lat: float, rot: float = 0) -> None:
        """Go forward, slide right and spin clockwise all at once, until the next command.

        Each is -100 to 100, and a minus goes the other way: `drive(60, 0, -20)` curves to the left.
        If their sizes add up to more than 100, all three are scaled down to fit the motors.
        """
        self._drive(
            values.clamped("forward speed", fwd, -100, 100),
            values.clamped("sideways speed", lat, -100, 100),
            values.clamped("turning speed", rot, -100, 100),
        )

    def stop(self) -> None:
        """Turn all the motors off."""
        self._drive(0, 0, 0)

    def wait(self, seconds: float) -> None:
        """Let `seconds` pass while the robot keeps doing what it was told: `wait(0.25)`."""
        seconds = values.within("time to wait", seconds, 0, protocol.MAX_WAIT, " seconds")
        if seconds >= LONG_WAIT and not self._warned:
            self._warned = True
            print(f"bugbot: {long_wait_hint(seconds)}", file=sys.stderr)
        self.session.move(["wait", seconds])

    def clock(self) -> float:
        """The robot's seconds since `connect()`."""
        return self.session.clock()

    def tof_grid(self) -> list[int]:
        """What the depth sensor sees: 64 distances in cm, in 8 rows of 8, starting at the top left.

        400 means that nothing is there. `tof_grid()[16:32]` is the two level rows; lower rows see the mat.
        """
        return list(self.session.read("grid"))

    def distance(self) -> int:
        """How many cm away the nearest thing straight ahead is, or 400 if nothing is there."""
        return depth.nearest_ahead(self.session.read("grid"))

    def bumped(self) -> bool:
        """True while the robot pushes on something, and for a third of a second afterwards."""
        return bool(self.session.read("bumped"))

    def heading(self) -> float:
        """Which way the robot faces: 0 to 360 degrees, clockwise from the way it faced at the start."""
        return float(self.session.read("heading"))

    def imu(self) -> tuple[float, float, float]:
        """(heading, pitch, roll) in degrees. On a flat mat, pitch and roll are about 0."""
        pitch, roll = self.session.read("tilt")
        return self.heading(), pitch, roll

    def position(self) -> tuple[float, float]:
        """Where the robot thinks it is: (x, y) in cm from the start, x to the right and y forward."""
        x, y = self.session.read("position")
        return x, y

    def velocity(self) -> tuple[float, float]:
        """How fast the robot is moving: (to its right, forward) in cm a second."""
        right, forward = self.session.read("velocity")
        return right, forward

    def battery(self) -> int:
        """How full the battery is, from 0 to 100 percent."""
        return int(self.session.read("battery"))

    def reset_heading(self) -> None:
        """Call the way the robot faces now 0 degrees."""
        self.session.forget_readings()
        self.session.command(["zero_heading"])

    def reset_position(self) -> None:
        """Call the place where the robot is now (0, 0) cm."""
        self.session.forget_readings()
        self.session.command(["zero_position"])

    def led(self, colour: str | float, g: float | None = None, b: float | None = None) -> None:
        """Light the LED: `led("red")`, or amounts of red, green and blue from 0 to 255: `led(255, 80, 0)`.

        The names are red, green, blue, yellow, cyan, magenta, white, orange, purple, pink and off.
        """
        self.session.command(["led", *values.colour(colour, g, b)])

    def servo(self, index: int, angle: float) -> None:
        """Move servo `index` (0 or 1) to `angle` (0 to 180 degrees): `servo(0, 90)`."""
        if values.number("servo's number", index) not in (0, 1):
            raise BadValueError(f"There is no servo {index}. Use servo 0 or servo 1.")
        self.session.command(["servo", int(index), values.clamped("angle", angle, 0, 180)])

    def show(self, name: str, value: Any) -> None:
        """Draw `value` in the viewer. A number adds a point to a line chart: `show("reward", total)`.

        A table, such as a dict of dicts or a list of lists, becomes a heat map: `show("Q", Q)`.
        """
        if values.is_collection(value):
            rows, columns, cells = values.table(value)
            self.session.note(["table", values.label(name), rows, columns, cells], at_once=len(cells) > 100)
        else:
            self.session.note(["chart", values.label(name), values.clamped("value", value, -1e300, 1e300)])

    def _go(self, ahead: int, right: int, speed: float, distance: float | None) -> None:
        if distance is None:
            speed = values.speed(speed)
            self._drive(ahead * speed, right * speed, 0)
        else:
            cm = values.within("distance", distance, 0, protocol.MAX_DISTANCE, " cm")
            self.session.move(["travel", ahead, right, cm, values.moving_speed(speed)])

    def _drive(self, fwd: float, lat: float, rot: float) -> None:
        session = self.session
        self._driven |= bool(fwd or lat or rot)
        # A robot that cannot slide should say so on this line, not at the next wait.
        session.command(["drive", fwd, lat, rot], at_once=lat != 0 and not session.about["slides"])

    def _not_connected(self) -> NotConnectedError:
        return NotConnectedError("This Robot is closed. Make a new one with Robot().")


def long_wait_hint(seconds: float) -> str:
    return (
        f"wait() counts in seconds, so wait({seconds:g}) lasts {seconds / 60:.1f} minutes. "
        f"For {seconds:g} milliseconds, write wait({seconds / 1000:g})."
    )
