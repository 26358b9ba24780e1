"""The rules of a sailing race, checked against where the robot truly was at each of `Boat`'s marks."""

import math
from itertools import pairwise, takewhile
from typing import Annotated, Literal

from msgspec import Meta

from bugbot.geometry import turned
from bugbot.sailing import Wind
from bugbot.sailing.courses import COURSES, EPISODE_MARK, RACE_MARK, SHORE, START_LINE, STEP_MARK, STEPS, TURN
from bugbot.sailing.wind import wrapped
from bugbot_lessons.rules.rule import Evidence, Metrics, Rule, down, plural
from bugbot_server.recording import Check, Mark

# How far from perfect an honest boat's flaws may take it.
LINE_CM = 2.0
LINE_DEGREES = 5.0
TURN_RADIANS = 0.07
HEADING_RADIANS = 0.12
STEP_UNITS = 0.25
RACE_SHARE = 0.06
PIER_UNITS = 1.0

_CONNECT_ONCE = "Call connect() only once, as it does not carry the robot back."
_LET_IT_SAIL = "In a race, move the robot with boat.steer() and nothing else."


class Race:
    """A script's first race."""

    def __init__(self, run: Evidence, course: str) -> None:
        self.course = COURSES[course]
        self.origin = run.mat.width / 2, START_LINE
        marks = run.recording.marks
        first = next((index for index, mark in enumerate(marks) if mark.name == RACE_MARK), len(marks))
        self.episodes = sum(mark.name == EPISODE_MARK for mark in marks[:first])
        self.steps = list(
            takewhile(lambda mark: mark.name == STEP_MARK, marks[first + 1 : first + 1 + STEPS])
        )
        self.marks = [*marks[first : first + 1], *self.steps]
        if run.recording.mat is None and self.marks:
            # A real robot's odometry has drifted by now, so the start has to be taken on trust.
            self.marks = [self._as_seen_from(self.marks[0], mark) for mark in self.marks]
            self.steps = self.marks[1:]

    def _as_seen_from(self, start: Mark, mark: Mark) -> Mark:
        east, north = turned(mark.x - start.x, mark.y - start.y, -start.heading)
        return Mark(
            mark.time, mark.name, self.origin[0] + east, self.origin[1] + north, mark.heading - start.heading
        )

    def cm(self, mark: Mark) -> tuple[float, float]:
        """East and north of the middle of the start line."""
        return mark.x - self.origin[0], mark.y - self.origin[1]

    @property
    def north(self) -> float:
        return (self.marks[-1].y - self.marks[0].y) / self.course.cm_a_unit if self.marks else 0.0

    def near_a_pier(self, mark: Mark, margin: float) -> bool:
        return abs(self.cm(mark)[0]) / self.course.cm_a_unit > self.course.piers + margin

    @property
    def at_the_edge(self) -> bool:
        return bool(self.marks) and self.course.room(*self.cm(self.marks[-1])) < SHORE + LINE_CM


class RaceRule(Rule, frozen=True, kw_only=True):
    course: Literal["open-sea", "channel"]


class StartsRace(RaceRule, frozen=True, tag="starts-race"):
    """The script races, from its place on the line, after at most `episodes` of practice."""

    episodes: Annotated[int, Meta(ge=0)] = 500

    def check(self, run: Evidence) -> Check:
        name, race = "races from the line", Race(run, self.course)
        if not race.marks:
            message = "never raced"
            if not race.episodes and run.driven[-1] > 10:
                message += f": it motored {run.driven[-1]:.0f} cm, but only sailing by the wind counts"
            hint = "After practising, call boat.race(), and then boat.steer() until boat.done."
            return Check(name, False, message, hint)
        start = race.marks[0]
        east, north = race.cm(start)
        aside = east - run.recording.race_start * race.course.race_spread * race.course.cm_a_unit
        skew = abs(math.degrees(wrapped(math.radians(start.heading))))
        if race.episodes > self.episodes:
            message = f"practised for {race.episodes} episodes, and may use {self.episodes}"
            return Check(name, False, message, "Use fewer episodes.", start.time)
        if abs(north) > LINE_CM:
            fault = f"{abs(north):.1f} cm {'ahead of' if north > 0 else 'behind'} the line"
        elif abs(aside) > LINE_CM:
            fault = f"{abs(aside):.1f} cm from its place on the line"
        elif skew > LINE_DEGREES:
            fault = f"pointing {skew:.0f} degrees away from north"
        else:
            return Check(name, True, f"raced after {plural(race.episodes, 'episode')}", settled=start.time)
        return Check(name, False, f"started the race {fault}", f"{_LET_IT_SAIL} {_CONNECT_ONCE}", start.time)

    def metrics(self, run: Evidence) -> Metrics:
        return {"episodes": Race(run, self.course).episodes}


