"""PyBullet, imported without its banner, and a pool of its physics clients."""

import importlib
import os
import sys
from typing import Any

from bugbot.errors import NotInstalledError
from bugbot.private import NO_SIMULATOR

_idle_clients: list[int] = []


def _import_quietly() -> Any:
    # The banner comes from C, so it is the file descriptor that has to move, not sys.stderr.
    sys.stderr.flush()
    stderr = os.dup(2)
    try:
        with open(os.devnull, "w") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), 2)
        return importlib.import_module("pybullet")
    except ImportError:
        raise NotInstalledError(NO_SIMULATOR) from None
    finally:
        os.dup2(stderr, 2)
        os.close(stderr)


pybullet = _import_quietly()


def take_client() -> int:
    """An empty world. Connecting takes ten times as long as building a mat, so clients are reused."""
    return _idle_clients.pop() if _idle_clients else int(pybullet.connect(pybullet.DIRECT))


def return_client(client: int) -> None:
    # Only a full reset frees shapes and clears every trace of the last run.
    pybullet.resetSimulation(physicsClientId=client)
    _idle_clients.append(client)
