"""The BNO055, in the mode that ignores its magnetometer, which the motors would upset."""

import math
import struct
import time
from typing import NamedTuple

from bugbot.errors import PartError
from bugbot_server.hardware.board import Board, Registers
from bugbot_server.profile import Compass

_CHIP_ID, _PAGE, _GYRO, _UNITS, _MODE = 0x00, 0x07, 0x14, 0x3B, 0x3D
_ID, _CONFIG, _IMU = b"\xa0", 0x00, 0x08
_BLOCK = struct.Struct("<4xh3h8x2h")  # gyro z; heading, roll, pitch; linear acceleration x, y
_READS = 5
_BELIEVABLE_JUMP = 4.0
_FULL_SCALE = 40.0  # m/s²: the accelerometer's 4 g


class Attitude(NamedTuple):
    heading: float
    """Counts whole turns, and carries on from where it was if the chip restarts."""
    spin: float
    pitch: float
    roll: float
    shock: float
    """m/s², across the mat."""


class Bno055:
    def __init__(self, wiring: Compass, board: Board) -> None:
        self._chip = Registers(board.i2c(wiring.bus), wiring.address)
        self._heading = 0.0
        self._raw: float | None = None
        self._when = 0.0
        self._doubted = False

    def start(self) -> None:
        if self._read(_CHIP_ID, 1) != _ID:
            raise PartError(f"the chip at {self._chip.address:#04x} is not a BNO055")
        if self._raw is None or not self._is_measuring():
            self._chip.write(_PAGE, 0)
            self._chip.write(_MODE, _CONFIG)
            time.sleep(0.02)
            self._chip.write(_UNITS, 0)
            self._chip.write(_MODE, _IMU)
            time.sleep(0.03)
            self._raw = None

    def read(self) -> Attitude | None:
        block = self._read(_GYRO, _BLOCK.size)
        # After a brown-out every output is zero, which looks just like a steady heading of 0.
        if not self._is_measuring():
            self._raw = None
            raise PartError("it restarted, so its heading may now be off. Check its power")
        if block is None:
            return None
        gyro, heading, roll, pitch, ax, ay = _BLOCK.unpack(block)
        raw, spin, shock = heading / 16, -gyro / 16, math.hypot(ax, ay) / 100
        if not (
            0 <= raw <= 360
            and abs(spin) <= 2000
            and shock <= 2 * _FULL_SCALE
            and max(abs(roll), abs(pitch)) <= 180 * 16
        ):
            return None
        now = time.monotonic()
        turned = 0.0 if self._raw is None else math.remainder(raw - self._raw, 360)
        jumped = self._raw is not None and abs(turned - spin * (now - self._when)) > _BELIEVABLE_JUMP
        self._doubted = jumped and not self._doubted  # believed if the next reading says the same
        if self._doubted:
            return None
        self._heading, self._raw, self._when = self._heading + turned, raw, now
        return Attitude(self._heading, spin, pitch / 16, roll / 16, shock)

    def _is_measuring(self) -> bool:
        return self._chip.read(_MODE)[0] & 0x0F == _IMU

    def _read(self, register: int, count: int) -> bytes | None:
        """A Pi sometimes reads a byte's top bit as 1, so a 1 there counts only if two readings have it."""
        last = self._chip.read(register, count)
        for _ in range(_READS):
            again = self._chip.read(register, count)
            if all((a ^ b) & 0x7F == 0 for a, b in zip(last, again, strict=True)):
                return bytes(a & b for a, b in zip(last, again, strict=True))
            last = again
        return None  # it took a new sample between every two readings
