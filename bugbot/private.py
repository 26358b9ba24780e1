"""A simulator started for one script."""

import importlib.util
import subprocess
import sys

from bugbot.errors import NoAnswerError, NotInstalledError
from bugbot.link import SocketLink

HOW_TO_WATCH = "bugbot: to see this run, type: bugbot watch"
NO_SIMULATOR = """The simulator needs PyBullet, which is not installed. In the bugbot folder, run:
    conda env create -f environment.yml && conda activate bugbot
or, if this computer has a C++ compiler (it takes about five minutes):
    python -m pip install ".[sim]\""""


def require_pybullet() -> None:
    if importlib.util.find_spec("pybullet") is None:
        raise NotInstalledError(NO_SIMULATOR)


def python_command(module: str) -> list[str]:
    """Run `module.main()` in a new Python that cannot import a student's `random.py` by mistake."""
    code = f"import sys; sys.path[:] = filter(None, sys.path); import {module}; {module}.main()"
    return [sys.executable, "-c", code]


class PrivateSimulator(SocketLink):
    """A link to a simulator process that ends when its input closes, so it cannot outlive this one."""

    def __init__(self) -> None:
        require_pybullet()
        self._process = subprocess.Popen(
            python_command("bugbot_sim.private"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if sys.__stderr__ else subprocess.DEVNULL,  # IDLE on Windows has none to share
            text=True,
            start_new_session=True,  # Ctrl-C is for the script
        )
        assert self._process.stdout
        # A slow computer must not change a run, so the wait is long while the process lives.
        # Not `quick`: with this simulator, that is slower as soon as another program is busy.
        super().__init__(self._process.stdout.readline().strip(), "The simulator", deadline=60)
        if not self.address:
            self.close()
            raise NoAnswerError("The simulator could not start. Run `bugbot demo` to see why.")

    def close(self) -> None:
        super().close()
        try:
            if "kept" in self._process.communicate(timeout=30)[0]:
                print(HOW_TO_WATCH, file=sys.stderr)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()

    def _may_answer(self) -> bool:
        return self._process.poll() is None

    def _silence(self) -> str:
        return "The simulator has stopped. Run your program again."
