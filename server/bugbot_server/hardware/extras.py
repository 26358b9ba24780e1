"""The small parts: battery gauge, bumper switches, LED and servos."""

import statistics
import struct
import time
from collections import deque

from gpiozero import AngularServo, InputDevice

from bugbot_server import profile
from bugbot_server.hardware.board import Board, Registers


class Ads1115:
    """Reads the battery's volts."""

    _RESULT, _CONFIG = 0x00, 0x01
    _ONE_READING = 0xC383  # input 0 against ground, 4.096 V at full scale, in 8 ms

    def __init__(self, wiring: profile.Battery, board: Board) -> None:
        self._chip = Registers(board.i2c(wiring.bus), wiring.address)
        self._wiring = wiring
        self._recent: deque[float] = deque(maxlen=5)

    def start(self) -> None:
        self._recent.clear()

    def read(self) -> float:
        self._chip.write(self._CONFIG, *struct.pack(">H", self._ONE_READING | self._wiring.channel << 12))
        time.sleep(0.01)
        [counts] = struct.unpack(">h", self._chip.read(self._RESULT, 2))
        self._recent.append(counts * 4.096 / 32768 * self._wiring.divider)
        return statistics.median(self._recent)  # the volts dip for a moment whenever the motors start


class Switches:
    def __init__(self, wiring: profile.Bumper, board: Board) -> None:
        self._switches = [InputDevice(pin, pull_up=True, pin_factory=board.pins()) for pin in wiring.pins]
        self._was_closed = False

    def start(self) -> None:
        self._was_closed = False

    def read(self) -> bool:
        """Closed twice running, since a motor's noise can make one false reading."""
        was_closed, self._was_closed = self._was_closed, any(switch.is_active for switch in self._switches)
        return was_closed and self._was_closed


class Ws2812:
    """At 6.4 MHz one SPI byte lasts one of the LED's bits, and the number of 1s in it sets the pulse."""

    _ZERO, _ONE = 0xC0, 0xF8
    _LATCH = [0] * 240  # 300 microseconds low

    def __init__(self, wiring: profile.Led, board: Board) -> None:
        self._spi = board.spi(wiring.spi, 6_400_000, 0)

    def show(self, red: int, green: int, blue: int) -> None:
        bits = f"{green:08b}{red:08b}{blue:08b}"
        self._spi.xfer2([0, *(self._ONE if bit == "1" else self._ZERO for bit in bits), *self._LATCH])


def open_servos(wiring: profile.Servos, board: Board) -> list[AngularServo]:
    shortest, longest = wiring.pulse_ms
    return [
        AngularServo(
            pin,
            initial_angle=None,  # limp until a script moves it
            min_angle=0,
            max_angle=180,
            min_pulse_width=shortest / 1000,
            max_pulse_width=longest / 1000,
            pin_factory=board.pins(),
        )
        for pin in wiring.pins
    ]
