"""The wire protocol, for both ends: what a message may hold, and how it is packed.

`docs/protocol.md` describes it for clients in other languages.
"""

import reprlib
import sys
import threading
from collections.abc import Callable
from typing import Any

import msgpack

from bugbot.errors import BugBotError, ProtocolError

VERSION = 1
DEFAULT_PORT = 5580

MAX_BYTES = 1 << 20
MAX_COMMANDS = 100
MAX_TEXT = 50_000
MAX_LABEL = 60
MAX_CELLS = 5_000
MAX_WAIT = 3_600.0
MAX_DISTANCE = 10_000.0
MAX_TURN = 36_000.0
MAX_SEED = 2**32 - 1

WATCHDOG = 0.5
"""Seconds of silence after which a real robot stops, and the most that a request may be delayed."""

_LARGEST = sys.float_info.max

Message = dict[str, Any]
Command = list[Any]
Check = Callable[[Any], bool]


def _between(low: float, high: float) -> Check:
    return lambda value: type(value) in (float, int) and low <= value <= high


def _whole(low: int, high: int) -> Check:
    return lambda value: type(value) is int and low <= value <= high


def _text(longest: int) -> Check:
    return lambda value: type(value) is str and len(value) <= longest


def _optional(check: Check) -> Check:
    return lambda value: value is None or check(value)


def _list_of(check: Check) -> Check:
    return lambda value: type(value) is list and len(value) <= MAX_CELLS and all(map(check, value))


def _cell(value: Any) -> bool:
    return value is None or (type(value) in (float, int) and -_LARGEST <= value <= _LARGEST)


_finite = _between(-_LARGEST, _LARGEST)
_label = _text(MAX_LABEL)
_byte = _whole(0, 255)

COMMANDS: dict[str, tuple[Check, ...]] = {
    "drive": (_finite, _finite, _finite),
    "wait": (_between(0, MAX_WAIT),),
    "turn": (_between(-MAX_TURN, MAX_TURN), _between(1, 100)),
    "travel": (_between(-1, 1), _between(-1, 1), _between(0, MAX_DISTANCE), _between(1, 100)),
    "zero_heading": (),
    "zero_position": (),
    "led": (_byte, _byte, _byte),
    "servo": (_whole(0, 1), _between(0, 180)),
    "chart": (_label, _finite),
    "table": (_label, _list_of(_label), _list_of(_label), _list_of(_cell)),
    "mark": (_label,),
    "print": (_text(MAX_TEXT),),
    "end": (_optional(_text(MAX_TEXT)),),
}
LAST_IN_A_REQUEST = frozenset({"wait", "turn", "travel", "end"})
SENSORS = frozenset({"grid", "bumped", "heading", "tilt", "position", "velocity", "battery", "start"})
HELLO: dict[str, Check] = {
    "robot": _optional(_text(300)),
    "mat": _optional(_label),
    "seed": _optional(_whole(0, MAX_SEED)),
    "expect": _optional(_label),
}


class _Packers(threading.local):
    def __init__(self) -> None:
        self.packer = msgpack.Packer(unicode_errors="replace")  # making one costs more than using it


_packers = _Packers()


def pack(message: Message) -> bytes:
    data: bytes = _packers.packer.pack(message)
    return data


def unpack(data: bytes) -> Message:
    try:
        message = msgpack.unpackb(data)
    except (ValueError, msgpack.UnpackException):
        message = None
    if type(message) is not dict:
        raise ProtocolError("The message is not a msgpack map, so the other end does not speak bugbot.")
    if message.get("v") != VERSION:
        raise ProtocolError(
            f"One end speaks bugbot protocol {VERSION} and the other {reprlib.repr(message.get('v'))}. "
            "Install the same version of bugbot on both."
        )
    return message


def error_reply(error: BugBotError) -> Message:
    return {"v": VERSION, "error": error.code, "message": str(error)}


def check_request(request: Message) -> None:
    """Refuse a request that is wrong anywhere, so that none of it is carried out."""
    commands, sensors = request.get("do", []), request.get("read", [])
    if type(commands) is not list or len(commands) > MAX_COMMANDS:
        raise ProtocolError(f"'do' must be a list of up to {MAX_COMMANDS} commands.")
    closed = False
    for command in commands:
        if closed:
            raise ProtocolError("Nothing may follow wait, turn, travel or end in the same request.")
        _check_command(command)
        closed = command[0] in LAST_IN_A_REQUEST
    if type(sensors) is not list or len(sensors) > len(SENSORS):
        raise ProtocolError("'read' must be a list of different sensors.")
    for sensor in sensors:
        if type(sensor) is not str or sensor not in SENSORS:
            raise ProtocolError(f"There is no sensor {reprlib.repr(sensor)}.")
    if "by" in request and not _finite(request["by"]):
        raise ProtocolError("'by' must be a time on the robot's clock.")
    if request.get("log") not in (None, "plain", "watched"):
        raise ProtocolError("'log' must be plain or watched.")
    if "hello" in request:
        hello = request["hello"]
        if type(hello) is not dict or not all(check(hello.get(key)) for key, check in HELLO.items()):
            raise ProtocolError(f"'hello' must be a map that may hold {', '.join(HELLO)}.")


def _check_command(command: Any) -> None:
    named = type(command) is list and command and type(command[0]) is str
    checks = COMMANDS.get(command[0]) if named else None
    if checks is None:
        raise ProtocolError(f"There is no command {reprlib.repr(command)}.")
    if len(command) != len(checks) + 1:
        raise ProtocolError(f"{command[0]} takes {len(checks)} values.")
    for place, check in enumerate(checks, 1):
        if not check(command[place]):
            raise ProtocolError(f"Value {place} of {command[0]} cannot be {reprlib.repr(command[place])}.")
    if command[0] == "table" and len(command[4]) != len(command[2]) * len(command[3]):
        raise ProtocolError("A table needs one cell for each row and column.")
    if command[0] == "travel" and abs(command[1] ** 2 + command[2] ** 2 - 1) > 0.01:
        raise ProtocolError("The direction of travel must have length 1.")
