"""The script's own robot, which `connect()` attaches to the commands of `from bugbot import *`."""

import atexit
import os
import sys
from contextlib import suppress
from types import TracebackType
from typing import Any

from bugbot import robot_time, transcript
from bugbot.commands import Commands
from bugbot.errors import BugBotError, NotConnectedError
from bugbot.robot import open_session

_AN_INSTANT = 0.05
_ENDED_AT_ONCE = (
    "bugbot: the program ended straight away, and that stopped the robot before it could move. "
    "Add wait(1) to give it time, and check that commands such as bumped() have their brackets."
)


class ScriptRobot(Commands):
    __slots__ = ("_process",)

    def begin(self, name: str | None, mat: str | None, seed: int | None, names: dict[str, Any]) -> None:
        _explain_errors()
        self.end()
        self._session = open_session(name, mat, seed)
        self._driven = False
        self._process = os.getpid()
        if self._session.about["transcript"]:
            self._session.transcript = transcript.begin()
        atexit.register(self.end)
        robot_time.follow(self, names)

    def end(self, error: str | None = None) -> None:
        atexit.unregister(self.end)
        session, self._session = self._session, None
        if session and self._process == os.getpid():  # a forked child does not own the run
            robot_time.let_go()
            if self._driven and not error and session.elapsed < _AN_INSTANT:
                print(_ENDED_AT_ONCE, file=sys.stderr)
            with suppress(KeyboardInterrupt):  # it is ending anyway
                session.close(error)

    def _not_connected(self) -> NotConnectedError:
        _explain_errors()
        return NotConnectedError("The robot is not connected. Put connect() before the first command.")


robot = ScriptRobot()


def connect(robot: str | None = None, *, mat: str | None = None, seed: int | None = None) -> None:
    """Start a run. The clock, the heading and the position all start at 0.

    `robot` is a paired robot's name, an address, or "sim"; leave it out for your usual robot.
    `mat` and `seed` tell a simulator which mat to lay out and how: `connect(mat="empty")`.
    """
    _connect(robot, mat, seed)


def go(robot: str | None = None, *, mat: str | None = None, seed: int | None = None) -> None:
    """After `import bugbot`: `connect()`, and make every command usable without `bugbot.` before it."""
    names = _connect(robot, mat, seed)
    package = sys.modules["bugbot"]
    names.update({name: getattr(package, name) for name in package.__all__})


def _connect(name: str | None, mat: str | None, seed: int | None) -> dict[str, Any]:
    """Connect, and return the globals of the script that asked."""
    names = sys._getframe(2).f_globals
    robot.begin(name, mat, seed, names)
    return names


def _explain_errors() -> None:
    if sys.excepthook is sys.__excepthook__:  # an editor's or a debugger's own hook stays
        sys.excepthook = _report


def _report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    from bugbot.mistakes import explain

    text = explain(error).text
    print(text, file=sys.stderr)
    if hasattr(sys, "ps1") or sys.flags.inspect:  # the user carries on at the >>> prompt
        with suppress(BugBotError):
            robot.stop()
    else:
        robot.end(text)
