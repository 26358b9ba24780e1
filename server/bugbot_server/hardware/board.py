"""The board's buses and pins: the seam between the drivers and either real chips or emulated ones."""

from typing import Any, Protocol

from smbus2 import SMBus, i2c_msg

_TRIES = 3


class I2CBus(Protocol):
    def i2c_rdwr(self, *messages: i2c_msg) -> None: ...


class SpiDevice(Protocol):
    def xfer2(self, data: list[int], /) -> list[int]: ...


class Board(Protocol):
    """It holds nothing open, so that it can be pickled for the guardian."""

    def i2c(self, bus: int) -> I2CBus: ...

    def spi(self, place: tuple[int, int], hertz: int, mode: int) -> SpiDevice: ...

    def pins(self) -> Any:
        """A gpiozero pin factory, or None for gpiozero's own choice."""


class LinuxBoard:
    def i2c(self, bus: int) -> I2CBus:
        return SMBus(bus)

    def spi(self, place: tuple[int, int], hertz: int, mode: int) -> SpiDevice:
        import spidev

        device = spidev.SpiDev()
        device.open(*place)
        device.max_speed_hz, device.mode = hertz, mode
        opened: SpiDevice = device
        return opened

    def pins(self) -> None:
        return None


class RetryingBus:
    """Wires near motors drop a transfer now and then."""

    def __init__(self, bus: I2CBus) -> None:
        self._bus = bus

    def i2c_rdwr(self, *messages: i2c_msg) -> None:
        for tries_left in reversed(range(_TRIES)):
            try:
                self._bus.i2c_rdwr(*messages)
                return
            except OSError as error:
                if not tries_left:
                    raise OSError(error.errno, f"no answer at I2C address {messages[0].addr:#04x}") from None


class Registers:
    """One I2C chip with 8-bit register addresses."""

    def __init__(self, bus: I2CBus, address: int) -> None:
        self.address = address
        self._bus = RetryingBus(bus)

    def read(self, register: int, count: int = 1) -> bytes:
        answer = i2c_msg.read(self.address, count)
        self._bus.i2c_rdwr(i2c_msg.write(self.address, [register]), answer)
        return bytes(answer)

    def write(self, register: int, *values: int) -> None:
        self._bus.i2c_rdwr(i2c_msg.write(self.address, [register, *values]))
