"""Folders and zips as one kind of tree, read only when asked. Nothing is ever unpacked onto the disk."""

import io
import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

MAX_BYTES = 50_000_000
"""For one student, unpacked."""
MAX_ZIP_ENTRIES = 200_000
OUR_FOLDER = ".bugbot"
"""Marks a folder of results."""

_LITTER = re.compile(
    r"\..*|__MACOSX|__pycache__|venv|site-packages|node_modules|Thumbs\.db|desktop\.ini|~\$.*|.*~|.*\.pyc",
    re.I | re.S,
)


class UnusableError(Exception):
    """A student's work cannot be read. The message is for their row."""


class File(NamedTuple):
    size: int
    read: Callable[[], bytes]


class Folder(NamedTuple):
    entries: "Callable[[], dict[str, File | Folder]]"


Node = File | Folder


def is_zip(name: str, node: Node) -> bool:
    return isinstance(node, File) and name.lower().endswith(".zip")


def readable(name: str) -> str:
    """One spelling for accents, and no bytes that are not text."""
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())


def on_disk(path: Path) -> Node:
    if path.is_dir():
        return Folder(partial(_listing, path))
    return File(path.stat().st_size if path.is_file() else 0, partial(_read_file, path))


def inside(name: str, node: Node) -> dict[str, Node]:
    """What a folder or zip holds; nothing if it is neither, or cannot be read."""
    with suppress(UnusableError):
        if isinstance(node, Folder):
            return node.entries()
        if is_zip(name, node):
            return opened(name, node).entries()
    return {}


def opened(name: str, file: File) -> Folder:
    """A zip inside something else."""
    return unzipped(name, io.BytesIO(file.read()))


def unzipped(name: str, source: Path | IO[bytes]) -> Folder:
    try:
        archive = zipfile.ZipFile(source)
    except (OSError, zipfile.BadZipFile, ValueError, NotImplementedError):
        raise UnusableError(f"{name} is not a zip file, or is damaged. Zip the work again.") from None
    if len(archive.filelist) > MAX_ZIP_ENTRIES:
        raise UnusableError(f"{name} holds over {MAX_ZIP_ENTRIES:,} files.")
    return _zip_folder(archive, [(_parts(member), member) for member in archive.filelist])


def _listing(folder: Path) -> dict[str, Node]:
    try:
        return {
            readable(entry.name): File(0, partial(_refuse_link, entry.name))
            if entry.is_symlink()
            else on_disk(Path(entry))
            for entry in sorted(os.scandir(folder), key=lambda entry: entry.name)
            if not _LITTER.fullmatch(entry.name) and not os.path.isdir(Path(entry, OUR_FOLDER))  # noqa: PTH112
        }
    except OSError as error:
        raise UnusableError(f"Cannot read the folder {folder.name}: {error.strerror}.") from None


def _refuse_link(name: str) -> bytes:
    raise UnusableError(
        f"{name} is a link to another file, which is never followed. Hand in the file itself."
    )


def _read_file(path: Path) -> bytes:
    try:
        _check_size(path.name, path.stat().st_size)
        if not path.is_file():
            raise UnusableError(f"{path.name} is not an ordinary file.")
        return path.read_bytes()
    except OSError as error:
        raise UnusableError(f"Cannot read {path.name}: {error.strerror}.") from None


def _check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise UnusableError(
            f"{name} is over {MAX_BYTES // 10**6} MB. Hand in only the program and its own files."
        )


def _parts(member: zipfile.ZipInfo) -> list[str]:
    name = member.filename
    if not member.flag_bits & 0x800:
        with suppress(UnicodeError):  # macOS writes UTF-8 names without saying so
            name = name.encode("cp437").decode()
    return [readable(part).replace(":", "_") for part in re.split(r"[/\\]", name) if part.strip(".")]


def _zip_folder(archive: zipfile.ZipFile, members: list[tuple[list[str], zipfile.ZipInfo]]) -> Folder:
    def entries() -> dict[str, Node]:
        found: dict[str, Node] = {}
        below: dict[str, list[tuple[list[str], zipfile.ZipInfo]]] = {}
        for parts, member in members:
            if not parts or _LITTER.fullmatch(parts[0]):
                continue
            if len(parts) > 1 or member.is_dir():
                below.setdefault(parts[0], []).append((parts[1:], member))
            else:
                found[parts[0]] = File(member.file_size, partial(_read_member, archive, parts[0], member))
        return dict(
            sorted((found | {name: _zip_folder(archive, inside) for name, inside in below.items()}).items())
        )

    return Folder(entries)


def _read_member(archive: zipfile.ZipFile, name: str, member: zipfile.ZipInfo) -> bytes:
    _check_size(name, member.file_size)
    if member.flag_bits & 1:
        raise UnusableError(f"{name} is in a zip with a password. Zip it again without one.")
    if member.compress_type not in (
        zipfile.ZIP_STORED,
        zipfile.ZIP_DEFLATED,
    ):  # the rest unpack without limit
        raise UnusableError(f"{name} is zipped in an unusual way. Zip it again with the usual settings.")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except (OSError, EOFError, ValueError, NotImplementedError, zipfile.BadZipFile, zlib.error):
        raise UnusableError(f"{name} is damaged inside its zip. Zip the work again.") from None
