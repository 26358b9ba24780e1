"""The rule that tells wandering from spinning, rocking, parking and going round in circles."""

from typing import Annotated

import numpy as np
import shapely
from msgspec import Meta

from bugbot_lessons.rules.rule import Amount, Evidence, Rule, Seconds, down
from bugbot_server.recording import Check

Percent = Annotated[float, Meta(ge=0, le=100)]

_SAMPLE = 0.1
# How far a path strays from its best circle, as a share of the radius. A square strays by 0.11 to 0.14.
_CIRCLE = 0.012
_ANY_LOOP = 0.16


class GetsAbout(Rule, frozen=True, tag="gets-about"):
    """The path spans `cover` % of the mat by `until` seconds and `late_cover` % from `after` to `until`;
    and from `after` on, the robot never stays within `stay_cm` of one place for `stay_seconds`,
    and does not just go round one loop."""

    cover: Percent
    until: Seconds
    late_cover: Percent
    after: Seconds
    stay_cm: Amount
    stay_seconds: Annotated[float, Meta(ge=1, le=600)]

    def __post_init__(self) -> None:
        if self.after >= self.until:
            raise ValueError(f"after ({self.after:g}) must be less than until ({self.until:g}).")

    def check(self, run: Evidence) -> Check:
        name = "keeps getting about"
        cover, late_cover = _cover(run, 0, self.until), _cover(run, self.after, self.until)
        parked = self._parks_at(run)
        faults = []
        if cover < self.cover:
            faults.append(f"got round only {down(cover)} % of the mat, and needs {self.cover:g} %")
        if parked is not None:
            faults.append(
                f"stayed within {self.stay_cm:g} cm of one spot "
                f"for {self.stay_seconds:g} s from {parked:.0f} s"
            )
        elif late_cover < self.late_cover and not faults:
            faults.append(
                f"got round only {down(late_cover)} % of the mat after {self.after:g} s, "
                f"and needs {self.late_cover:g} %"
            )
        elif not faults and (loop := self._loop(run)):
            faults.append(f"only went round {loop} after {self.after:g} s")
        if not faults:
            return Check(
                name, True, f"got round {cover:.0f} % of the mat, {late_cover:.0f} % after {self.after:g} s"
            )
        hint = (
            "Keep exploring to the very end: drive on wherever there is room. "
            "Spinning, rocking, parking and going round the same loop do not count."
        )
        return Check(
            name, False, "; ".join(faults), hint, None if parked is None else parked + self.stay_seconds
        )

    def _loop(self, run: Evidence) -> str:
        """Bumps nudge a big blind loop until it misses every box, and it can then span enough of the mat."""
        path = run.path(self.after, self.until)
        terms = np.column_stack((2 * path, np.ones(len(path))))
        centre = np.linalg.lstsq(terms, (path**2).sum(axis=1), rcond=None)[0][:2]
        radii = np.hypot(*(path - centre).T)
        if not 0 < radii.mean() < min(run.mat.width, run.mat.length) / 2:
            return ""
        strays = radii.std() / radii.mean()
        if strays <= _CIRCLE:
            return f"one circle, {2 * radii.mean():.0f} cm across,"
        # A robot that steers by what it sees may well settle into a lap of the mat, and that is fine.
        looked = any(self.after <= time <= self.until for time in run.recording.frame_times)
        return "one loop, without looking," if strays <= _ANY_LOOP and not looked else ""

    def _parks_at(self, run: Evidence) -> float | None:
        times = np.arange(self.after, run.recording.seconds + 1e-6, _SAMPLE)
        places = run.at(times)[:, :2]
        span = round(self.stay_seconds / _SAMPLE)
        starts = np.arange(len(times) - span)
        for later in range(span, 0, -1):  # the furthest first: it rules out the most
            if not len(starts):
                return None
            starts = starts[np.hypot(*(places[starts + later] - places[starts]).T) <= self.stay_cm]
        return float(times[starts[0]]) if len(starts) else None


def _cover(run: Evidence, start: float, end: float) -> float:
    """The share of the mat, in percent, inside a rubber band stretched round the path."""
    hull = shapely.LineString(run.path(start, end)).convex_hull
    return 100 * hull.area / (run.mat.width * run.mat.length)
