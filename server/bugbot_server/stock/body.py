"""A stock BugBot as a body.

A running program has no input, so each new drive is a new short program, which replaces the last.
"""

import math
import threading
from contextlib import suppress
from time import monotonic

from bugbot import depth
from bugbot.errors import PartError
from bugbot_server.body import Build, Motion
from bugbot_server.stall import Expectation
from bugbot_server.stock import programs
from bugbot_server.stock.console import RUNNING, Console

_STOPPED = (0.0, 0.0, 0.0)
_RENEW = 0.25  # a program lasts 0.4 s
_SOONEST = 0.04  # the motors pause between programs, so small corrections wait their turn
_STALE = 0.3
_MOTION_SENSORS = ("heading", "tilt", "position", "velocity", "bumped", "battery")
_LOST = "The robot is not answering over USB. Check the cable, and that the robot is on."
_NO_FRAME = "The depth sensor is not working: it has no fresh reading."
_FLAT = "The battery is flat. Charge it before you drive again."


class StockBody:
    lockstep = False
    missing: tuple[str, ...] = ()

    def __init__(self, port: str, build: Build) -> None:
        console = Console(port)
        self.name = f"stock BugBot {console.firmware}"
        self.build = build
        self.sensed = self.truth = Motion()
        self.faults: dict[str, str] = {}
        self._port = port
        self._expected = Expectation(build.lag)
        self._wanted = _STOPPED
        self._chores: dict[object, tuple[float, ...]] = {}
        self._latest = Motion()
        self._tilt, self._battery = (0.0, 0.0), 0
        self._grid: list[int] = []
        self._heard = self._framed = -math.inf
        self._bumped = self._jolted = False
        self._reporting, self._closing = threading.Event(), threading.Event()
        self._talker = threading.Thread(target=self._talk, args=(console,), daemon=True)
        self._talker.start()
        if not self._reporting.wait(5):
            self.close()
            raise PartError(
                f"The BugBot on {port} answers, but does not run our program. Switch it off and on."
            )

    def drive(self, fwd: float, lat: float, rot: float) -> None:
        if (fwd, lat, rot) != _STOPPED and (refusal := self._refusal()):
            raise PartError(refusal)
        self._wanted = fwd, lat, rot

    def advance(self, seconds: float) -> None:
        sensed, latest, now = self.sensed, self._latest, monotonic()
        faults = {"grid": _NO_FRAME} if now - self._framed > _STALE else {}
        if now - self._heard > _STALE:
            faults = dict.fromkeys(("grid", *_MOTION_SENSORS), _LOST)
        news = next((fault for sensor, fault in faults.items() if sensor not in self.faults), "")
        self.faults = faults

        fwd, lat, _ = wanted = self._wanted
        self._expected.want(lat * self.build.speed / 100, fwd * self.build.speed / 100)
        self._expected.advance(seconds)
        sensed.x, sensed.y, sensed.heading = latest.x, latest.y, latest.heading
        sensed.right, sensed.forward, sensed.spin = latest.right, latest.forward, latest.spin
        sensed.touching, self._jolted = self._jolted, False
        if now - self._heard < _SOONEST:
            sensed.touching |= self._expected.is_stalled(seconds, latest.right, latest.forward)
        if stop_for := news or (self._refusal() if wanted != _STOPPED else ""):
            self._wanted = _STOPPED
            raise PartError(f"The robot stopped. {stop_for}")

    def grid(self) -> list[int]:
        return self._grid

    def tilt(self) -> tuple[float, float]:
        return self._tilt

    def battery(self) -> int:
        return self._battery

    def led(self, red: int, green: int, blue: int) -> None:
        self._add_chore("led", (red, green, blue))

    def servo(self, index: int, angle: float) -> None:
        self._add_chore(index, (index, round(angle, 1)))

    def close(self) -> None:
        self._closing.set()
        self._talker.join(1)

    def _add_chore(self, what: object, values: tuple[float, ...]) -> None:
        if monotonic() - self._heard > _STALE:
            raise PartError(_LOST)
        self._chores[what] = values

    def _refusal(self) -> str:
        # The firmware cuts the motors of a flat battery without a word, which would feel like a bump.
        return _LOST if monotonic() - self._heard > _STALE else _FLAT if self._battery <= 0 else ""

    def _talk(self, console: Console | None) -> None:
        while not self._closing.is_set():
            try:
                console = console or Console(self._port)
                self._converse(console)
                console.stop()
            except (OSError, PartError):
                self._wanted, self._heard = _STOPPED, -math.inf
                self._closing.wait(0.2)
            if console:
                with suppress(OSError):
                    console.close()
                console = None

    def _converse(self, console: Console) -> None:
        sent, sent_at, started = _STOPPED, monotonic(), False
        console.run(programs.reporter() + b"\n_report(0, 0, 0, [])\n")
        while not self._closing.is_set():
            line = console.line() or ""
            started |= line.endswith(RUNNING)
            with suppress(ValueError):  # a line that was cut short
                self._take(line)
            wanted, age = self._wanted, monotonic() - sent_at
            if "NameError" in line or (not started and age > 2):
                raise PartError("It has restarted, or is stuck.")
            if wanted == _STOPPED != sent and not started:
                console.stop()
                sent = wanted
            changed = wanted != sent or self._chores
            # Only one program is ever on its way, so none can queue up and run late.
            if started and (age > _RENEW or (changed and (age > _SOONEST or wanted == _STOPPED))):
                chores = [self._chores.pop(what) for what in list(self._chores)]
                console.run(b"_report(%.1f, %.1f, %.1f, %a)\n" % (*wanted, chores))
                sent, sent_at, started = wanted, monotonic(), False

    def _take(self, line: str) -> None:
        kind, *words = line.split()
        now = monotonic()
        if kind == "G":
            grid = [max(0, min(depth.NOTHING, int(word))) for word in words]
            if len(grid) == 64 and any(grid):  # all zeros is the firmware's "no frame"
                self._grid, self._framed = grid, now
            self._reporting.set()
        elif kind == "M":
            heading, pitch, roll, x, y, right, forward, battery, bumped = (int(word) / 100 for word in words)
            last, seconds = self._latest, now - self._heard
            turned = math.remainder(heading - last.heading, 360)
            spin = last.spin + (turned - last.spin * seconds) / (seconds + 0.02) if seconds < _STALE else 0.0
            self._latest = Motion(x, y, last.heading + turned, right, forward, spin)
            self._tilt, self._battery, self._heard = (pitch, roll), round(battery), now
            # The firmware holds its own answer for a while, so only its start is news.
            self._jolted |= bool(bumped) and not self._bumped
            self._bumped = bool(bumped)
