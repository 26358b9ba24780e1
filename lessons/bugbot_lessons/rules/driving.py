"""Rules for the first lessons: a square, a stop before a wall, and a straight line."""

import math

import numpy as np
import shapely

from bugbot import depth
from bugbot.geometry import turned
from bugbot_lessons.rules.rule import Amount, Evidence, Floats, Rule, down
from bugbot_server.recording import Check


def _from_the_start(run: Evidence) -> Floats:
    """Each place on the path as cm to the right of the start, and cm ahead of it."""
    x, y = (run.poses[:, 1:3] - run.poses[0, 1:3]).T
    return np.column_stack(turned(x, y, -run.poses[0, 3]))


class Square(Rule, frozen=True, tag="square"):
    """The robot goes ahead, round a square either way, and ends at the start, all within `slack` cm."""

    side: Amount
    slack: Amount

    def check(self, run: Evidence) -> Check:
        name, path = f"drives a {self.side:g} cm square", _from_the_start(run)
        across = self.side if path[:, 0].max() >= -path[:, 0].min() else -self.side
        corners = [(0, self.side), (across, self.side), (across, 0), (0, 0)]
        hint = f"A square is four times over: forward(50, distance={self.side:g}), then turn(90)."
        rest = path
        for number, corner in enumerate(corners, 1):
            gaps = np.hypot(*(rest - corner).T)
            if gaps.min() > self.slack:
                message = (
                    f"missed corner {number} of 4 by {gaps.min():.1f} cm, and may miss by {self.slack:g}"
                )
                return Check(name, False, message, hint)
            rest = rest[np.argmax(gaps <= self.slack) :]
        strayed = float(shapely.distance(shapely.LinearRing(corners), shapely.points(path)).max())
        if strayed > self.slack:
            return Check(
                name, False, f"strayed {strayed:.1f} cm from the square, and may stray {self.slack:g}", hint
            )
        gap = math.hypot(*path[-1])
        message = f"went round all four corners, and ended {gap:.1f} cm from the start"
        return (
            Check(name, True, message)
            if gap <= self.slack
            else Check(name, False, message, "Stop after four sides.")
        )


class StopsShort(Rule, frozen=True, tag="stops-short"):
    """The robot ends with `cm` (give or take `slack`) between it and the north wall."""

    cm: Amount
    slack: Amount

    def check(self, run: Evidence) -> Check:
        name, recording = f"stops {self.cm:g} cm from the wall", run.recording
        if recording.mat:
            gap = recording.mat.length - run.poses[-1, 2] - recording.build.diameter / 2
        else:  # a real robot does not know where it started
            gap = depth.nearest_ahead(list(recording.frames[-64:])) if recording.frames else depth.NOTHING
        message = f"ended {gap:.1f} cm from the wall"
        if abs(gap - self.cm) <= self.slack:
            return Check(name, True, message)
        hint = "The wall is a different distance away each time, so keep reading the depth grid as you drive."
        if recording.frames and gap < self.cm:
            hint = "The robot rolls on a little. Go slower, look more often, or stop sooner."
        return Check(
            name, False, f"{message}, and needs {self.cm - self.slack:g} to {self.cm + self.slack:g}", hint
        )


class HoldsHeading(Rule, frozen=True, tag="holds-heading"):
    """The robot gets `cm` straight ahead, and never points more than `degrees` off."""

    cm: Amount
    degrees: Amount

    def check(self, run: Evidence) -> Check:
        name = f"holds its heading for {self.cm:g} cm"
        off, ahead = np.abs(run.poses[:, 3] - run.poses[0, 3]), _from_the_start(run)[:, 1].max()
        if off.max() > self.degrees:
            message = f"swung {off.max():.1f} degrees off course, and may swing {self.degrees:g}"
            hint = (
                "Read heading() as you go, and steer against the error with drive(). Mind that 359 means -1."
            )
            return Check(name, False, message, hint, float(run.poses[np.argmax(off > self.degrees), 0]))
        if ahead < self.cm:
            return Check(name, False, f"got only {down(ahead, 0)} cm ahead", "Keep going a little further.")
        return Check(name, True, f"went {ahead:.0f} cm, never more than {off.max():.1f} degrees off")
