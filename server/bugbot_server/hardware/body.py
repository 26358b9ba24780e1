"""The body of a robot on a Linux board: its drivers, put together as its profile says."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from gpiozero import GPIOZeroError

from bugbot.errors import PartError
from bugbot.geometry import turned
from bugbot_server.body import Motion
from bugbot_server.hardware import extras
from bugbot_server.hardware.board import Board
from bugbot_server.hardware.compass import Attitude, Bno055
from bugbot_server.hardware.depth import Vl53l5cx
from bugbot_server.hardware.drive import STOPPED, Drive
from bugbot_server.hardware.health import NAMES, Health
from bugbot_server.hardware.motors import open_motors
from bugbot_server.hardware.odometry import Pmw3360, Travel
from bugbot_server.hardware.poller import Poller, cause
from bugbot_server.profile import Profile
from bugbot_server.stall import Expectation

T = TypeVar("T")

_PARTS = ("depth", "compass", "odometry", "bumper", "battery", "led", "servos")
_SLOWEST_START = 15.0  # the depth sensor's firmware takes 10 s on a slow bus
_SMOOTHING = 0.02
_FRESH_ENOUGH_TO_STALL = 0.05
_RECOVERY_VOLTS = 0.15


class BoardBody:
    lockstep = False

    def __init__(self, profile: Profile, board: Board) -> None:
        self.build = profile.build
        self.name = profile.name + ("" if profile.odometry else ", position by dead reckoning")
        self.missing = tuple(part for part in _PARTS if not getattr(profile, part))
        self.sensed = self.truth = Motion()
        self._profile = profile
        self._expected = Expectation(self.build.lag)
        self._attitude = Attitude(0, 0, 0, 0, 0)
        self._grid: list[int] = []
        self._place = self._velocity = (0.0, 0.0)
        self._moved_at = time.monotonic()
        self._volts = 0.0
        self._jolted = self._pressed = self._flat = False

        self._drive = Drive(_opened("motors", partial(open_motors, profile, board)))
        self._led = profile.led and _opened("LED", partial(extras.Ws2812, profile.led, board))
        self._servos = (
            _opened("servos", partial(extras.open_servos, profile.servos, board)) if profile.servos else []
        )
        self._parts: dict[str, Poller[Any]] = {
            "motors": Poller(NAMES["motors"], lambda: self._drive, lambda _: None, every=0.05, stale_after=1)
        }
        for part, driver, take, every, stale_after in (
            ("depth", Vl53l5cx, self._take_grid, 0.01, 0.4),
            ("compass", Bno055, self._take_attitude, 0.006, 0.3),
            ("odometry", Pmw3360, self._move, 0.008, 0.3),
            ("bumper", extras.Switches, self._take_switch, 0.008, 0.3),
            ("battery", extras.Ads1115, self._take_volts, 0.05, 1),
        ):
            if wiring := getattr(profile, part):
                make: Callable[[], Any] = partial(driver, wiring, board)
                self._parts[part] = Poller(NAMES[part], make, take, every=every, stale_after=stale_after)
        for poller in self._parts.values():
            poller.tried.wait(_SLOWEST_START)
        self._health = Health(profile, self._parts)
        self.faults = self._health.faults()

    def problems(self) -> list[str]:
        """What is wrong with the parts that are fitted."""
        return self._health.problems(*NAMES)

    def drive(self, fwd: float, lat: float, rot: float) -> None:
        if (fwd, lat, rot) != STOPPED and (refusal := self._refusal()):
            raise PartError(refusal)
        self._drive.set(fwd, lat, rot)

    def advance(self, seconds: float) -> None:
        new_failure, self.faults = self._health.new_failure(), self._health.faults()
        sensed, expected = self.sensed, self._expected
        fwd, lat, _ = wanted = self._drive.wanted
        expected.want(lat * self.build.speed / 100, fwd * self.build.speed / 100)
        expected.advance(seconds)
        sensed.heading, sensed.spin = self._attitude.heading, self._attitude.spin
        jolted, self._jolted = self._jolted, False
        if self._profile.bumper:
            sensed.touching = self._pressed and "bumped" not in self.faults
        else:
            sensed.touching = jolted
        if odometry := self._parts.get("odometry"):
            if odometry.age < _FRESH_ENOUGH_TO_STALL:
                sensed.touching |= expected.is_stalled(seconds, *self._velocity)
        else:
            held_back = sensed.touching and expected.forward > 0
            self._move(
                Travel(0, 0) if held_back else Travel(expected.right * seconds, expected.forward * seconds)
            )
        (sensed.x, sensed.y), (sensed.right, sensed.forward) = self._place, self._velocity

        if stop_for := new_failure or (self._refusal() if wanted != STOPPED else ""):
            with suppress(PartError):
                self._drive.set(*STOPPED)
            raise PartError(f"The robot stopped. {stop_for}")

    def grid(self) -> list[int]:
        return self._grid

    def tilt(self) -> tuple[float, float]:
        return self._attitude.pitch, self._attitude.roll

    def battery(self) -> int:
        gauge = self._profile.battery
        assert gauge
        return round(max(0, min(100, 100 * (self._volts - gauge.cutoff) / (gauge.full - gauge.cutoff))))

    def led(self, red: int, green: int, blue: int) -> None:
        if not self._led:
            raise PartError(self._health.not_fitted("LED"))
        _opened("LED", partial(self._led.show, red, green, blue))

    def servo(self, index: int, angle: float) -> None:
        if index >= len(self._servos):
            raise PartError(self._health.not_fitted(f"servo {index}"))
        _opened("servos", partial(setattr, self._servos[index], "angle", angle))

    def close(self) -> None:
        with suppress(PartError):
            self._drive.set(*STOPPED)
        for poller in self._parts.values():
            poller.close()

    def _refusal(self) -> str:
        """Why the motors may not run now."""
        if self._flat:
            return f"The battery is flat ({self._volts:.2f} V). Charge it before you drive again."
        return " ".join(self._health.problems("motors", "battery"))

    def _take_grid(self, grid: list[int]) -> None:
        self._grid = grid

    def _take_attitude(self, attitude: Attitude) -> None:
        assert self._profile.compass
        self._attitude = attitude
        if attitude.shock > self._profile.compass.jolt:
            self._jolted = True

    def _take_switch(self, pressed: bool) -> None:
        self._pressed = pressed

    def _take_volts(self, volts: float) -> None:
        gauge = self._profile.battery
        assert gauge
        # A flat battery's volts creep back up at rest, which must not let the robot drive again.
        self._volts, self._flat = volts, volts < gauge.cutoff + self._flat * _RECOVERY_VOLTS

    def _move(self, travel: Travel) -> None:
        now = time.monotonic()
        seconds, self._moved_at = max(now - self._moved_at, 1e-6), now
        east, north = turned(*travel, self._attitude.heading)
        self._place = self._place[0] + east, self._place[1] + north
        weight = 1 - math.exp(-seconds / _SMOOTHING)
        right, forward = self._velocity
        self._velocity = (
            right + (travel.right / seconds - right) * weight,
            forward + (travel.forward / seconds - forward) * weight,
        )


def _opened(part: str, action: Callable[[], T]) -> T:
    try:
        return action()
    except (OSError, ImportError, GPIOZeroError) as error:
        raise PartError(
            f"Cannot use the {part}: {cause(error)}. See docs/hardware.md for setting up."
        ) from None
