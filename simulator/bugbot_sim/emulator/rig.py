"""The simulated robot, kept up with real time."""

from collections.abc import Callable
from time import monotonic

from bugbot_sim.scene import Scene

STEP = 0.002


class Rig:
    def __init__(self, scene: Scene) -> None:
        self.core = scene.prepare({})
        self.body = self.core.body
        self.powered = False
        """Whether any motor is on."""
        self.switched_at = 0.0
        """When that last changed, by `time.monotonic`."""
        self.after_each_step: list[Callable[[], None]] = []
        self._began = monotonic()

    @property
    def now(self) -> float:
        return self.core.now

    def catch_up(self) -> None:
        while self.core.now + STEP <= monotonic() - self._began:
            self.core.step(STEP)
            for listener in self.after_each_step:
                listener()

    def power(self, fwd: float, lat: float, rot: float, *, powered: bool) -> None:
        if powered != self.powered:
            self.powered, self.switched_at = powered, monotonic()
        self.body.drive(fwd, lat, rot)
