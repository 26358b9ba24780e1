"""Which robot a script gets."""

import os
import reprlib
import socket
from typing import NamedTuple

from bugbot import places, protocol
from bugbot.errors import BadValueError
from bugbot.link import Link, SocketLink
from bugbot.values import did_you_mean

SIMULATOR = "sim"
PRIVATE = "a private simulator"


class Choice(NamedTuple):
    link: Link
    description: str = ""
    """How to name the robot to the user; empty if someone else does."""
    expect: str | None = None
    """The identity that the server must have."""


imposed: Link | None = None
"""Set by `bugbot run` and `bugbot grade`, which decide for the script."""


def choose(robot: str | None) -> Choice:
    if imposed:
        return Choice(imposed)
    return named_robot(wanted(robot)) or running_simulator() or private_simulator()


def announcement(description: str, about: protocol.Message) -> str:
    page = f". Watch at {about['page']}" if "page" in about else ""
    return f"bugbot: driving {description} ({about['name']}){page}"


def wanted(robot: str | None) -> str:
    """The name or address that the script, or failing that the user's settings, ask for."""
    return (robot or os.environ.get("BUGBOT_ROBOT") or _usual_robot() or SIMULATOR).strip()


def _usual_robot() -> str | None:
    if not places.pairings().exists():
        return None
    from bugbot.pairing import Pairings

    return Pairings.load().use


def named_robot(name: str) -> Choice | None:
    """The robot with this name or address; None if it means a simulator of the user's own."""
    if name.lower() == SIMULATOR:
        return None
    from bugbot.pairing import Code, Pairings  # hashlib and json are slow to import
    from bugbot.remote import RemoteLink

    if name == "localhost" or "." in name or ":" in name:
        address = full_address(name)
        return Choice(RemoteLink(address, f"The robot at {address}"), f"the robot at {address}")
    paired = Pairings.load().robots
    if name.lower() not in paired:
        raise BadValueError(
            f"There is no robot called {reprlib.repr(name)}.{did_you_mean(name, paired)} "
            f"You have: {', '.join([SIMULATOR, *paired])}. Add a robot with `bugbot pair`. "
            'To choose a mat, write connect(mat="empty").'
        )
    code = Code.parse(paired[name.lower()])
    return Choice(RemoteLink(code.address, f"The robot {name} at {code.host}", code.secret), name)


def full_address(address: str) -> str:
    host, _, port = address.removeprefix("tcp://").partition(":")
    if port and not (port.isdecimal() and 0 < int(port) < 65536):
        raise BadValueError(f"{reprlib.repr(address)} is not an address. Write it like frog.local:5580.")
    return f"tcp://{host}:{port or protocol.DEFAULT_PORT}"


def running_simulator() -> Choice | None:
    try:
        port, identity = places.running_simulator().read_text().split()
        # A simulator that was killed leaves its file behind.
        socket.create_connection(("127.0.0.1", int(port)), timeout=1).close()
    except (OSError, ValueError):
        return None
    return Choice(SocketLink(f"tcp://127.0.0.1:{port}", "Your `bugbot sim`"), "your `bugbot sim`", identity)


def private_simulator() -> Choice:
    from bugbot.private import PrivateSimulator  # subprocess is slow to import

    return Choice(PrivateSimulator(), PRIVATE)
