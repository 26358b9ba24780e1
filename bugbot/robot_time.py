"""Makes `time` and `datetime.now` follow the robot's clock, for the student's own code only.

The simulator runs faster than real time, so a script that used the computer's clock would not do
the same thing there as on a real robot.
"""

import ctypes
import gc
import os
import sys
import threading
import time
from collections.abc import Callable
from datetime import datetime
from functools import cache
from typing import Any

from bugbot import protocol, values
from bugbot.commands import Commands

_CLOCKS = ("time", "monotonic", "perf_counter")
_REAL: dict[str, Callable[..., Any]] = {
    name: getattr(time, name) for name in ("sleep", *_CLOCKS, *(f"{clock}_ns" for clock in _CLOCKS))
}
_FIXED_START = 1_800_000_000.0
_READING_COST = 0.001


class _Timeline:
    """The student's time: the robot's during a run, and afterwards carrying on from there."""

    def __init__(self) -> None:
        self.robot: Commands | None = None
        self.names: dict[str, Any] = {}
        self.thread = 0
        self.folder = ""
        self.pretend = False
        self.start: dict[str, float] = {}
        self.elapsed = 0.0
        self.ahead = dict.fromkeys(_CLOCKS, 0.0)

    def read(self, clock: str) -> float:
        if self.robot:
            self.elapsed = self.robot.clock()
        elif self.pretend:
            self.elapsed += _READING_COST
        else:
            return float(_REAL[clock]() + self.ahead[clock])
        return self.start[clock] + self.elapsed

    def sleep(self, seconds: float) -> None:
        if self.robot:
            self.robot.wait(seconds)
        elif self.pretend:
            self.elapsed += values.within("time to wait", seconds, 0, protocol.MAX_WAIT, " seconds")
        else:
            _REAL["sleep"](seconds)

    def is_calling(self) -> bool:
        """Whether it was the student's code that called the function that asks."""
        return threading.get_ident() == self.thread and self.owns(sys._getframe(2).f_globals)

    def owns(self, names: dict[str, Any]) -> bool:
        """Whether these are the globals of the script, or of a module that it keeps beside it."""
        if names is self.names or names.get("__name__") == "__main__":
            return True
        package, file = str(names.get("__name__")).partition(".")[0], names.get("__file__")
        if not (self.folder and isinstance(file, str)) or package.startswith("bugbot"):
            return False
        beside = self.folder + os.sep + package
        return file == beside + ".py" or file.startswith(beside + os.sep)


_timeline = _Timeline()


class _StandIn:
    """Replaces one function of `time`. Not itself a function, so a class attribute does not bind it."""

    def __init__(self, name: str) -> None:
        self.__name__ = name
        self._real = _REAL[name]

    def __call__(self, *arguments: Any) -> Any:
        if not _timeline.is_calling():
            return self._real(*arguments)
        if self.__name__ == "sleep":
            return _timeline.sleep(*arguments)
        seconds = _timeline.read(self.__name__.removesuffix("_ns"))
        return round(seconds * 1e9) if self.__name__.endswith("_ns") else seconds

    def __reduce__(self) -> tuple[Any, ...]:
        return _StandIn, (self.__name__,)


_STAND_INS = {id(real): _StandIn(name) for name, real in _REAL.items()}


def _dated_stand_in(name: str, from_timestamp: str) -> Any:
    real = vars(datetime)[name]

    def read(kind: type[datetime], *zone: Any, **named_zone: Any) -> Any:
        if not _timeline.is_calling():
            return real(kind, *zone, **named_zone)
        return getattr(kind, from_timestamp)(_timeline.read("time"), *zone, **named_zone)

    return classmethod(read)


@cache
def _take_over_datetime() -> None:
    """The class is changed in place, though it is read-only: a subclass in its stead would break pickle."""
    [methods] = gc.get_referents(vars(datetime))
    methods["now"] = _dated_stand_in("now", "fromtimestamp")
    methods["utcnow"] = _dated_stand_in("utcnow", "utcfromtimestamp")
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(datetime))


def follow(robot: Commands, names: dict[str, Any]) -> None:
    """From now on, the script with the globals `names` keeps this robot's time."""
    # A round start makes differences between readings come out the same on every run.
    _timeline.start = {clock: -(-_timeline.read(clock) * 1024 // 1) / 1024 for clock in _CLOCKS}
    _timeline.elapsed = 0.0
    _timeline.robot = robot
    _take_over(names)


def let_go() -> None:
    """The run is over. The student's clocks carry on from where they are, so they never go back."""
    _timeline.robot = None
    for clock, start in _timeline.start.items():
        _timeline.ahead[clock] = max(0.0, start + _timeline.elapsed - _REAL[clock]())


def pretend(names: dict[str, Any]) -> None:
    """Hide the computer's clock from the script even outside a run, so that marking repeats exactly."""
    _timeline.pretend = True
    _timeline.start = dict.fromkeys(_CLOCKS, _FIXED_START)
    _take_over(names)


def _take_over(names: dict[str, Any]) -> None:
    _timeline.names = names
    _timeline.thread = threading.get_ident()
    _timeline.folder = sys.path[0] or os.getcwd()  # noqa: PTH109
    _take_over_datetime()
    modules = [getattr(module, "__dict__", {}) for module in list(sys.modules.values())]
    # `from time import sleep` before connect() left the real function in the student's globals.
    for found in [vars(time), names, *filter(_timeline.owns, modules)]:
        found.update(
            {name: _STAND_INS[id(value)] for name, value in found.items() if id(value) in _STAND_INS}
        )
