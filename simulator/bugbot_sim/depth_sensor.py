"""The 8 x 8 depth sensor.

Walls and boxes are upright and of one height, so one level ray for each column finds all there is to
find. Each row then reads that thing, passes over it, or meets the floor first.
"""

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
_RAY = 1.25 * depth.NOTHING
_NOISE_PLACES = 4093

_BEARINGS = [math.radians(bearing) for bearing in depth.BEARINGS]
_SLOPES = np.tan(np.radians(depth.ELEVATIONS))[:, np.newaxis]
_ALONG_AXIS = np.array([[depth.along_axis(row, column) for column in range(8)] for row in range(8)])


class DepthSensor:
    def __init__(self, world: World, radius: float, wall_height: float, noise_seed: int | None) -> None:
        self._world = world
        self._radius = radius
        self._noise_seed = noise_seed
        self._reach = np.where(_SLOPES > 0, wall_height - HEIGHT, -HEIGHT) / _SLOPES * np.ones(8)
        self._beyond = np.where(_SLOPES > 0, np.inf, self._reach * _ALONG_AXIS)

    def frame(self, number: int, x: float, y: float, heading: float) -> list[int]:
        """What the sensor reads from this pose. The noise depends on the frame's `number` alone."""
        facing = math.radians(heading)
        x += self._radius * math.sin(facing)
        y += self._radius * math.cos(facing)
        starts, ends = [], []
        for bearing in _BEARINGS:
            east, north = math.sin(facing + bearing), math.cos(facing + bearing)
            starts.append((x - _BEHIND * east, y - _BEHIND * north, 0.0))
            ends.append((x + _RAY * east, y + _RAY * north, 0.0))
        across = np.array([part * (_RAY + _BEHIND) - _BEHIND for part in self._world.cast(starts, ends)])
        cm = np.where(across <= self._reach, across * _ALONG_AXIS, self._beyond).ravel()
        np.minimum(cm, 2 * depth.NOTHING, out=cm)
        if self._noise_seed is not None:
            place = hash((self._noise_seed, number)) % _NOISE_PLACES
            cm += np.maximum(cm * NOISE_SHARE, NOISE_CM) * _noise()[place : place + 64]
        grid: list[int] = np.rint(np.minimum(np.maximum(cm, NEAREST), depth.NOTHING)).astype(int).tolist()
        return grid


@cache
def _noise() -> NDArray[np.float64]:
    """Drawing 64 new numbers would cost more than the rest of a frame, so frames take slices of these."""
    dice = random.Random(0)
    halves = [dice.gauss(0, 1) for _ in range(_NOISE_PLACES // 2 + 33)]
    noise = halves + [-value for value in halves]
    dice.shuffle(noise)
    return np.array(noise)
