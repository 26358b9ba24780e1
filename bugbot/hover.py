"""Stays awake for a message that is about to come.

Waking a sleeping core takes longer than the simulator takes to answer.
"""

import math
import os
from time import monotonic

import zmq

_LONGEST = 0.0003
_CROWDED_OUT = 0.002
_REST = 0.5
_READABLE = int(zmq.POLLIN)


class Hover:
    def __init__(self) -> None:
        has_a_spare_core = hasattr(os, "sched_getaffinity") and len(os.sched_getaffinity(0)) > 1
        self._resting_until = 0.0 if has_a_spare_core else math.inf

    def over(self, socket: "zmq.Socket[bytes]") -> None:
        """Return when a message is waiting, or after a moment without one."""
        now = began = monotonic()
        if now < self._resting_until:
            return
        while now - began < _LONGEST and not socket.get(zmq.EVENTS) & _READABLE:  # type: ignore[operator]
            os.sched_yield()
            now = monotonic()
        if now - began > _CROWDED_OUT:  # on a busy computer, each yield gives away a whole turn
            self._resting_until = now + _REST
