"""Where bugbot keeps a user's own files."""

import os
from pathlib import Path


def home() -> Path:
    return Path(os.environ.get("BUGBOT_HOME") or Path.home() / ".bugbot")


def running_simulator() -> Path:
    """Holds the address and identity of the user's `bugbot sim` while it runs."""
    return home() / "simulator.txt"


def last_run() -> Path:
    return home() / "last-run.json.gz"


def pairings() -> Path:
    return home() / "pairings.json"


def write_private(path: Path, data: bytes) -> None:
    """Replace a file in one step, with one that only this user can read."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(data)
    draft.replace(path)
