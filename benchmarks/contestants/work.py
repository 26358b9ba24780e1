"""The work that every simulator is given: 88 s of wandering, with a 64-zone scan for each decision."""

import gc
import json
import math
import timeit
from collections.abc import Callable

SECONDS, DECISION = 88, 0.25
SIDE, BOX, RADIUS = 1.2, 0.12, 0.035
BOXES = [(0.3, 0.3), (0.9, 0.3), (0.6, 0.6), (0.3, 0.9), (0.9, 0.9)]
START = (0.15, 0.6)
"""Facing along x. Lengths are metres."""
SPEED, SPIN, NEAR = 0.12, 2.0, 0.2
FIELD = math.radians(45)
SLOPES = [math.tan(FIELD * (zone - 3.5) / 8) for zone in range(8)]
SOLIDS = [
    *((x, y, BOX, BOX) for x, y in BOXES),
    *((SIDE / 2, y, SIDE + 0.04, 0.02) for y in (-0.01, SIDE + 0.01)),
    *((x, SIDE / 2, 0.02, SIDE) for x in (-0.01, SIDE + 0.01)),
]
"""Centre, width and length of each box and wall."""

Step = Callable[[float, float], tuple[float, bool]]
"""Drives at a speed and a spin for one decision. Returns the nearest thing ahead, and whether it touches."""


def wander(step: Step) -> None:
    """Prints how long the loop took, and how much of it was driving, to show that the work was done."""
    driving = 0

    def loop() -> None:
        nonlocal driving
        nearest, touching = SIDE, False
        for _ in range(round(SECONDS / DECISION)):
            blocked = touching or nearest < NEAR
            nearest, touching = step(0, SPIN) if blocked else step(SPEED, 0)
            driving += not blocked

    # A script's own clock follows the robot, but timeit's stays real.
    seconds = timeit.timeit(loop, setup=gc.enable, number=1)
    report(seconds, driving * DECISION / SECONDS)


def report(seconds: float, share_driving: float) -> None:
    print(json.dumps({"loop": seconds, "driving": share_driving}))


def substeps(dt: float) -> Callable[[], int]:
    """How many steps of `dt` the next decision takes, so that they add up to the right time."""
    counts = (round((n + 1) * DECISION / dt) - round(n * DECISION / dt) for n in range(10**9))
    return counts.__next__
