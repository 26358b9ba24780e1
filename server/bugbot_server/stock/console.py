"""The robot's text console."""

import re
import time

import serial
from serial.tools.list_ports import comports

from bugbot.errors import PartError

CONTRACT = 1
RUNNING, DONE, ERROR, STOPPED = "BUGBOT RUNNING", "BUGBOT DONE", "BUGBOT ERROR", "BUGBOT STOPPED"
_LONGEST_LINE = 65_536


class Console:
    """Its methods raise OSError once the cable is pulled."""

    def __init__(self, port: str) -> None:
        try:
            self._serial = serial.Serial(port, 115_200, timeout=0.01, write_timeout=0.2, exclusive=True)
        except (OSError, ValueError) as error:
            raise PartError(f"Cannot open {port}: {_why(error)}") from None
        self._unread = b""
        try:
            self.firmware = self._greet(port)
        except BaseException:
            self.close()
            raise

    def run(self, program: bytes) -> None:
        self._serial.write(b"BUGBOT RUN %d\n" % len(program))
        for start in range(0, len(program), 512):  # the time limit is for each write
            self._serial.write(program[start : start + 512])

    def stop(self) -> None:
        self._serial.write(b"BUGBOT STOP\n")

    def line(self) -> str | None:
        """The next line, or None if there is none within 10 ms."""
        if b"\n" not in self._unread:
            self._unread += self._serial.read(self._serial.in_waiting or 1)
        line, newline, rest = self._unread.partition(b"\n")
        if not newline and len(line) < _LONGEST_LINE:
            return None
        self._unread = rest
        return line.decode(errors="replace").rstrip("\r")

    def close(self) -> None:
        self._serial.close()

    def _greet(self, port: str) -> str:
        try:
            self._serial.write(b"\nBUGBOT STOP\nBUGBOT HELLO\n")
            give_up = time.monotonic() + 2
            while time.monotonic() < give_up:
                if hello := re.search(r"BUGBOT (\S+) CONTRACT (\d+)$", self.line() or ""):
                    if int(hello[2]) != CONTRACT:
                        raise PartError(
                            f"This robot follows contract {hello[2]}, and bugbot knows {CONTRACT}."
                        )
                    return hello[1]
        except OSError as error:
            raise PartError(f"Cannot talk to {port}: {_why(error)}") from None
        raise PartError(f"No BugBot answers on {port}. Check that it is on, and that the cable carries data.")


def only_port() -> str:
    ports = _usb_ports()
    if len(ports) != 1:
        raise PartError(
            f"Say which port the robot is on, with --usb. The USB ports in use: {', '.join(ports) or 'none'}."
        )
    return ports[0]


def _usb_ports() -> list[str]:
    return [found.device for found in comports() if found.vid]


def _why(error: Exception) -> str:
    if "Permission" in str(error):
        return "you are not allowed to. On Linux, join the group dialout and log in again."
    if "lock" in str(error):
        return "another program is using it."
    return f"is the robot plugged in? The USB ports in use: {', '.join(_usb_ports()) or 'none'}."
