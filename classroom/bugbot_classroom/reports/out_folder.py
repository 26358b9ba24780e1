"""A folder in which we replace only what we wrote ourselves, and nobody has changed since."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

from bugbot.errors import BadFileError
from bugbot_classroom.intake.tree import OUR_FOLDER

_HEADING = "bugbot ledger 1\n"


class OutFolder:
    """Its ledger lists the checksum and name of every file written, and only ever grows."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._ledger = path / OUR_FOLDER / "ledger"
        self._ledger.parent.mkdir(parents=True, exist_ok=True)
        if not self._ledger.exists():
            self._ledger.write_text(_HEADING)
        self._written = set(self._ledger.read_text(encoding="utf-8", errors="replace").splitlines())

    def check(self, name: str) -> None:
        if (self.path / name).is_symlink() or ((self.path / name).exists() and not self.is_ours(name)):
            raise BadFileError(
                f"{self.path / name} was not written by bugbot, or has been edited since, "
                "so it is left alone. "
                "Rename it or choose another --out, and run this again. Finished marks are kept."
            )

    def is_ours(self, name: str) -> bool:
        return (self.path / name).is_file() and _entry(self.path / name, name) in self._written

    def write(self, name: str, pieces: Iterable[bytes]) -> None:
        self.check(name)
        draft = self._ledger.with_name(f"draft-{os.getpid()}")
        with draft.open("wb") as file:
            file.writelines(pieces)
        if (entry := _entry(draft, name)) not in self._written:
            # First, so that a kill never leaves a file of ours that looks like someone else's.
            with self._ledger.open("a", encoding="utf-8") as ledger:
                ledger.write(f"\n{entry}")
            self._written.add(entry)
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.replace(self.path / name)
        except PermissionError:
            raise BadFileError(
                f"Cannot replace {self.path / name}. If it is open in Excel, close it."
            ) from None

    def remove(self, name: str) -> None:
        if self.is_ours(name):
            (self.path / name).unlink()


def _entry(path: Path, name: str) -> str:
    checksum = hashlib.sha256()
    with path.open("rb") as file:
        while piece := file.read(1 << 20):
            checksum.update(piece)
    return f"{checksum.hexdigest()[:24]} {name}"
