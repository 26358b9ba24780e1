"""A recording as a file. `docs/recording.md` describes the format."""

import gzip
import zlib
from array import array
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from bugbot import places
from bugbot.errors import BadFileError
from bugbot_server.recording import VERSION, Numbers, Recording

MAX_FILE_BYTES = 500_000_000


def file_bytes(recording: Recording, name: str) -> bytes:
    """The file's content: JSON, compressed if the name ends in .gz."""
    data = recording.to_json()
    return gzip.compress(data, compresslevel=1, mtime=0) if name.endswith(".gz") else data


def keep_as_the_last(recording: Recording) -> bool:
    """Save it for `bugbot watch`. False if the user's home cannot be written, which must not spoil a run."""
    try:
        places.write_private(places.last_run(), file_bytes(recording, places.last_run().name))
    except OSError:
        return False
    return True


def from_json(data: bytes, name: str = "The file") -> Recording:
    class Header(Struct):
        version: int
        poses: msgspec.Raw

    try:
        version = msgspec.json.decode(data, type=Header).version
        if version > VERSION:
            raise BadFileError(f"{name} was recorded by a newer bugbot (format {version}). Update bugbot.")
        return msgspec.json.decode(data, type=Recording, dec_hook=_decode_array)
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        raise BadFileError(
            f"{name} is not a bugbot recording, or it is damaged. To watch a script, use: "
            "bugbot run SCRIPT --watch"
        ) from None


def load(path: Path) -> Recording:
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise BadFileError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from None
    if len(data) > MAX_FILE_BYTES:
        raise BadFileError(f"{path} holds over {MAX_FILE_BYTES // 10**6} MB, more than any recording does.")
    return from_json(data, str(path))


def _decode_array(kind: type, numbers: Any) -> Numbers:
    try:
        return array("q", numbers)
    except OverflowError as error:
        raise ValueError(error) from None
