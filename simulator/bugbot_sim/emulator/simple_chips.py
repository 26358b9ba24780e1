"""The DRV8830, ADS1115 and WS2812."""

import errno
from collections.abc import Callable
from typing import Protocol


class I2CChip(Protocol):
    def write(self, data: bytes) -> None: ...

    def read(self, count: int) -> bytes: ...


def no_answer() -> OSError:
    return OSError(errno.EIO, "Remote I/O error")


class Drv8830:
    """TI SLVSAB2G, tables 1, 4, 7 and 8."""

    OCP, UVLO, OTS = 0x02, 0x04, 0x08

    def __init__(self, on_change: Callable[[], None]) -> None:
        self.control = self.fault = 0
        self._pointer = 0
        self._on_change = on_change

    @property
    def volts(self) -> float:
        """From OUT1 to OUT2."""
        vset, in2, in1 = self.control >> 2, self.control >> 1 & 1, self.control & 1
        if in1 == in2 or vset < 0x06 or self.fault & (self.OCP | self.UVLO | self.OTS):
            return 0.0
        return (0.48 + (vset - 0x06) * (5.06 - 0.48) / (0x3F - 0x06)) * (1 if in1 else -1)

    def trip(self, cause: int) -> None:
        self.fault |= cause | 0x01
        self._on_change()

    def write(self, data: bytes) -> None:
        self._pointer = data[0]
        if len(data) > 1:
            if self._pointer == 0:
                self.control = data[1]
            elif data[1] & 0x80:
                self.fault = 0
            self._on_change()

    def read(self, count: int) -> bytes:
        return bytes([self.fault if self._pointer else self.control] * count)


class Ads1115:
    _RANGES = (6.144, 4.096, 2.048, 1.024, 0.512, 0.256, 0.256, 0.256)
    _RATES = (8, 16, 32, 64, 128, 250, 475, 860)

    def __init__(self, volts_at: Callable[[int], float], clock: Callable[[], float]) -> None:
        self._volts_at, self._clock = volts_at, clock
        self._pointer, self._config = 0, 0x8583
        self._result = self._coming = 0
        self._ready_at = 0.0

    def write(self, data: bytes) -> None:
        self._pointer = data[0]
        if self._pointer == 1 and len(data) == 3:
            self._config = config = int.from_bytes(data[1:], "big")
            if config & 0x8000:
                source = config >> 12 & 7
                volts = self._volts_at(source - 4) if source >= 4 else 0.0
                self._coming = min(32767, round(volts / self._RANGES[config >> 9 & 7] * 32768))
                self._ready_at = self._clock() + 1 / self._RATES[config >> 5 & 7]

    def read(self, count: int) -> bytes:
        if self._clock() >= self._ready_at:
            self._result = self._coming
        return (self._config if self._pointer else self._result).to_bytes(2, "big")[:count]


class Ws2812:
    """Listens to MOSI. A pulse of over 0.55 microseconds is a 1, and the order is green, red, blue."""

    def __init__(self) -> None:
        self.colour = (0, 0, 0)

    def transfer(self, data: bytes, hertz: int, mode: int) -> bytes:
        line = "".join(f"{byte:08b}" for byte in data)
        pulses = [len(pulse) / hertz for pulse in line.split("0") if pulse]
        latched = (len(line) - len(line.rstrip("0"))) / hertz >= 280e-6
        if latched and len(pulses) >= 24 and all(0.2e-6 < pulse < 1e-6 for pulse in pulses):
            bits = "".join("1" if pulse > 0.55e-6 else "0" for pulse in pulses)
            green, red, blue = (int(bits[start : start + 8], 2) for start in (0, 8, 16))
            self.colour = red, green, blue
        return bytes(len(data))
