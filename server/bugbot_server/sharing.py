"""Lets paired computers, and no others, reach a listener over the network."""

import ipaddress
import socket
from functools import cache
from types import SimpleNamespace

import psutil
import zmq
from zmq.auth.thread import ThreadAuthenticator

from bugbot import pairing
from bugbot.errors import BadValueError
from bugbot.pairing import Code, Pairings
from bugbot_server.listener import LOOPBACK


class Share:
    def __init__(self, what: str, host: str | None = None, *, new_code: bool = False) -> None:
        """`what` names the secret, which lasts until `new_code`. Others find this computer at `host`."""
        self.host = host or _own_address()
        self.interface = host if host and _is_an_ip_address(host) else "0.0.0.0"
        stored = Pairings.load()
        self.secret = stored.shares.get(what, "")
        if new_code or not self.secret:
            self.secret = pairing.new_secret()
        try:
            Code.parse(str(self.code(1)))
        except BadValueError:
            raise BadValueError(f"--host must be a name or an IPv4 address, but it is {host!r}.") from None
        self._what = what

    def code(self, port: int) -> Code:
        return Code(self.host, port, self.secret)

    def keep(self) -> None:
        """Store the secret. Call it once listening, so that a failed start locks nobody out."""
        stored = Pairings.load()
        stored._replace(shares={**stored.shares, self._what: self.secret}).save()

    def guard(self, listening: "zmq.Socket[bytes]") -> None:
        client = pairing.keys(self.secret, "client").public
        listening.curve_publickey, listening.curve_secretkey = pairing.keys(self.secret, "server")
        listening.curve_server = True
        listening.zap_domain = client
        _authenticator().configure_curve_callback(
            client.decode(), SimpleNamespace(callback=lambda domain, key: key == client)
        )


@cache
def _authenticator() -> ThreadAuthenticator:
    authenticator = ThreadAuthenticator(zmq.Context.instance())
    authenticator.start()
    return authenticator


def _own_address() -> str:
    up = [name for name, stats in psutil.net_if_stats().items() if stats.isup]
    virtual = ("docker", "br-", "veth", "virbr", "tun")
    interfaces = psutil.net_if_addrs()
    for name in sorted(up, key=lambda name: name.startswith(virtual)):
        for found in interfaces.get(name, ()):
            if found.family == socket.AF_INET and not found.address.startswith(("127.", "169.254.")):
                return found.address
    return LOOPBACK


def _is_an_ip_address(host: str) -> bool:
    try:
        ipaddress.IPv4Address(host)
    except ValueError:
        return False
    return True
