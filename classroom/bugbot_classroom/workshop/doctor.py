"""Checks the install and a robot, part by part, and says what to fix."""

import math
import platform
import statistics
from collections.abc import Callable, Iterator
from importlib import metadata
from typing import Literal, NamedTuple

import zmq

from bugbot import BugBotError, Robot, depth


class Finding(NamedTuple):
    part: str
    state: Literal["ok", "none", "FIX"]
    message: str


class _Wrong(BugBotError):
    pass


def examine_install(*, needs_simulator: bool) -> Iterator[Finding]:
    yield Finding("bugbot", "ok", f"{metadata.version('bugbot')} on Python {platform.python_version()}")
    if zmq.has("curve"):
        yield Finding("ZeroMQ", "ok", f"{zmq.zmq_version()}, with encryption")
    else:
        yield Finding(
            "ZeroMQ", "FIX", "no encryption, so no pairing. Run: pip install --force-reinstall pyzmq"
        )
    try:
        import bugbot_sim.bullet  # noqa: F401
    except ImportError as error:
        yield Finding("simulator", "FIX" if needs_simulator else "none", str(error))
    else:
        yield Finding("simulator", "ok", "PyBullet is installed")


def examine_robot(bot: Robot, *, drive: bool) -> Iterator[Finding]:
    missing = bot.session.about["missing"]
    checks: dict[str, Callable[[Robot], str]] = {
        "depth": _depth,
        "compass": _compass,
        "odometry": _odometry,
        "bump": _bump,
        "battery": _battery,
        "led": _led,
        "motors": _motors if drive else _motors_at_rest,
    }
    for part, check in checks.items():
        if part in missing:
            also = ", so position() is worked out from the speed in the profile" * (part == "odometry")
            yield Finding(part, "none", f"not fitted{also}")
            continue
        try:
            yield Finding(part, "ok", check(bot))
        except BugBotError as error:
            yield Finding(part, "FIX", str(error))


def _depth(bot: Robot) -> str:
    frames = []
    for _ in range(5):
        bot.wait(0.07)
        frames.append(bot.tof_grid())
    grid = [statistics.median(zone) for zone in zip(*frames, strict=True)]
    rows = [statistics.median(grid[start : start + 8]) for start in range(0, 64, 8)]
    columns = [statistics.median(grid[start::8]) for start in range(8)]
    nearest = min(grid[16:32])
    if 2 * rows[0] < rows[7]:
        raise _Wrong("row 0 sees the mat, so the grid is upside down. Change flip_rows in the profile.")
    if min(columns[0], columns[7]) <= 12 < rows[7]:
        raise _Wrong(
            "one side column sees the mat, so the grid is on its side. Change transpose in the profile."
        )
    if rows[3] <= depth.OPEN_FLOOR and rows[2] > 1.3 * rows[3]:
        raise _Wrong(
            f"row 3 sees the mat at {rows[3]:.0f} cm, and open floor must read over {depth.OPEN_FLOOR} cm "
            'or the robot never sees "far". Tilt the sensor up, or raise it to 3 cm.'
        )
    if rows[7] > 12:
        raise _Wrong(
            f"row 7 reads {rows[7]:.0f} cm, and should see the mat at about 7. Tilt the sensor down."
        )
    if nearest <= depth.OPEN_FLOOR:
        return f"something is {nearest:.0f} cm ahead. To check the tilt, try again facing 60 cm of open floor"
    return f"the level rows read {nearest:.0f} cm or more, and row 7 sees the mat at {rows[7]:.0f} cm"


def _compass(bot: Robot) -> str:
    before = bot.heading()
    bot.wait(0.5)
    heading, pitch, roll = bot.imu()
    if abs(drift := math.remainder(heading - before, 360)) > 1:
        raise _Wrong(
            f"it turned {drift:.0f} degrees by itself. Keep the robot still for 5 s after switching on."
        )
    if max(abs(pitch), abs(roll)) > 10:
        raise _Wrong(f"pitch is {pitch:.0f} and roll is {roll:.0f} degrees. Mount it flat, chip side up.")
    return "steady and level"


def _odometry(bot: Robot) -> str:
    if math.hypot(*bot.velocity()) > 0.5:
        raise _Wrong(
            "it sees movement with the motors off. Keep the robot still, on a mat that is not shiny."
        )
    return "still"


def _bump(bot: Robot) -> str:
    if bot.bumped():
        raise _Wrong("it feels a bump while standing still. Is a switch stuck, or the table shaking?")
    return "quiet"


def _battery(bot: Robot) -> str:
    if (percent := bot.battery()) < 20:
        raise _Wrong(f"{percent} %. Charge it.")
    return f"{percent} %"


def _led(bot: Robot) -> str:
    bot.led("green")
    bot.wait(0.5)
    bot.led("off")
    return "it should have flashed green"


def _motors_at_rest(bot: Robot) -> str:
    bot.forward(0.01)  # too little to move, but a robot with faulty motors refuses it
    bot.stop()
    return "they answer. To try their directions, clear 20 cm all round and add --drive"


def _motors(bot: Robot) -> str:
    trials = {"turn right": (0, 0, 1), "drive forward": (1, 0, 0)}
    if bot.session.about["slides"]:
        trials["slide right"] = (0, 1, 0)
    for name, (fwd, lat, rot) in trials.items():
        bot.reset_heading()
        bot.reset_position()
        _nudge(bot, 50 * fwd, 50 * lat, 50 * rot)
        (x, y), turned = bot.position(), math.remainder(bot.heading(), 360)
        _nudge(bot, -50 * fwd, -50 * lat, -50 * rot)
        along, astray = x * lat + y * fwd, abs(x * fwd + y * lat)
        if (
            (turned < 8 or math.hypot(x, y) > 2)
            if rot
            else (along < 1.5 or astray > along / 2 or abs(turned) > 10)
        ):
            suspects = "the motors' order and directions" + (
                "" if rot or abs(turned) > 10 else ", then [odometry]"
            )
            raise _Wrong(
                f"told to {name}, it went {x:.0f} cm right and {y:.0f} cm forward, "
                f"and turned {turned:.0f} degrees. "
                f"In the profile, check {suspects}."
            )
    return "each direction is right"


def _nudge(bot: Robot, fwd: float, lat: float, rot: float) -> None:
    bot.drive(fwd, lat, rot)
    bot.wait(0.5)
    bot.stop()
    bot.wait(0.3)
