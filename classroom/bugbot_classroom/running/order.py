"""What the host and the script's process agree on."""

import os
import stat
from pathlib import Path
from typing import NamedTuple

STARTED = b"started\n"
"""The report's first line. Without it, a failure is ours and not the script's."""

MAX_MEMORY = 1_000_000_000
MAX_FILE_BYTES = 50_000_000


class Order(NamedTuple):
    script: str
    address: str
    seed: int | None
    """None leaves chance and the computer's clock alone, as for a real robot."""
    report: str
    output: str | None = None
    """A file to print to. The script then runs in its own folder, with no keyboard."""


def empty(folder: Path) -> bool:
    """Remove all that a script left, however deep or locked. False if something would not go."""
    try:
        pending, moved = list(folder.iterdir()), 0
        while pending:
            path = pending.pop()
            if not stat.S_ISDIR(path.lstat().st_mode):
                path.unlink()
                continue
            path.chmod(0o700)
            for entry in list(os.scandir(path)):  # moved up, so that no path ever grows too long to name
                moved += 1
                if entry.is_dir(follow_symlinks=False):
                    Path(entry).chmod(0o700)
                pending.append(Path(entry).rename(folder / f"{os.urandom(8).hex()}-{moved}"))
            path.rmdir()
    except OSError:
        return False
    return True
