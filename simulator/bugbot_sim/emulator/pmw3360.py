"""The PMW3360: PixArt PMW3360DM-T2QU, version 1.50."""

import math
import struct
from time import monotonic

from bugbot_sim.emulator.rig import Rig

_MOTION_BURST, _SROM_LOAD_BURST, _CONFIG1 = 0x50, 0x62, 0x0F
_SROM_BYTES = 4094


class Pmw3360:
    def __init__(self, rig: Rig, turned: float, mirrored: bool) -> None:
        self.lifted = False
        self.connected = True
        self._rig, self._turned, self._x_sign = rig, turned, -1 if mirrored else 1
        self._place = (0.0, 0.0)
        self._selected = False
        self._address: int | None = None
        self._addressed_at = 0.0
        self._unsent = b""
        self._reset()
        rig.after_each_step.append(self._track)

    def select(self, level: float) -> None:
        if self._address == 0x80 | _SROM_LOAD_BURST and self._srom_bytes == _SROM_BYTES:
            self._registers[0x2A] = 0x04
        self._selected, self._address, self._unsent = not level, None, b""

    def transfer(self, data: bytes, hertz: int, mode: int) -> bytes:
        if not (self._selected and self.connected) or mode != 3 or hertz > 2_000_000:
            return bytes(len(data))
        now = monotonic()
        return bytes(self._clock(byte, now) for byte in data)

    def _clock(self, byte: int, now: float) -> int:
        if self._address is None:
            self._address, self._addressed_at = byte, now
            self._unsent = b"" if byte & 0x80 else self._fetch(byte)
            return 0
        if self._address & 0x80:
            self._store(self._address & 0x7F, byte)
            return 0
        if now - self._addressed_at < (35e-6 if self._address == _MOTION_BURST else 160e-6):
            return 0xFF  # not ready yet
        answer, self._unsent = self._unsent[:1], self._unsent[1:]
        return int.from_bytes(answer, "big")

    def _reset(self) -> None:
        self._registers = {0x00: 0x42, 0x3F: 0xBD, _CONFIG1: 0x31, 0x10: 0x20}
        self._bursting = False
        self._counts = [0.0, 0.0]
        self._srom_bytes = 0

    def _store(self, register: int, value: int) -> None:
        if register == 0x3A and value == 0x5A:
            self._reset()
        elif register == _SROM_LOAD_BURST:
            self._srom_bytes += self._registers.get(0x13) == 0x18
        elif register == _MOTION_BURST:
            self._bursting = True
        else:
            self._registers[register] = value

    def _fetch(self, register: int) -> bytes:
        if register != _MOTION_BURST:
            self._bursting = False
            return bytes([self._registers.get(register, 0)])
        if not self._bursting:
            return b""
        dx, dy = (max(-32768, min(32767, int(count))) for count in self._counts)
        self._counts = [count % math.copysign(1, count) for count in self._counts]
        motion = bool(dx or dy) << 7 | self.lifted << 3
        return struct.pack("<BBhhBBBB", motion, 0, dx, dy, 0 if self.lifted else 60, 50, 90, 20) + b"\x00\x80"

    def _track(self) -> None:
        motion = self._rig.body.sensed
        east, north = motion.x - self._place[0], motion.y - self._place[1]
        self._place = motion.x, motion.y
        if not self.lifted:
            facing = math.radians(motion.heading + self._turned)
            counts_a_cm = (self._registers[_CONFIG1] + 1) * 100 / 2.54
            self._counts[0] += (
                (east * math.cos(facing) - north * math.sin(facing)) * counts_a_cm * self._x_sign
            )
            self._counts[1] += (east * math.sin(facing) + north * math.cos(facing)) * counts_a_cm
