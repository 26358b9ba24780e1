"""A board whose buses and pins lead to a `Bench` in another process, where chips outlive a killed daemon."""

import ctypes
import os
import threading
from dataclasses import dataclass
from typing import Any

from gpiozero.pins.mock import MockFactory, MockPWMPin
from smbus2 import i2c_msg

from bugbot import protocol
from bugbot.link import SocketLink

_READ = 0x0001  # I2C_M_RD
_this_thread = threading.local()


def _ask(address: str, *operation: Any) -> Any:
    links = vars(_this_thread)
    if address not in links:
        links[address] = SocketLink(address, "The emulated board")
    reply = links[address].ask({"v": protocol.VERSION, "wire": operation})
    if "errno" in reply:
        raise OSError(reply["errno"], os.strerror(reply["errno"]))
    return reply["answer"]


@dataclass
class _I2C:
    address: str
    bus: int

    def i2c_rdwr(self, *messages: i2c_msg) -> None:
        wanted = [each.len if each.flags & _READ else bytes(each) for each in messages]
        for message, answer in zip(
            messages, _ask(self.address, "i2c", self.bus, messages[0].addr, wanted), strict=True
        ):
            if answer is not None:
                ctypes.memmove(message.buf, answer, min(len(answer), message.len))


@dataclass
class _Spi:
    address: str
    place: tuple[int, int]
    hertz: int
    mode: int

    def xfer2(self, data: list[int], /) -> list[int]:
        return list(_ask(self.address, "spi", *self.place, self.hertz, self.mode, bytes(data)))


class _Pin(MockPWMPin):  # type: ignore[misc]
    def _set_state(self, value: float) -> None:
        super()._set_state(value)
        self.clear_states()  # the mock would keep them all
        _ask(self.factory.bench, "set", int(self.info.name.removeprefix("GPIO")), float(value))

    def _get_state(self) -> Any:
        if self.function == "input":
            return _ask(self.factory.bench, "get", int(self.info.name.removeprefix("GPIO")))
        return super()._get_state()


@dataclass
class EmulatedBoard:
    address: str

    def i2c(self, bus: int) -> _I2C:
        return _I2C(self.address, bus)

    def spi(self, place: tuple[int, int], hertz: int, mode: int) -> _Spi:
        return _Spi(self.address, place, hertz, mode)

    def pins(self) -> Any:
        factory = MockFactory(pin_class=_Pin)
        factory.bench = self.address
        return factory
