"""The robot's daemon: serve until told to stop, and stop the motors on every way out."""

import signal
import sys
from collections.abc import Callable
from contextlib import closing

from bugbot_server.body import Body
from bugbot_server.listener import Listener
from bugbot_server.live import LiveStation

_ENDINGS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT") if hasattr(signal, name)
]


def serve(listener: Listener, body: Body, on_patrol: Callable[[], None] = lambda: None) -> None:
    """Returns after a signal to end. The listener's patience must be `live.TICK`."""
    signals: list[int] = []
    for ending in _ENDINGS:  # noted rather than raised, so that none can interrupt the stopping itself
        signal.signal(ending, lambda number, _: signals.append(number))
    sys.setswitchinterval(0.0005)  # a sensor's thread must not hold a reply up for the usual 5 ms
    with closing(LiveStation(body, on_patrol)) as station:
        while not signals:
            if not listener.answer(station.ask) or station.tick_is_due:
                station.tick()
