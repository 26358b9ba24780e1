"""Runs a script on the robot itself."""

import time
from collections.abc import Callable
from contextlib import suppress

from bugbot.errors import PartError
from bugbot_server.stock import programs
from bugbot_server.stock.console import DONE, ERROR, RUNNING, Console

MAX_SCRIPT = 100_000
_START = 5.0
_QUIET = 0.2


def run(console: Console, script: bytes, show: Callable[[str], None]) -> str | None:
    """Returns the robot's traceback if the script failed. However this ends, the script is stopped."""
    try:
        # On its own, so that the script's line numbers are the student's.
        if trouble := _run(console, programs.preamble(), show):
            raise PartError(f"This robot's Python cannot run bugbot's preamble:\n{trouble}")
        return _run(console, script, show)
    except OSError:
        raise PartError(
            "The USB link was lost. The script may still be running: switch the robot off."
        ) from None
    finally:
        with suppress(OSError):
            console.stop()


def _run(console: Console, program: bytes, show: Callable[[str], None]) -> str | None:
    console.run(program)
    give_up = time.monotonic() + _START
    while not (console.line() or "").endswith(RUNNING):
        if time.monotonic() > give_up:
            raise PartError("The robot did not start the program. Switch it off and on, and try again.")
    while True:
        line = console.line()
        if line is None:
            continue
        printed, failed, trouble = line.removesuffix(DONE).partition(ERROR + " ")
        over = failed or line.endswith(DONE)
        if printed or not over:
            show(printed)
        if over:
            return "\n".join([trouble, *_until_quiet(console)]).rstrip() if failed else None


def _until_quiet(console: Console) -> list[str]:
    """Nothing marks the end of a traceback."""
    lines, heard = [], time.monotonic()
    while time.monotonic() - heard < _QUIET:
        if (line := console.line()) is not None:
            lines.append(line)
            heard = time.monotonic()
    return lines