class ObeysWind(RaceRule, frozen=True, tag="obeys-wind"):
    """Each step of the race turns 0.1 radians, and then goes straight ahead as far as the wind gives."""

    direction: float = Wind.direction
    dead_zone: float = Wind.dead_zone
    top_speed: float = Wind.top_speed

    def __post_init__(self) -> None:
        self._wind()

    def check(self, run: Evidence) -> Check:
        name, race, wind = "sails by the wind", Race(run, self.course), self._wind()
        if not race.steps:
            return Check(name, False, "sailed no race", _LET_IT_SAIL)
        angle = allowed = allowed_north = 0.0
        for number, (before, after) in enumerate(pairwise(race.marks), 1):
            angle += math.copysign(TURN, after.heading - before.heading)
            allowed += wind.speed(angle)
            allowed_north += max(wind.reward(angle), 0)
            if fault := _step_fault(before, after, angle, wind.speed(angle), race.course.cm_a_unit):
                return Check(name, False, f"step {number} {fault}", _LET_IT_SAIL, after.time)
        if race.north > allowed_north + RACE_SHARE * allowed + STEP_UNITS:
            message = (
                f"got {race.north:.1f} units north, but the wind gives those steps only {allowed_north:.1f}"
            )
            return Check(name, False, message, _LET_IT_SAIL)
        return Check(name, True, f"{plural(len(race.steps), 'fair step')}")

    def _wind(self) -> Wind:
        return Wind(self.direction, self.dead_zone, self.top_speed)


def _step_fault(before: Mark, after: Mark, angle: float, speed: float, cm_a_unit: float) -> str:
    dx, dy = (after.x - before.x) / cm_a_unit, (after.y - before.y) / cm_a_unit
    heading, turn = math.radians(after.heading), math.radians(after.heading - before.heading)
    sideways, ahead = turned(dx, dy, -after.heading)
    if abs(sideways) > max(STEP_UNITS, abs(ahead)):
        return f"slid {abs(sideways):.1f} units sideways"
    if ahead > speed + STEP_UNITS:
        return f"motored {ahead:.1f} units, where the wind gives only {speed:.2f}"
    if ahead < -STEP_UNITS:
        return f"went {-ahead:.1f} units backward"
    if abs(sideways) > STEP_UNITS:
        return f"slid {abs(sideways):.1f} units sideways"
    if abs(abs(turn) - TURN) > TURN_RADIANS:
        return f"turned {abs(turn):.2f} radians instead of {TURN}"
    if abs(wrapped(heading - angle)) > HEADING_RADIANS:
        return f"pointed {abs(wrapped(heading - angle)):.2f} radians away from where its turns add up to"
    return ""


class MissesPiers(RaceRule, frozen=True, tag="misses-piers"):
    def check(self, run: Evidence) -> Check:
        name, race = "no crash", Race(run, self.course)
        hint = "Tack before you reach a pier. The table needs to know boat.x, and that a crash is bad."
        for number, mark in enumerate(race.steps, 1):
            # Boat stops where it believes that it has crashed, which may be just short of the true line.
            gave_up = number == len(race.steps) < STEPS and run.recording.ending is not None
            if race.near_a_pier(mark, -PIER_UNITS if gave_up else PIER_UNITS):
                side = "east" if race.cm(mark)[0] > 0 else "west"
                return Check(name, False, f"hit the {side} pier at step {number}", hint, mark.time)
        return Check(name, True, "kept between the piers" if race.steps else "sailed no race")


class SailsNorth(RaceRule, frozen=True, tag="sails-north"):
    """The race is sailed to its end, and gets `units` north."""

    units: float

    def check(self, run: Evidence) -> Check:
        name, race = f"gets {self.units:g} units north", Race(run, self.course)
        message = f"got {down(race.north)} units north in {plural(len(race.steps), 'step')}"
        if race.north < self.units:
            hint = (
                "Straight into the wind the boat stops. Practise more, and race with the best actions only."
            )
            return Check(name, False, f"{message}, and needs {self.units:g}", hint)
        if len(race.steps) < STEPS and not race.at_the_edge:
            return Check(
                name, False, f"{message}, but did not finish the race", "Keep steering until boat.done."
            )
        return Check(name, True, message)

    def metrics(self, run: Evidence) -> Metrics:
        return {"north": round(Race(run, self.course).north, 2)}
