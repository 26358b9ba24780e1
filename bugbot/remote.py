"""The link to a robot that the user named, which may be on another computer and need pairing."""

import zmq

from bugbot import pairing
from bugbot.errors import NotPairedError
from bugbot.link import SocketLink

_REFUSALS = (
    zmq.EVENT_HANDSHAKE_FAILED_AUTH
    | zmq.EVENT_HANDSHAKE_FAILED_PROTOCOL
    | zmq.EVENT_HANDSHAKE_FAILED_NO_DETAIL
)


class RemoteLink(SocketLink):
    def __init__(self, address: str, name: str, secret: str | None = None) -> None:
        super().__init__(address, name)
        self._keys = (
            (pairing.keys(secret, "client"), pairing.keys(secret, "server").public) if secret else None
        )
        self._refusals: zmq.Socket[bytes] | None = None

    def _configure(self, socket: "zmq.Socket[bytes]") -> None:
        if self._keys:
            (socket.curve_publickey, socket.curve_secretkey), socket.curve_serverkey = self._keys
        self._refusals = socket.get_monitor_socket(_REFUSALS, f"inproc://refusals-{pairing.new_secret()}")

    def _may_answer(self) -> bool:
        if self._refusals and self._refusals.poll(0):
            self._drop_socket()
            why = "The pairing code is wrong or out of date" if self._keys else "It needs pairing"
            raise NotPairedError(
                f"{self._name} refused this computer. {why}: get the code that it prints, "
                "and run `bugbot pair CODE --name NAME`."
            )
        return True

    def _silence(self) -> str:
        return (
            f"{self._name} did not answer. Check that it is switched on, that its server is running, "
            "and that it is on your network. To use the simulator instead, run `bugbot use sim`."
        )

    def _drop_socket(self) -> None:
        if self._socket is not None and self._refusals is not None:
            self._socket.disable_monitor()
            self._refusals.close()
        super()._drop_socket()
