"""A second process that stops the motors if the daemon dies or freezes. A DRV8830 keeps its last command."""

import os
import pickle
import select
import signal
import subprocess
import sys
import time
from contextlib import suppress

from bugbot.errors import PartError
from bugbot.private import python_command
from bugbot_server.hardware.board import Board
from bugbot_server.hardware.motors import open_motors
from bugbot_server.profile import Profile

_SILENCE = 0.4
_KEEP_TRYING = 5.0
_READY = b"ready\n"


class Guardian:
    def __init__(self, profile: Profile, board: Board) -> None:
        self._process = subprocess.Popen(
            python_command(__name__),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,  # a signal for the daemon's terminal or group must not take it too
        )
        assert self._process.stdin and self._process.stdout
        self._lost = False
        self._pipe = self._process.stdin
        self._pipe.write(pickle.dumps((profile, board)))
        if self._process.stdout.readline() != _READY:
            raise PartError("The process that guards the motors could not start.")
        os.set_blocking(self._pipe.fileno(), False)

    def reassure(self) -> None:
        """Call this several times a second. A daemon that has lost its guardian ends."""
        try:
            self._pipe.write(b".")
        except BrokenPipeError:
            self._lost = True
            os.kill(os.getpid(), signal.SIGTERM)

    def dismiss(self) -> None:
        """It stops the motors once more, and ends."""
        self._pipe.close()
        if self._lost:
            raise PartError(
                "The process that guards the motors has gone, so the daemon stopped. Start it again."
            )


def stop_motors(profile: Profile, board: Board) -> None:
    open_motors(profile, board).drive(0, 0, 0)


def main() -> None:
    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.SIG_IGN)
    daemon = os.getppid()
    profile, board = pickle.load(sys.stdin.buffer)
    os.write(1, _READY)
    patience: float | None = None  # the motors cannot run before the first sign of life
    while True:
        if not select.select([0], [], [], patience)[0]:
            # Frozen. It would wake up believing that its motors run, and may hold their pins, so end it.
            os.kill(daemon, signal.SIGKILL)
            print("bugbot: the daemon froze, so it was ended and the motors were stopped.", file=sys.stderr)
            break
        if not os.read(0, 4096):
            break
        patience = _SILENCE
    give_up = time.monotonic() + _KEEP_TRYING
    while patience and time.monotonic() < give_up:
        with suppress(Exception):  # the pins may not be free yet, or the bus may be failing
            stop_motors(profile, board)
            return
        time.sleep(0.01)
