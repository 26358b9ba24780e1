"""The BNO055: Bosch BST-BNO055-DS000-12, sections 3.3, 3.6 and 4.2."""

import random
import struct

from bugbot_sim.emulator.rig import Rig
from bugbot_sim.emulator.simple_chips import no_answer

_OPR_MODE, _SYS_TRIGGER, _UNIT_SEL = 0x3D, 0x3F, 0x3B
_FUSION_MODES = range(0x08, 0x0D)
_SAMPLE = 0.01
_SHAKE = 0.3  # m/s², while the motors run


class Bno055:
    def __init__(self, rig: Rig) -> None:
        self.glitches = 0.0
        """The share of bytes whose top bit is misread as 1, as on a Raspberry Pi."""
        self._rig = rig
        self._dice = random.Random(0)
        self._velocity = (0.0, 0.0)
        self._sampled_at = self._zero = 0.0
        self._pointer = 0
        self.restart(0)
        rig.after_each_step.append(self._sample)

    def restart(self, seconds: float = 0.65) -> None:
        """As after a brown-out: silent for a while, and then in CONFIG mode with every output zero."""
        self._registers = bytearray(0x80)
        self._registers[0x00], self._registers[_UNIT_SEL] = 0xA0, 0x80
        self._awake_at = self._fusing_at = self._rig.now + seconds

    def write(self, data: bytes) -> None:
        self._check_awake()
        self._pointer = data[0]
        for register, value in enumerate(data[1:], data[0]):
            if register == _SYS_TRIGGER and value & 0x20:
                self.restart()
            elif register == _OPR_MODE:
                self._registers[0x08:0x34] = bytes(0x2C)
                self._registers[register] = value
                self._zero, self._fusing_at = self._rig.body.sensed.heading, self._rig.now + 0.007
            elif not self._registers[_OPR_MODE]:  # the rest can be set only in CONFIG mode
                self._registers[register] = value

    def read(self, count: int) -> bytes:
        self._check_awake()
        data = self._registers[self._pointer : self._pointer + count]
        return bytes(byte | 0x80 if self._dice.random() < self.glitches else byte for byte in data)

    def _check_awake(self) -> None:
        if self._rig.now < self._awake_at:
            raise no_answer()

    def _sample(self) -> None:
        rig = self._rig
        seconds = rig.now - self._sampled_at
        if seconds < _SAMPLE - 1e-9:
            return
        motion, before = rig.body.sensed, self._velocity
        self._sampled_at, self._velocity = rig.now, (motion.right, motion.forward)
        if self._registers[_OPR_MODE] not in _FUSION_MODES or rig.now < self._fusing_at:
            return
        # cm/s² and the chip's hundredths of a m/s² are the same thing.
        pushes = [
            round((now - then) / seconds + self._dice.gauss(0, 100 * _SHAKE * rig.powered + 2))
            for now, then in zip(self._velocity, before, strict=True)
        ]
        struct.pack_into("<3h", self._registers, 0x14, 0, 0, round(-motion.spin * 16))  # z is up
        struct.pack_into("<3h", self._registers, 0x1A, round((motion.heading - self._zero) * 16) % 5760, 0, 0)
        struct.pack_into("<3h", self._registers, 0x28, *(max(-3924, min(3924, push)) for push in pushes), 0)
