"""The process behind `bugbot.private.PrivateSimulator`."""

import os
import sys
import threading
from contextlib import suppress

from bugbot_server.core import Core
from bugbot_server.listener import Listener
from bugbot_server.recording_file import keep_as_the_last
from bugbot_server.station import Station
from bugbot_sim.scene import Scene


def _keep(core: Core) -> None:
    if keep_as_the_last(core.recording):
        with suppress(OSError):  # the script may have been killed
            os.write(sys.stdout.fileno(), b"kept\n")


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy's thread pool only slows the start
    listener = Listener()
    station = Station(Scene().prepare)
    station.on_end = _keep
    script_gone = threading.Event()

    def await_script() -> None:
        sys.stdin.read()  # the system closes the pipe however the script ends
        script_gone.set()
        listener.wake()

    import bugbot_sim.body  # noqa: F401  (a broken install shows before the script is told where to connect)

    print(listener.address, flush=True)
    threading.Thread(target=await_script, daemon=True).start()
    while not script_gone.is_set():
        if listener.answer(station.ask):
            listener.hover()
    station.close()
    listener.close()
