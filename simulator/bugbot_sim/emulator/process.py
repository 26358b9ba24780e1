"""Runs a `Bench` in a process of its own, for `bugbot serve --emulate`."""

import os
import pickle
import subprocess
import sys
import threading
import time

from bugbot.errors import BugBotError
from bugbot.private import python_command, require_pybullet
from bugbot_server.listener import Listener
from bugbot_server.profile import Profile
from bugbot_sim.scene import Scene

_LINGER = 1.0  # for the guardian's last stop


class BenchProcess:
    """It ends a moment after this process does."""

    def __init__(self, profile: Profile, scene: Scene) -> None:
        require_pybullet()
        self._process = subprocess.Popen(
            python_command(__name__),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
        )
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(pickle.dumps((profile, scene)))
        self.address = self._process.stdout.readline().decode().strip()
        if not self.address:
            raise BugBotError("The emulated board could not start.")

    def close(self) -> None:
        assert self._process.stdin
        self._process.stdin.close()


def main() -> None:
    from bugbot_sim.emulator.bench import Bench

    def await_daemon() -> None:
        sys.stdin.buffer.read()
        time.sleep(_LINGER)
        os._exit(0)

    bench, listener = Bench(*pickle.load(sys.stdin.buffer)), Listener()
    threading.Thread(target=await_daemon, daemon=True).start()
    print(listener.address, flush=True)
    while True:
        listener.answer(bench.ask)
