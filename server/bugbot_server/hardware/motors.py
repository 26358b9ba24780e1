"""The two kinds of drive. Both take forward, right and clockwise from -100 to 100."""

import math
from typing import Protocol

from gpiozero import Motor

from bugbot.errors import BadFileError, PartError
from bugbot_server.hardware.board import Board, Registers
from bugbot_server.profile import Drv8830s, HBridge, Profile

_TOO_SMALL = 0.5


class Motors(Protocol):
    def drive(self, fwd: float, lat: float, rot: float) -> None: ...

    def check(self) -> None:
        """Raise PartError if a motor reports a fault."""


def open_motors(profile: Profile, board: Board) -> Motors:
    if profile.drv8830:
        return XDrive(profile.drv8830, board)
    if profile.h_bridge:
        return TwoWheels(profile.h_bridge, profile, board)
    raise BadFileError(f"Profile {profile.name} has no motors. Add a [drv8830] or an [h_bridge] section.")


def _above(floor: float, ceiling: float, power: float) -> float:
    """Spread 1..100 over the range in which a motor really turns."""
    return floor + (ceiling - floor) * min(abs(power), 100) / 100


class XDrive:
    """Four motors in an X, each on a DRV8830."""

    _CONTROL, _FAULT = 0x00, 0x01
    _FORWARD, _REVERSE, _COAST = 0b01, 0b10, 0b00  # TI's naming; some libraries swap the first two
    _VOLTS_A_STEP = 4 * 1.285 / 64  # fits TI's table; the formula in its text is one step off
    _CLEAR = 0x80
    _FAULTS = ((0x02, "a short circuit"), (0x04, "too low a voltage"), (0x08, "overheating"), (0x10, "a jam"))

    def __init__(self, wiring: Drv8830s, board: Board) -> None:
        bus = board.i2c(wiring.bus)
        self._wiring = wiring
        self._chips = [Registers(bus, address) for address in wiring.addresses]
        self._written: list[int | None] = [None] * 4

    def drive(self, fwd: float, lat: float, rot: float) -> None:
        mix = (fwd + lat + rot, fwd - lat - rot, fwd - lat + rot, fwd + lat - rot)
        failure = None
        for index, power in enumerate(mix):
            control = self._control(-power if self._wiring.reversed[index] else power)
            if control != self._written[index]:
                self._written[index] = None
                try:
                    self._chips[index].write(self._CONTROL, control)
                    self._written[index] = control
                except OSError as error:  # the other three must still get their stop
                    failure = error
        if failure:
            raise failure

    def check(self) -> None:
        for chip in self._chips:
            flags = chip.read(self._FAULT)[0]
            if flags & 0x01:
                self.drive(0, 0, 0)  # first, as clearing the fault switches the bridge back on
                chip.write(self._FAULT, self._CLEAR)
                causes = " and ".join(cause for bit, cause in self._FAULTS if flags & bit)
                raise PartError(f"the motor at {chip.address:#04x} reports {causes or 'a fault'}")

    def _control(self, power: float) -> int:
        if abs(power) < _TOO_SMALL:
            return self._COAST
        level = round(_above(self._wiring.min_volts, self._wiring.max_volts, power) / self._VOLTS_A_STEP)
        return level << 2 | (self._FORWARD if power > 0 else self._REVERSE)


class TwoWheels:
    """Any H-bridge that gpiozero can drive."""

    def __init__(self, wiring: HBridge, profile: Profile, board: Board) -> None:
        enables = wiring.enable or (None, None)
        self._wheels = [
            Motor(*pins, enable=enable, pin_factory=board.pins())
            for pins, enable in zip((wiring.left, wiring.right), enables, strict=True)
        ]
        self._min_duty = wiring.min_duty
        # Both wheels flat out would spin a small robot far faster than the profile's spin.
        self._turn_share = min(1, math.radians(profile.body.spin) * wiring.track / 2 / profile.body.speed)

    def drive(self, fwd: float, lat: float, rot: float) -> None:
        turn = rot * self._turn_share
        for wheel, power in zip(self._wheels, (fwd + turn, fwd - turn), strict=True):
            moving = abs(power) >= _TOO_SMALL * self._turn_share
            wheel.value = math.copysign(_above(self._min_duty, 1, power), power) if moving else 0

    def check(self) -> None:
        """An H-bridge has nothing to report."""
