"""The server's ZeroMQ socket: bytes in, bytes out, and no message that can bring it down."""

from collections.abc import Callable
from typing import Protocol

import zmq

from bugbot import protocol
from bugbot.errors import BugBotError, ProtocolError
from bugbot.hover import Hover
from bugbot.protocol import Message

LOOPBACK = "127.0.0.1"


class Share(Protocol):
    interface: str

    def guard(self, socket: "zmq.Socket[bytes]") -> None: ...


class Listener:
    def __init__(self, port: int = 0, *, patience: float = 0.1, share: Share | None = None) -> None:
        """Port 0 takes any free one. `answer` waits `patience` seconds for a request.

        Only a listener that is shared, and so encrypted, can be reached from another computer.
        """
        socket: zmq.Socket[bytes] = zmq.Context.instance().socket(zmq.REP)
        self.socket = socket
        socket.linger = 0
        socket.maxmsgsize = protocol.MAX_BYTES
        socket.rcvhwm = 8  # the send limit stays at 1,000: set this low, it drops honest replies
        socket.rcvtimeo = round(patience * 1000)
        if share:
            share.guard(socket)
        try:
            socket.bind(f"tcp://{share.interface if share else LOOPBACK}:{port or '*'}")
        except zmq.ZMQError as error:
            socket.close()
            raise BugBotError(
                f"Cannot listen on port {port}: {error.strerror}. Try another --port."
            ) from None
        self.port = int(socket.getsockopt_string(zmq.LAST_ENDPOINT).rpartition(":")[2])
        self.address = f"tcp://{LOOPBACK}:{self.port}"
        self._bell = f"inproc://bell-{self.port}-{id(self)}"
        socket.bind(self._bell)
        self._hover = Hover()

    def answer(self, ask: Callable[[Message], Message]) -> bool:
        """Answer one request with `ask`. False if none came."""
        socket = self.socket
        try:
            data = socket.recv()
        except zmq.Again:
            return False
        try:
            if socket.get(zmq.RCVMORE):
                while socket.get(zmq.RCVMORE):
                    socket.recv()
                raise ProtocolError("A request must be one frame.")
            reply = ask(protocol.unpack(data))
        except BugBotError as error:
            reply = protocol.error_reply(error)
        socket.send(protocol.pack(reply))
        return True

    def hover(self) -> None:
        """Stay awake for a moment, as a script running flat out is about to ask again."""
        self._hover.over(self.socket)

    def wake(self) -> None:
        """From any thread: make `answer` return now."""
        bell: zmq.Socket[bytes] = zmq.Context.instance().socket(zmq.REQ)
        with bell:
            bell.connect(self._bell)
            bell.send(b"")
            bell.linger = 100

    def close(self) -> None:
        self.socket.close()
