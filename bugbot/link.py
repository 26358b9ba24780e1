"""The way to a robot: one request out, one reply back, within a deadline."""

import time
from typing import Protocol

import zmq

from bugbot import protocol
from bugbot.errors import BadValueError, NoAnswerError
from bugbot.hover import Hover
from bugbot.protocol import Message

DEADLINE = 2.5
_SLICE_MS = 100  # Windows notices Ctrl-C only between waits


class Link(Protocol):
    """Anything that carries requests to a server core."""

    def ask(self, request: Message) -> Message: ...

    def close(self) -> None: ...


class SocketLink:
    """A link over ZeroMQ to a server on this computer."""

    def __init__(self, address: str, name: str, *, deadline: float = DEADLINE, quick: bool = False) -> None:
        """`quick` says that most replies come at once, and so are worth staying awake for."""
        self.address = address
        self._name = name
        self._deadline = deadline
        self._hover = Hover() if quick else None
        self._socket: zmq.Socket[bytes] | None = None

    def ask(self, request: Message) -> Message:
        data = protocol.pack(request)
        if len(data) > protocol.MAX_BYTES:  # the server would drop it without a word
            raise BadValueError("That is too much to send to the robot at once. Show smaller tables.")
        socket = self._socket or self._open()
        socket.send(data)
        if self._hover:
            self._hover.over(socket)
        give_up = time.monotonic() + self._deadline
        while True:
            try:
                return protocol.unpack(socket.recv())
            except zmq.Again:
                if time.monotonic() >= give_up or not self._may_answer():
                    break
        self._drop_socket()  # with the request still in it, so that it cannot be delivered later
        raise NoAnswerError(self._silence())

    def close(self) -> None:
        self._drop_socket()

    def _configure(self, socket: "zmq.Socket[bytes]") -> None:
        """Called before the socket connects."""

    def _may_answer(self) -> bool:
        return True

    def _silence(self) -> str:
        return f"{self._name} did not answer. Check that it is still running."

    def _open(self) -> "zmq.Socket[bytes]":
        socket: zmq.Socket[bytes] = zmq.Context.instance().socket(zmq.REQ)
        socket.linger = 0
        socket.rcvtimeo = _SLICE_MS
        # After Ctrl-C, a stop must get out although the last reply was never read.
        socket.req_relaxed = socket.req_correlate = 1
        self._configure(socket)
        try:
            socket.connect(self.address)
        except zmq.ZMQError:
            socket.close()
            raise NoAnswerError(f"{self.address} is not an address. Write it like frog.local:5580.") from None
        self._socket = socket
        return socket

    def _drop_socket(self) -> None:
        if self._socket is not None:
            self._socket.close()
            self._socket = None
