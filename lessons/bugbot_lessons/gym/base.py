"""What the environments share: getting a robot, judging an episode, and drawing it."""

from typing import Any

import gymnasium
import msgspec
import numpy as np
from numpy.typing import NDArray

from bugbot import Robot, protocol
from bugbot.errors import BadValueError, NotConnectedError
from bugbot_lessons import task as tasks
from bugbot_server.recording import Ending, Recording
from bugbot_server.station import Station
from bugbot_sim import mat as mats
from bugbot_sim.scene import Scene


class RobotEnv(gymnasium.Env[Any, Any]):
    """A simulator in this process, with no socket; or, given `robot`, any robot that `Robot` can reach."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 4}  # noqa: RUF012

    def __init__(
        self, task: str, *, mat: str | None, robot: str | None, perfect: bool, render_mode: str | None
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise BadValueError(f'render_mode can be "rgb_array" or None, but it is {render_mode!r}.')
        if robot and (render_mode or perfect or mat):
            raise BadValueError(
                "render_mode, perfect and mat need the built-in simulator, so leave robot out."
            )
        self.render_mode = render_mode
        self.action_space = gymnasium.spaces.Discrete(2)
        self._task = tasks.find(task)
        if mat:
            self._task = msgspec.structs.replace(self._task, mat=mats.find(mat))
        self._address = robot
        self._scene = Scene(mat=self._task.mat, perfect=perfect)
        self._station: Station | None = None
        self._robot: Robot | None = None

    def render(self) -> NDArray[np.uint8] | None:
        from bugbot_lessons.gym.picture import picture

        return picture(self._recording()) if self.render_mode else None

    def close(self) -> None:
        if self._robot:
            self._robot.close()
            self._robot = None

    def _connect(self) -> Robot:
        """A fresh run, with a seed drawn from the environment's own generator."""
        self.close()
        self._station = None if self._address else Station(self._scene.prepare)
        seed = int(self.np_random.integers(protocol.MAX_SEED))
        self._robot = Robot(self._station or self._address, mat=self._task.file.mat, seed=seed)
        return self._robot

    def _recording(self) -> Recording:
        if not (self._station and self._station.core):
            raise NotConnectedError(RESET_FIRST)
        return self._station.core.recording

    def _verdict(self, printed: str = "") -> dict[str, Any]:
        """The task's judgement of the episode so far, where the true state is at hand."""
        if self._station is None or self._robot is None:
            return {}
        self._robot.wait(0)  # sends the marks that are still queued
        ended = msgspec.structs.replace(self._recording(), ending=Ending("finished"), output=[(0.0, printed)])
        verdict = self._task.judge(ended)
        failures = "; ".join(f"{check.name}: {check.message}" for check in verdict.checks if not check.passed)
        return {"is_success": verdict.passed, "failures": failures}


RESET_FIRST = "Call reset() first."


def checked(action: Any) -> int:
    if type(action) is not int and np.size(action) == 1:
        action = np.asarray(action).item()
    if not isinstance(action, int | float) or action not in (0, 1):
        raise BadValueError(f"The action must be 0 or 1, but it is {action!r}.")
    return int(action)
