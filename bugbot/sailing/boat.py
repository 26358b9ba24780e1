"""`Boat`: what a student steers."""

import math
import reprlib
from typing import Any

from bugbot import script, values
from bugbot.commands import Commands
from bugbot.errors import BadValueError, BugBotError
from bugbot.sailing import courses
from bugbot.sailing.courses import COURSES, LINE_END, SHORE, STEPS, TURN
from bugbot.sailing.navigator import Navigator
from bugbot.sailing.wind import Wind, wrapped

_SIDES: dict[object, int] = {"left": -1, "right": 1, 0: -1, 1: 1}
_STEPS_A_LOOK = 8


class Boat:
    """A robot that sails the course "open-sea" or "channel".

    Call `start()` or `race()`, and then `steer()` until `done`.
    """

    angle: float
    """Which way it points: radians clockwise from north, from -pi to pi."""
    x: float
    """Units east of the centre line. The channel's piers are at -10 and 10."""
    north: float
    """Units north of the start line: the score."""
    reward: float
    """Units that the last step went north; negative if it went south."""
    crashed: bool
    """True once it has hit a pier."""
    done: bool
    """True once the episode is over: after 100 steps, a crash, or reaching the edge of the mat."""
    steps: int
    """Steps so far in this episode."""

    def __init__(self, course: str, wind: Wind | None = None, *, robot: Commands | None = None) -> None:
        """Use the robot that `connect()` gave you, or pass a `Robot`."""
        if not isinstance(course, str) or course not in COURSES:
            raise BadValueError(f'There is no course {reprlib.repr(course)}. Use "open-sea" or "channel".')
        if not (isinstance(wind, Wind | None) and isinstance(robot, Commands | None)):
            raise BadValueError(
                'A boat takes a Wind and a Robot, like Boat("channel", Wind(), robot=Robot("sim")).'
            )
        self.wind = wind or Wind()
        self._course = COURSES[course]
        self._robot = robot or script.robot
        self._navigator = Navigator(self._robot, self._course)
        self._begin(0, racing=False)
        self.done = True
        self._mark(f"boat {course} {self.wind.direction:.3f} {self.wind.dead_zone:.3f}")  # for the viewer

    def start(self, x: float = 0) -> None:
        """Motor to the start line, `x` units (-10 to 10) east of its middle, and begin a practice episode."""
        self._line_up(values.within("start's x", x, -LINE_END, LINE_END, " units"), racing=False)
        self._mark(courses.EPISODE_MARK)

    def race(self) -> None:
        """Motor to the place that the robot is given on the start line, and begin the marked race."""
        self._line_up(self._robot.session.read("start") * self._course.race_spread, racing=True)

    def steer(self, side: str | int) -> float:
        """Turn 0.1 radians "left" (or 0) or "right" (or 1), and sail one step. Returns the reward."""
        turn = _turn_for(side)
        if self.done:
            raise BugBotError(
                "The boat is not under way. Call boat.start() first, and steer only `while not boat.done:`"
            )
        if self._racing and not self.steps:
            self._mark(courses.RACE_MARK)
        self._turns += turn
        self.steps += 1
        self.angle = wrapped(self._turns * TURN)
        self.reward = self.wind.reward(self.angle)
        self._sail(self.wind.speed(self.angle) * self._course.cm_a_unit)
        if self._racing:
            self._mark(courses.STEP_MARK)
        if self.steps % _STEPS_A_LOOK == 0:
            self._navigator.look()
        east, north = self._navigator.place()
        self.x, self.north = east / self._course.cm_a_unit, north / self._course.cm_a_unit
        self.crashed = abs(self.x) > self._course.piers
        self.done = self.crashed or self._course.room(east, north) < SHORE or self.steps == STEPS
        return self.reward

    def _sail(self, cm: float) -> None:
        before = self._navigator.place()
        self._navigator.face(self.angle)
        # What one step leaves undone or overdoes is made up in the next, so small errors do not add up.
        self._owed += cm
        self._robot.forward(100, max(self._owed, 0))
        self._owed -= math.dist(before, self._navigator.place())

    def _line_up(self, x: float, *, racing: bool) -> None:
        self._navigator.go_to(x * self._course.cm_a_unit, 0)
        self._begin(x, racing=racing)

    def _begin(self, x: float, *, racing: bool) -> None:
        self.angle, self.x, self.north, self.reward = 0.0, x, 0.0, 0.0
        self.crashed = self.done = False
        self.steps = self._turns = 0
        self._owed = 0.0
        self._racing = racing

    def _mark(self, name: str) -> None:
        self._robot.session.note(["mark", name])


def _turn_for(side: Any) -> int:
    try:
        return _SIDES[side.item() if hasattr(side, "item") else side]  # NumPy's answers come wrapped
    except (KeyError, TypeError, ValueError):
        raise BadValueError(f'Steer "left" or "right" (or 0 or 1), not {reprlib.repr(side)}.') from None
