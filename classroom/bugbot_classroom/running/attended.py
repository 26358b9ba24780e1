"""A run with someone at the keyboard: `bugbot run`."""

import math
import signal
import tempfile
import threading
from functools import partial
from pathlib import Path

from bugbot import choose
from bugbot.choose import Choice
from bugbot.private import require_pybullet
from bugbot_classroom.running import launch
from bugbot_classroom.running.host import Host
from bugbot_classroom.running.limits import Limits
from bugbot_classroom.running.stage import Stage
from bugbot_lessons.task import Task
from bugbot_server.recording import Ending, Recording
from bugbot_sim.scene import DEFAULT_SEED, Scene

_TIME_TO_TIDY = 1.0


class AttendedRun:
    def __init__(
        self, scene: Scene, task: Task | None, robot: str | None, *, simulate: bool, must_record: bool
    ) -> None:
        def chooser(asked_for: str | None) -> Choice | None:
            if simulate:
                return None
            # Only a simulator in this process gives its true state.
            named = choose.named_robot(choose.wanted(robot or asked_for))
            return named or (None if must_record else choose.running_simulator())

        self._seed = None
        if simulate or choose.named_robot(choose.wanted(robot)) is None:
            require_pybullet()
            self._seed = DEFAULT_SEED if scene.seed is None else scene.seed
        self._keyboard = task is None
        self.stage = Stage(scene, chooser, must_record=must_record)
        # Polling a real robot uses the processor all the time, and here there is someone to press Ctrl-C.
        self.host = Host(self.stage, Limits.of(task)._replace(processor=math.inf) if task else Limits())

    def run(self, script: Path) -> Recording:
        before = signal.signal(signal.SIGINT, self._interrupted)
        try:
            with tempfile.TemporaryDirectory(prefix="bugbot-") as scratch:
                start = partial(launch.attended, keyboard=self._keyboard)
                return self.host.run(script.absolute(), self._seed, Path(scratch), start, capture=False)
        finally:
            signal.signal(signal.SIGINT, before)

    def _interrupted(self, *_: object) -> None:
        """The script got the same Ctrl-C. It is served a moment longer, in case it has tidying to do."""
        timer = threading.Timer(_TIME_TO_TIDY, self.host.stop, [Ending("stopped", "was stopped with Ctrl-C")])
        timer.daemon = True
        timer.start()
