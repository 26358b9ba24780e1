"""The wander lesson as an environment."""

from collections.abc import Callable
from typing import Any

import numpy as np
from gymnasium import spaces

from bugbot import Robot, depth
from bugbot.errors import BadValueError, NotConnectedError
from bugbot_lessons.gym.base import RESET_FIRST, RobotEnv, checked

SECONDS = 88
FORWARD, TURN = 0, 1


class WanderEnv(RobotEnv):
    """The lesson's actions and rewards. An episode is cut off after 88 s of robot time."""

    def __init__(
        self,
        *,
        observation: str = "grid",
        mat: str | None = None,
        robot: str | None = None,
        perfect: bool = False,
        render_mode: str | None = None,
    ) -> None:
        super().__init__("wander", mat=mat, robot=robot, perfect=perfect, render_mode=render_mode)
        if observation not in ("grid", "states"):
            raise BadValueError(f'observation can be "grid" or "states", but it is {observation!r}.')
        self._three_states = observation == "states"
        highest = np.array([depth.NOTHING] * 64 + [1], dtype=np.float32)
        self.observation_space = spaces.Discrete(3) if self._three_states else spaces.Box(0, highest)
        self._grid: list[int] = []
        self._turning: Callable[[float], None] | None = None
        self._touching = False
        self._bumps = 0

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self._turning, self._touching, self._bumps = None, False, 0
        return self._observe(self._connect()), {}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        robot = self._robot
        if robot is None:
            raise NotConnectedError(RESET_FIRST)
        if checked(action) == FORWARD:
            self._turning = None
            robot.forward(60)
            robot.wait(0.25)
            reward = 1.0
        else:
            self._turning = self._turning or (robot.turn_left if self._room_on_left() else robot.turn_right)
            self._turning(100)
            robot.wait(0.2)
            reward = -0.2
        was_touching, self._touching = self._touching, robot.bumped()
        if self._touching:
            reward = -5.0 if was_touching else -20.0
            self._bumps += not was_touching
        observation = self._observe(robot)
        if robot.clock() < SECONDS:
            return observation, reward, False, False, {}
        robot.stop()
        return (
            observation,
            reward,
            False,
            True,
            {"bumps": self._bumps, **self._verdict(f"bumps: {self._bumps}")},
        )

    def _observe(self, robot: Robot) -> Any:
        self._grid = grid = robot.tof_grid()
        if self._three_states:
            nearest = min(grid[16:32])
            return 0 if nearest < 20 else 1 if nearest < 40 else 2
        return np.array([*grid, self._touching], np.float32)

    def _room_on_left(self) -> bool:
        grid = self._grid
        return min(grid[16:19] + grid[24:27]) >= min(grid[21:24] + grid[29:32])
