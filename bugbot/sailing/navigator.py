"""Knows where the robot is on a course, and motors it there.

The compass and odometry drift, so they are corrected from the walls by a small Kalman filter. Its state
is the robot's place, in cm from the middle of the start line, and the compass's error in radians.
"""

import math

from bugbot import depth
from bugbot.commands import Commands
from bugbot.errors import BugBotError
from bugbot.geometry import turned
from bugbot.sailing.courses import START_LINE, Course
from bugbot.sailing.wind import wrapped

_LEVEL_ROW = 2
_BEARINGS = [math.radians(bearing) for bearing in depth.BEARINGS]
_ALONG_AXIS = [depth.along_axis(_LEVEL_ROW, column) for column in range(8)]

# Standard deviations.
_PLACED_BY_HAND = (3.0, 3.0, math.radians(5))
_SLIP = 0.04  # of the distance moved
_COMPASS_WANDER = math.radians(0.3)  # from one look to the next
_DEPTH_CM, _DEPTH_SHARE = 0.7, 0.02
_BELIEVABLE = 3.5

_FURTHEST_WALL = 100.0
_FRAMES_A_WALL = 8
_FRAME_SECONDS = 0.07
_LEG = 15.0  # cm between corrections of the course, since the robot veers
_ARRIVED = 0.3
_MOST_LEGS = 30


class Navigator:
    """The robot must have been in the middle of the start line, facing north, at `connect()`."""

    def __init__(self, robot: Commands, course: Course) -> None:
        self._robot = robot
        self._course = course
        self._radius: float = robot.session.about["diameter"] / 2
        self._state = [0.0, 0.0, 0.0]
        self._doubt = [[(i == j) * _PLACED_BY_HAND[i] ** 2 for j in range(3)] for i in range(3)]
        self._odometry = (0.0, 0.0)  # as it was when `_state` was last brought up to date

    def place(self) -> tuple[float, float]:
        """cm east and north of the middle of the start line."""
        return self._place_at(self._robot.position())

    def heading(self) -> float:
        return math.radians(self._robot.heading()) + self._state[2]

    def face(self, heading: float) -> None:
        self._robot.turn(math.degrees(wrapped(heading - self.heading())), 100)

    def go_to(self, east: float, north: float) -> None:
        """Motor to a place, take a good look at the walls from there, and face north."""
        self._motor_to(east, north, within=_LEG / 3)
        self.survey()
        self._motor_to(east, north, within=_ARRIVED)
        self.face(0)

    def survey(self) -> None:
        """Correct the estimate from the south wall and the nearer side wall."""
        for heading in (math.pi, math.copysign(math.pi / 2, self.place()[0])):
            self.face(heading)
            agreeing = 0
            for _ in range(_FRAMES_A_WALL):
                self._robot.wait(_FRAME_SECONDS)
                agreeing += self.look()
            if agreeing < _FRAMES_A_WALL * len(_BEARINGS) / 2:
                raise BugBotError(
                    f"The boat cannot find the walls of its course, which is {self._course.width:g} cm wide. "
                    'In the simulator, name the course when you connect, like connect(mat="channel"). '
                    "Connect only once: a second connect() does not carry the robot back. "
                    f"Start a real robot in the middle, {START_LINE:g} cm from the south wall, facing north."
                )

    def look(self) -> int:
        """Correct the estimate from one depth frame. Returns how many zones were believable."""
        self._catch_up()
        compass = math.radians(self._robot.heading())
        row = self._robot.tof_grid()[8 * _LEVEL_ROW :]
        return sum(self._weigh(compass, column, row[column] / _ALONG_AXIS[column]) for column in range(8))

    def _motor_to(self, east: float, north: float, within: float) -> None:
        for _ in range(_MOST_LEGS):
            x, y = self.place()
            gap, bearing = math.hypot(east - x, north - y), math.atan2(east - x, north - y)
            if gap <= within:
                return
            ahead = math.cos(bearing - self.heading()) >= 0
            self.face(bearing if ahead else bearing + math.pi)
            (self._robot.forward if ahead else self._robot.backward)(100, min(gap, _LEG))
            if gap > _LEG:
                self.look()
        if gap > _LEG / 10:
            raise BugBotError("The boat cannot get back to the start line. Is something in its way?")

    def _place_at(self, odometry: tuple[float, float]) -> tuple[float, float]:
        x, y, error = self._state
        dx, dy = turned(odometry[0] - self._odometry[0], odometry[1] - self._odometry[1], math.degrees(error))
        return x + dx, y + dy

    def _catch_up(self) -> None:
        odometry = self._robot.position()
        x, y = self._place_at(odometry)
        dx, dy = x - self._state[0], y - self._state[1]
        self._state[:2], self._odometry = (x, y), odometry
        # A compass error swings the whole move round, so doubt about it becomes doubt about the place.
        swing, old = (dy, -dx, 0.0), self._doubt
        slip = (_SLIP * math.hypot(dx, dy)) ** 2
        fresh = (slip, slip, _COMPASS_WANDER**2)
        self._doubt = [
            [
                old[i][j]
                + swing[i] * old[2][j]
                + swing[j] * (old[i][2] + swing[i] * old[2][2])
                + (i == j) * fresh[i]
                for j in range(3)
            ]
            for i in range(3)
        ]

    def _weigh(self, compass: float, column: int, measured: float) -> bool:
        """Take in one zone's distance across the mat, unless it is too far from what the walls would give."""
        expected, (a, b, c) = self._expected(compass, column)
        pulls = [row[0] * a + row[1] * b + row[2] * c for row in self._doubt]
        variance = pulls[0] * a + pulls[1] * b + pulls[2] * c + max(_DEPTH_CM, _DEPTH_SHARE * expected) ** 2
        surprise = measured - expected
        if expected > _FURTHEST_WALL or surprise**2 > _BELIEVABLE**2 * variance:
            return False
        for i, row in enumerate(self._doubt):
            gain = pulls[i] / variance
            self._state[i] += gain * surprise
            row[:] = row[0] - gain * pulls[0], row[1] - gain * pulls[1], row[2] - gain * pulls[2]
        return True

    def _expected(self, compass: float, column: int) -> tuple[float, tuple[float, float, float]]:
        """How far a column's ray goes to a wall, and how that changes with each part of the state."""
        x, y, error = self._state
        heading, course = compass + error, self._course
        front_x, front_y = self._radius * math.sin(heading), self._radius * math.cos(heading)
        east, north = math.sin(heading + _BEARINGS[column]), math.cos(heading + _BEARINGS[column])
        to_side = (math.copysign(course.width / 2, east) - x - front_x) / east if east else math.inf
        to_end = ((course.length if north > 0 else 0) - START_LINE - y - front_y) / north
        if to_side < to_end:
            return to_side, (-1 / east, 0.0, -(front_y + to_side * north) / east)
        return to_end, (0.0, -1 / north, (front_x + to_end * east) / north)
