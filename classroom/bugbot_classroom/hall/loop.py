"""Serves any number of desks from one thread, so that none can crowd out the rest."""

import sys
from time import monotonic
from typing import NoReturn

import zmq

from bugbot_classroom.hall.desk import Desk

_TEND_EVERY = 0.04
_MEMORY = 0.96  # what is left of a desk's load after each tending: it fades in about a second
_LIGHT = 0.02  # seconds of our time in that second; a script in real time takes a tenth of this


def serve(desks: list[Desk]) -> NoReturn:
    sys.setswitchinterval(0.001)  # the pages' thread must not hold the scripts up, nor they it
    by_socket = {desk.listener.socket: desk for desk in desks}
    load = dict.fromkeys(desks, 0.0)
    poller = zmq.Poller()
    for socket in by_socket:
        poller.register(socket, zmq.POLLIN)
    due = 0.0
    while True:
        waiting = [
            by_socket[socket] for socket, _ in poller.poll(1 + int(1000 * max(0.0, due - monotonic())))
        ]
        # Everyone who asks little is answered before the next turn of anyone who floods or runs flat out.
        for desk in sorted(waiting, key=load.__getitem__):
            was_heavy, began = load[desk] > _LIGHT, monotonic()
            desk.answer()
            load[desk] += monotonic() - began
            if was_heavy:
                break
        if monotonic() >= due:
            due = monotonic() + _TEND_EVERY
            for desk in desks:
                desk.tend()
                load[desk] *= _MEMORY
