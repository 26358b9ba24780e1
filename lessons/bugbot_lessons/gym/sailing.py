"""The two sailing courses as environments."""

import math
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from bugbot.errors import NotConnectedError
from bugbot.sailing import Boat
from bugbot.sailing.courses import COURSES
from bugbot_lessons.gym.base import RESET_FIRST, RobotEnv, checked


class SailingEnv(RobotEnv):
    """Actions are 0 (left) and 1 (right), and the observation is the boat's angle and x."""

    def __init__(
        self, course: str, *, robot: str | None = None, perfect: bool = False, render_mode: str | None = None
    ) -> None:
        super().__init__(course, mat=None, robot=robot, perfect=perfect, render_mode=render_mode)
        self._course = course
        furthest = np.array(
            [math.pi, COURSES[course].width / 2 / COURSES[course].cm_a_unit], dtype=np.float32
        )
        self.observation_space = spaces.Box(-furthest, furthest)
        self._boat: Boat | None = None
        self._judged = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.float32], dict[str, Any]]:
        """`options={"x": -3}` chooses the start. Otherwise it is random."""
        super().reset(seed=seed)
        # A robot that cannot be put back must keep its run, so that it can motor home.
        fresh = self._station or (seed is not None and self._robot and self._robot.session.about["lockstep"])
        if fresh or self._boat is None or self._robot is None:
            self._boat = Boat(self._course, robot=self._connect())
        self._judged = self._station is not None and "x" not in (options or {})
        if self._judged:
            self._boat.race()
        else:
            spread = COURSES[self._course].race_spread
            self._boat.start((options or {}).get("x", self.np_random.uniform(-spread, spread)))
        return _observe(self._boat), {}

    def step(self, action: Any) -> tuple[NDArray[np.float32], float, bool, bool, dict[str, Any]]:
        boat = self._boat
        if boat is None or boat.done or self._robot is None:
            raise NotConnectedError(RESET_FIRST)
        reward = boat.steer(checked(action))
        info: dict[str, Any] = (
            {"north": boat.north, **(self._verdict() if self._judged else {})} if boat.done else {}
        )
        return _observe(boat), reward, boat.crashed, boat.done and not boat.crashed, info


def _observe(boat: Boat) -> NDArray[np.float32]:
    return np.array((boat.angle, boat.x), dtype=np.float32)
