"""The 8 x 8 depth sensor.

Walls and boxes are upright and of one height, so one level ray for each column finds all there is to
find. Each row then reads that thing, passes over it, or meets the floor first.
"""

import cmath
import math
import random
from functools import cache

import numpy as np
from numpy.typing import NDArray

from bugbot import depth
from bugbot_sim.world import World

HEIGHT = 3.0
FRAMES_A_SECOND = 15
NEAREST = 1
NOISE_CM = 0.56
NOISE_SHARE = 0.019

_BEHIND = 0.5  # a ray that starts inside a box misses it, so rays start inside the robot instead
_FAR = 2.0 * depth.NOTHING
_NOISE_PLACES = 4093

# One number for each zone, in flat arrays: at this size, NumPy's broadcasting costs more than its sums.
_SLOPES = np.repeat(np.tan(np.radians(depth.ELEVATIONS)), 8)
_COLUMNS = np.tile(np.arange(8), 8)
_ALONG_AXIS = np.array([depth.along_axis(*divmod(zone, 8)) for zone in range(64)])
_NOISE_FLOOR = np.full(64, NOISE_CM / NOISE_SHARE)
_HALF = np.full(64, 0.5)
_READINGS = np.arange(depth.NOTHING + 1).clip(NEAREST)
_BEARINGS = [cmath.rect(1, -math.radians(bearing)) for bearing in depth.BEARINGS]


class DepthSensor:
    def __init__(self, world: World, radius: float, wall_height: float, noise_seed: int | None) -> None:
        self._world = world
        self._radius = radius
        self._noise_seed = noise_seed
        # How far across the mat each zone can meet a wall, and what it reads if it does not.
        reach = np.where(_SLOPES > 0, wall_height - HEIGHT, -HEIGHT) / _SLOPES
        self._reach = np.minimum(reach, 1.25 * depth.NOTHING)
        self._beyond = np.where(_SLOPES > 0, _FAR, reach * _ALONG_AXIS)
        self._ray = float(self._reach.max()) + 1 + _BEHIND

    def frame(self, number: int, x: float, y: float, heading: float) -> list[int]:
        """What the sensor reads from this pose. The noise depends on the frame's `number` alone."""
        ahead = cmath.rect(1, math.radians(90 - heading))
        eye, ray = complex(x, y) + self._radius * ahead, self._ray
        starts, ends = [], []
        for bearing in _BEARINGS:
            direction = ahead * bearing
            start = eye - _BEHIND * direction
            end = start + ray * direction
            starts.append((start.real, start.imag, 0.0))
            ends.append((end.real, end.imag, 0.0))
        across = np.array([part * ray - _BEHIND for part in self._world.cast(starts, ends)]).take(_COLUMNS)
        cm = np.where(across <= self._reach, across * _ALONG_AXIS, self._beyond)
        if self._noise_seed is not None:
            place = hash((self._noise_seed, number)) % _NOISE_PLACES
            cm += np.maximum(cm, _NOISE_FLOOR) * _noise()[place : place + 64]
        grid: list[int] = _READINGS.take((cm + _HALF).astype(np.intp), mode="clip").tolist()
        return grid


@cache
def _noise() -> NDArray[np.float64]:
    """Drawing 64 new numbers would cost more than the rest of a frame, so frames take slices of these."""
    dice = random.Random(0)
    halves = [dice.gauss(0, 1) for _ in range(_NOISE_PLACES // 2 + 33)]
    noise = halves + [-value for value in halves]
    dice.shuffle(noise)
    return np.array([NOISE_SHARE * value for value in noise])
