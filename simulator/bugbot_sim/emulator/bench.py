"""The emulated board: the chips that a profile lists, soldered to a simulated robot."""

import math
import random
from typing import Any

from bugbot import protocol
from bugbot.protocol import Message
from bugbot_server.profile import DEPTH_ADDRESS, Profile
from bugbot_sim.emulator.bno055 import Bno055
from bugbot_sim.emulator.pmw3360 import Pmw3360
from bugbot_sim.emulator.rig import Rig
from bugbot_sim.emulator.simple_chips import Ads1115, Drv8830, I2CChip, Ws2812, no_answer
from bugbot_sim.emulator.vl53l5cx import Vl53l5cx
from bugbot_sim.scene import Scene

_MOTOR_STARTS = 0.42  # volts


class Bench:
    """`ask` answers what `EmulatedBoard` sends. Its public attributes are for tests to read and to break."""

    def __init__(self, profile: Profile, scene: Scene) -> None:
        self.rig = rig = Rig(scene)
        self.volts = profile.battery.full - 0.2 if profile.battery else 0.0
        self.bus_errors = 0.0
        """The share of I2C transfers that fail."""
        self.pins: dict[int, float] = {}
        self.i2c: dict[tuple[int, int], I2CChip] = {}
        self.motors = [Drv8830(self._drive_motors) for _ in range(4)]
        self.compass, self.led = Bno055(rig), Ws2812()
        self._profile = profile
        self._dice = random.Random(0)
        self._spi: dict[tuple[int, int], Pmw3360 | Ws2812] = {}
        if motors := profile.drv8830:
            self.i2c.update(
                {(motors.bus, at): chip for at, chip in zip(motors.addresses, self.motors, strict=True)}
            )
        if profile.compass:
            self.i2c[profile.compass.bus, profile.compass.address] = self.compass
        if profile.depth:
            self.i2c[profile.depth.bus, DEPTH_ADDRESS] = self.depth = Vl53l5cx(rig, profile.depth)
        if gauge := profile.battery:
            self.i2c[gauge.bus, gauge.address] = Ads1115(
                lambda channel: self.volts / gauge.divider * (channel == gauge.channel), lambda: rig.now
            )
        if odometry := profile.odometry:
            self._spi[odometry.spi] = self.odometry = Pmw3360(rig, odometry.turned, odometry.mirrored)
        if profile.led:
            self._spi[profile.led.spi] = self.led

    def ask(self, request: Message) -> Message:
        self.rig.catch_up()
        try:
            return {"v": protocol.VERSION, "answer": self._carry_out(request.get("wire"))}
        except OSError as error:
            return {"v": protocol.VERSION, "errno": error.errno}

    def _carry_out(self, operation: Any) -> Any:
        match operation:
            case ["i2c", bus, address, list(messages)]:
                chip = self.i2c.get((bus, address))
                if chip is None or self._dice.random() < self.bus_errors:
                    raise no_answer()
                return [_transfer(chip, message) for message in messages]
            case ["spi", bus, device, hertz, mode, bytes(data)]:
                listener = self._spi.get((bus, device))
                return listener.transfer(data, hertz, mode) if listener else bytes(len(data))
            case ["set", pin, level]:
                self._set_pin(pin, level)
            case ["get", pin]:
                bumper = self._profile.bumper
                return not (bumper and pin in bumper.pins and self.rig.body.truth.touching)
        return None

    def _set_pin(self, pin: int, level: float) -> None:
        self.pins[pin] = level
        if self._profile.odometry and pin == self._profile.odometry.select_pin:
            self.odometry.select(level)
        if bridge := self._profile.h_bridge:
            enabled = [self.pins.get(pin, 0) for pin in bridge.enable] if bridge.enable else [1, 1]
            duties = [
                (self.pins.get(ahead, 0) - self.pins.get(back, 0)) * on
                for (ahead, back), on in zip((bridge.left, bridge.right), enabled, strict=True)
            ]
            left, right = (_effort(duty, bridge.min_duty, 1) for duty in duties)
            build = self.rig.body.build
            spin = math.degrees((left - right) * build.speed / bridge.track)
            self.rig.power((left + right) / 2, 0, spin / build.spin, powered=any(duties))

    def _drive_motors(self) -> None:
        wiring = self._profile.drv8830
        assert wiring
        volts = [
            -chip.volts if flip else chip.volts
            for chip, flip in zip(self.motors, wiring.reversed, strict=True)
        ]
        a, b, c, d = (_effort(each, _MOTOR_STARTS, wiring.max_volts) for each in volts)
        self.rig.power((a + b + c + d) / 4, (a - b - c + d) / 4, (a - b + c - d) / 4, powered=any(volts))


def _transfer(chip: I2CChip, message: int | bytes) -> bytes | None:
    """A message is a count of bytes to read, or the bytes to write."""
    if isinstance(message, int):
        return chip.read(message)
    chip.write(message)
    return None


def _effort(supply: float, starts: float, full: float) -> float:
    """A motor's speed from -100 to 100. Below `starts`, friction holds it."""
    return math.copysign(max(0.0, abs(supply) - starts) / (full - starts) * 100, supply)
