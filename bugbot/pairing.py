"""Pairing codes, and the robots that this user has paired with."""

import hashlib
import json
import os
import re
from typing import Any, NamedTuple

import zmq
from zmq.utils import z85

from bugbot import places
from bugbot.errors import BadFileError, BadValueError, NotInstalledError

VERSION = 1
_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's: no I, L, O or U to misread
_LENGTH = 16  # 80 bits
_MISREAD = str.maketrans("OIL", "011", "- ")


class Keys(NamedTuple):
    public: bytes
    secret: bytes


class Code(NamedTuple):
    """Where a shared robot is, and the secret from which both ends work out their CURVE keys."""

    host: str
    port: int
    secret: str

    def __str__(self) -> str:
        return f"{self.host}:{self.port}/" + "-".join(re.findall("....", self.secret))

    @classmethod
    def parse(cls, text: str) -> "Code":
        parts = re.fullmatch(r"([A-Za-z0-9._-]+):([0-9]{1,5})/(.+)", text.strip())
        secret = parts[3].upper().translate(_MISREAD) if parts else ""
        if not parts or int(parts[2]) > 65535 or len(secret) != _LENGTH or not set(secret) <= set(_ALPHABET):
            raise BadValueError(
                "That is not a whole pairing code. One looks like frog:5580/7KQ2-M9XD-4TFA-W0HB."
            )
        return cls(parts[1], int(parts[2]), secret)

    @property
    def address(self) -> str:
        return f"tcp://{self.host}:{self.port}"


def new_secret() -> str:
    return "".join(_ALPHABET[byte % 32] for byte in os.urandom(_LENGTH))


def keys(secret: str, end: str) -> Keys:
    """The key pair of the "server" or "client" end."""
    if not zmq.has("curve"):
        raise NotInstalledError(
            "This ZeroMQ was built without the encryption that pairing needs. "
            "Run: python -m pip install --force-reinstall pyzmq"
        )
    private = z85.encode(hashlib.sha256(f"bugbot {end} {secret}".encode()).digest())
    return Keys(zmq.curve_public(private), private)


class Pairings(NamedTuple):
    robots: dict[str, str]
    """Each name's code."""
    use: str | None = None
    """What `bugbot use` chose."""
    shares: dict[str, str] = {}  # noqa: RUF012
    """The secrets of what this computer shares, so that a restart keeps its pairings."""

    @classmethod
    def load(cls) -> "Pairings":
        path = places.pairings()
        try:
            stored: dict[str, Any] = json.loads(path.read_bytes())
            if stored["version"] > VERSION:
                raise BadFileError(f"{path} was written by a newer bugbot. Update bugbot.")
            return cls(dict(stored["robots"]), stored["use"], dict(stored["shares"]))
        except FileNotFoundError:
            return cls({})
        except BadFileError:
            raise
        except (OSError, ValueError, KeyError, TypeError):
            raise BadFileError(f"{path} is damaged or unreadable. Move it away, and pair again.") from None

    def save(self) -> None:
        places.write_private(
            places.pairings(), json.dumps({"version": VERSION, **self._asdict()}, indent=2).encode()
        )
