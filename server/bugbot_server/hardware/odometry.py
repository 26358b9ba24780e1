"""The PMW3360, the sensor of a computer mouse, looking at the mat."""

import struct
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from gpiozero import OutputDevice

from bugbot.errors import PartError
from bugbot.geometry import turned
from bugbot_server.hardware.board import Board
from bugbot_server.profile import Odometry

_PRODUCT, _CONFIG_1, _CONFIG_2, _SROM_ENABLE, _SROM_ID = 0x00, 0x0F, 0x10, 0x13, 0x2A
_RESET, _INVERSE_PRODUCT, _BURST, _SROM_BURST = 0x3A, 0x3F, 0x50, 0x62
_WRITE, _LIFTED = 0x80, 0x08
_CPI = 2500  # a reading then holds 33 cm before it overflows
_PAUSE = 0.00018  # the longest that the datasheet asks for between two transfers
_CHECK_EVERY = 20


class Travel(NamedTuple):
    """cm since the last reading."""

    right: float
    forward: float


class Pmw3360:
    def __init__(self, wiring: Odometry, board: Board) -> None:
        self._wiring = wiring
        self._spi = board.spi(wiring.spi, 2_000_000, 3)
        # The chip wants a pause mid-transfer with select held, so select is an ordinary pin.
        self._select = OutputDevice(wiring.select_pin, active_high=False, pin_factory=board.pins())
        self._readings = 0

    def start(self) -> None:
        with self._selected():
            pass  # resets its serial port
        self._write(_RESET, 0x5A)
        time.sleep(0.05)
        for register in range(0x02, 0x07):
            self._read(register)
        if self._wiring.srom:
            self._upload(Path(self._wiring.srom).read_bytes())
        self._write(_CONFIG_2, 0)  # never doze
        self._write(_CONFIG_1, _CPI // 100 - 1)
        self._check()

    def read(self) -> Travel:
        # SPI has no acknowledgement: a chip that has come loose reads as one that stands still.
        self._readings += 1
        motion, _, dx, dy, quality = struct.unpack("<BBhhB", self._read(_BURST, 7))
        if quality in (0, 255) or self._readings % _CHECK_EVERY == 0:
            self._check()
        if motion & _LIFTED:
            raise PartError("it cannot see the mat. Put the robot down, with the lens 2.4 mm above the mat")
        cm = 2.54 / _CPI * self._wiring.scale
        x, y = (-dx if self._wiring.mirrored else dx) * cm, dy * cm
        return Travel(*turned(x, y, self._wiring.turned))

    def _check(self) -> None:
        if self._read(_PRODUCT) + self._read(_INVERSE_PRODUCT) != b"\x42\xbd":
            raise PartError("no PMW3360 answers on its SPI wires")
        if self._read(_CONFIG_1)[0] != _CPI // 100 - 1:
            raise PartError("it restarted. Check its power")
        self._write(_BURST, 0)  # needed again after any ordinary read

    def _upload(self, srom: bytes) -> None:
        self._write(_CONFIG_2, 0)
        self._write(_SROM_ENABLE, 0x1D)
        time.sleep(0.01)
        self._write(_SROM_ENABLE, 0x18)
        with self._selected():
            for byte in (_SROM_BURST | _WRITE, *srom):
                self._spi.xfer2([byte])
                time.sleep(0.000015)
        if self._read(_SROM_ID) == b"\0":
            raise PartError(f"it did not accept {self._wiring.srom}")

    def _read(self, register: int, count: int = 1) -> bytes:
        with self._selected():
            self._spi.xfer2([register])
            time.sleep(_PAUSE)
            return bytes(self._spi.xfer2([0] * count))

    def _write(self, register: int, value: int) -> None:
        with self._selected():
            self._spi.xfer2([register | _WRITE, value])
            time.sleep(_PAUSE)

    @contextmanager
    def _selected(self) -> Iterator[None]:
        self._select.on()
        try:
            yield
        finally:
            self._select.off()
            time.sleep(_PAUSE)
