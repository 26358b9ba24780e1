"""A run with someone at the keyboard: `bugbot run`."""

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


def run(
    script: Path, scene: Scene, task: Task | None, robot: str | None, *, simulate: bool, must_record: bool
) -> Recording:
    def chooser(asked_for: str | None) -> Choice | None:
        if simulate:
            return None
        # Only a simulator in this process gives its true state.
        named = choose.named_robot(choose.wanted(robot or asked_for))
        return named or (None if must_record else choose.running_simulator())

    is_real = not simulate and choose.named_robot(choose.wanted(robot)) is not None
    if not is_real:
        require_pybullet()
    seed = None if is_real else DEFAULT_SEED if scene.seed is None else scene.seed
    host = Host(Stage(scene, chooser, must_record=must_record), Limits.of(task) if task else Limits())

    def interrupted(*_: object) -> None:
        """The script got the same Ctrl-C. It is served a moment longer, in case it has tidying to do."""
        timer = threading.Timer(_TIME_TO_TIDY, host.stop, [Ending("stopped", "was stopped with Ctrl-C")])
        timer.daemon = True
        timer.start()

    before = signal.signal(signal.SIGINT, interrupted)
    try:
        with tempfile.TemporaryDirectory(prefix="bugbot-") as scratch:
            start = partial(launch.attended, keyboard=task is None)
            return host.run(script.absolute(), seed, Path(scratch), start, capture=False)
    finally:
        signal.signal(signal.SIGINT, before)
