"""A robot profile: how one robot is wired and how it moves. `docs/hardware.md` describes the file."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, field, structs

from bugbot_server import settings
from bugbot_server.body import Build
from bugbot_server.settings import Settings

VERSION = 1
DEPTH_ADDRESS = 0x29
_BUS_PINS = {"I2C 1": (2, 3), "SPI 0": (9, 10, 11), "SPI 1": (19, 20, 21)}  # on a Raspberry Pi
_FOLDER = Path(__file__).with_name("profiles")

Bus = Annotated[int, Meta(ge=0, le=99)]
Pin = Annotated[int, Meta(ge=0, le=53)]
Address = Annotated[int, Meta(ge=0x03, le=0x77)]
Volts = Annotated[float, Meta(ge=0.48, le=5.06)]


class Movement(Settings, frozen=True, kw_only=True):
    speed: Annotated[float, Meta(ge=1, le=200)] = 20.0
    spin: Annotated[float, Meta(ge=10, le=1000)] = 120.0
    lag: Annotated[float, Meta(ge=0.01, le=1)] = 0.1
    diameter: Annotated[float, Meta(ge=2, le=50)] = 7.0
    veer: Annotated[float, Meta(ge=-90, le=90)] | None = None
    """Degrees a second, clockwise, at full speed. With it, the simulator takes the speeds as exact."""
    slides: bool = True


class Drv8830s(Settings, frozen=True, kw_only=True):
    bus: Bus = 1
    addresses: tuple[Address, Address, Address, Address] = (0x60, 0x61, 0x62, 0x64)
    reversed: tuple[bool, bool, bool, bool] = (False, False, False, False)
    min_volts: Volts = 0.48
    max_volts: Volts = 3.0

    def __post_init__(self) -> None:
        if self.min_volts >= self.max_volts:
            raise ValueError("min_volts must be under max_volts.")


class HBridge(Settings, frozen=True, kw_only=True):
    left: tuple[Pin, Pin]
    right: tuple[Pin, Pin]
    """The pins for forward and for backward."""
    enable: tuple[Pin, Pin] | None = None
    min_duty: Annotated[float, Meta(ge=0, le=0.9)] = 0.2
    track: Annotated[float, Meta(ge=2, le=50)] = 7.0
    """cm between the wheels."""


class Depth(Settings, frozen=True, kw_only=True):
    bus: Bus = 1
    transpose: bool = False
    flip_rows: bool = False
    flip_columns: bool = True


class Compass(Settings, frozen=True, kw_only=True):
    bus: Bus = 3
    address: Address = 0x28
    jolt: Annotated[float, Meta(ge=2, le=100)] = 6.0
    """A sideways shock of this many m/s² is a bump."""


class Odometry(Settings, frozen=True, kw_only=True):
    spi: tuple[Bus, Bus] = (1, 0)
    select_pin: Pin = 16
    turned: Literal[0, 90, 180, 270] = 0
    """Degrees clockwise from the robot's forward to the sensor's y."""
    mirrored: bool = False
    scale: Annotated[float, Meta(ge=0.5, le=2)] = 1.0
    srom: str | None = None


class Bumper(Settings, frozen=True, kw_only=True):
    pins: Annotated[list[Pin], Meta(min_length=1)]


class Led(Settings, frozen=True, kw_only=True):
    spi: tuple[Bus, Bus] = (0, 0)


class Servos(Settings, frozen=True, kw_only=True):
    pins: Annotated[list[Pin], Meta(min_length=1, max_length=2)]
    pulse_ms: tuple[Annotated[float, Meta(ge=0.3, le=1.4)], Annotated[float, Meta(ge=1.6, le=3)]] = (1.0, 2.0)


class Battery(Settings, frozen=True, kw_only=True):
    bus: Bus = 1
    address: Address = 0x48
    channel: Annotated[int, Meta(ge=0, le=3)] = 0
    divider: Annotated[float, Meta(ge=1, le=20)] = 2.0
    cutoff: Annotated[float, Meta(gt=0)] = 3.2
    full: float = 4.2

    def __post_init__(self) -> None:
        if self.cutoff >= self.full:
            raise ValueError("cutoff must be under full.")


class Profile(Settings, frozen=True, kw_only=True):
    version: Annotated[int, Meta(ge=1)] = VERSION
    name: str = ""
    body: Movement = field(default_factory=Movement)
    drv8830: Drv8830s | None = None
    h_bridge: HBridge | None = None
    depth: Depth | None = None
    compass: Compass | None = None
    odometry: Odometry | None = None
    bumper: Bumper | None = None
    led: Led | None = None
    servos: Servos | None = None
    battery: Battery | None = None

    def __post_init__(self) -> None:
        if self.drv8830 and self.h_bridge:
            raise ValueError("a robot has one kind of motors: keep [drv8830] or [h_bridge].")
        if twice := [place for place, uses in Counter(self._places()).items() if uses > 1]:
            raise ValueError(f"{twice[0]} is used for two things.")

    def _places(self) -> Iterator[str]:
        """Every pin, SPI bus and I2C address that a part needs to itself."""
        chips = [(part.bus, part.address) for part in (self.compass, self.battery) if part]
        chips += [(self.depth.bus, DEPTH_ADDRESS)] if self.depth else []
        chips += [(self.drv8830.bus, address) for address in self.drv8830.addresses] if self.drv8830 else []
        yield from (f"address {address:#04x} on I2C bus {bus}" for bus, address in chips)
        spi_buses = [f"SPI {part.spi[0]}" for part in (self.odometry, self.led) if part]
        yield from spi_buses
        pins = [
            pin for bus in (*spi_buses, *{f"I2C {bus}" for bus, _ in chips}) for pin in _BUS_PINS.get(bus, ())
        ]
        pins += [pin for part in (self.servos, self.bumper) if part for pin in part.pins]
        pins += [self.odometry.select_pin] if self.odometry else []
        if bridge := self.h_bridge:
            pins += [*bridge.left, *bridge.right, *(bridge.enable or ())]
        yield from (f"pin {pin}" for pin in pins)

    @property
    def build(self) -> Build:
        body = self.body
        slides = body.slides and not self.h_bridge
        return Build(speed=body.speed, spin=body.spin, lag=body.lag, diameter=body.diameter, slides=slides)


def find(name: str) -> Profile:
    """One of the profiles that ship with bugbot, or a file."""
    path = settings.locate(name, _FOLDER, "profile")
    profile = settings.read(path, Profile, VERSION)
    if profile.odometry and profile.odometry.srom:
        beside = structs.replace(profile.odometry, srom=str(path.absolute().parent / profile.odometry.srom))
        profile = structs.replace(profile, odometry=beside)
    return structs.replace(profile, name=profile.name or path.stem)


def as_toml(profile: Profile) -> bytes:
    def without_gaps(section: dict[str, Any]) -> dict[str, Any]:
        kept = {key: value for key, value in section.items() if value is not None}  # TOML has no null
        return {key: without_gaps(value) if isinstance(value, dict) else value for key, value in kept.items()}

    return msgspec.toml.encode(without_gaps(msgspec.to_builtins(profile)))
