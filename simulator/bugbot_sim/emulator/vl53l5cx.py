"""The VL53L5CX.

Zones, statuses and rates follow ST's DS13754 and UM2884. ST publishes no register map, so the boot
sequence, the command mailbox and the frame's blocks are what ST's own driver expects of the chip.
"""

import struct

from bugbot.depth import NOTHING
from bugbot_server.profile import Depth
from bugbot_sim.emulator.rig import Rig

_PAGE = 0x7FFF
_FIRMWARE_PAGES, _FIRMWARE_BYTES = (0x09, 0x0A, 0x0B), 86_016
_STATUS, _MAILBOX, _MAILBOX_END = 0x2C00, 0x2C04, 0x3000
_ZONES, _RATE, _ENABLES, _OUTPUTS = 0x5450, 0x5458, 0xCD68, 0xCD78
_TARGETS, _DISTANCES, _STATUSES = 0xCF7C, 0xD33C, 0xD47C
_VALID, _NO_TARGET = 5, 255


def _swapped(data: bytes) -> bytes:
    """The chip sends each 32-bit word high byte first."""
    return b"".join(data[start : start + 4][::-1] for start in range(0, len(data), 4))


class Vl53l5cx:
    def __init__(self, rig: Rig, mounting: Depth) -> None:
        self.stalled = False
        self.unsure: set[int] = set()
        """Zones that report a wrong distance, with a status that says so."""
        self._rig, self._mounting = rig, mounting
        self._page = self._pointer = 0
        self._reboot()

    def write(self, data: bytes) -> None:
        self._pointer, values = int.from_bytes(data[:2], "big"), data[2:]
        if not values:
            return
        if self._pointer == _PAGE:
            self._page = values[0]
        elif self._page in _FIRMWARE_PAGES:
            self._loaded += len(values)
        elif self._page == 0 and (self._pointer, values) == (0x000A, b"\x03"):
            self._reboot()
        elif self._page == 0 and (self._pointer, values) == (0x000B, b"\x01"):
            self._running = self._loaded == _FIRMWARE_BYTES
        elif self._page == 2 and self._running and self._pointer + len(values) == _MAILBOX_END:
            self._command(values)

    def read(self, count: int) -> bytes:
        data = {
            (0, 0x00): b"\xf0\x02",
            (0, 0x01): b"\x02",
            (0, 0x06): b"\x00" if self._running else b"\x01",
            (1, 0x21): b"\x10",
            (2, _STATUS): b"\x02\x03\x00\x00" if self._running else b"",
            (2, _MAILBOX): self._reply,
        }.get((self._page, self._pointer), b"")
        if (self._page, self._pointer) == (2, 0):
            data = self._stream()
        return data[:count].ljust(count, b"\0")

    def _reboot(self) -> None:
        self._loaded = 0
        self._running = self._ranging = False
        self._settings: dict[int, bytes] = {}
        self._reply, self._frame, self._number = b"", b"\xff", -1

    def _command(self, message: bytes) -> None:
        """A run of blocks, each with an index and a size, and then a footer that says what to do."""
        if message == b"\x00\x03\x00\x00":
            self._ranging = True
            return
        place, is_a_read = 0, message[-3] == 0x02
        while place < len(message) - 8:
            index, size = struct.unpack_from(">HH", message, place)
            kind, size = size & 0xF, size >> 4
            if is_a_read:
                self._reply = message[place : place + 4] + _swapped(
                    self._settings.get(index, b"").ljust(size, b"\0")
                )
                return
            size *= kind if 1 <= kind < 0xD else 1
            self._settings[index] = _swapped(message[place + 4 : place + 4 + size])
            place += 4 + size

    def _stream(self) -> bytes:
        if self._ranging and not self.stalled:
            zones = self._settings[_ZONES][0] * self._settings[_ZONES][1]
            number = int(self._rig.now * min(self._settings[_RATE][1], 15 if zones == 64 else 60))
            if number != self._number:
                self._number = number
                self._frame = (
                    bytes([number % 255, 0x05, 0x05, 0x10]) + bytes(8) + _swapped(self._blocks(zones))
                )
        return self._frame

    def _blocks(self, zones: int) -> bytes:
        cm = self._zones()[:zones]
        statuses = [
            4 if zone in self.unsure else _VALID if each < NOTHING else _NO_TARGET
            for zone, each in enumerate(cm)
        ]
        # A zone with no valid target still holds a number. Distances are in quarter millimetres.
        quarters = [40 * (each if status == _VALID else 3) for each, status in zip(cm, statuses, strict=True)]
        contents = {
            _TARGETS: bytes(status != _NO_TARGET for status in statuses),
            _DISTANCES: struct.pack(f"<{zones}h", *quarters),
            _STATUSES: bytes(statuses),
        }
        enabled, blocks = int.from_bytes(self._settings[_ENABLES][:4], "little"), b""
        for bit, (header,) in enumerate(struct.iter_unpack("<I", self._settings[_OUTPUTS])):
            if enabled >> bit & 1:
                kind, size = header & 0xF, header >> 4 & 0xFFF
                size *= kind if 1 <= kind < 0xD else 1
                blocks += struct.pack("<I", header) + contents.get(header >> 16, b"").ljust(size, b"\0")
        return blocks

    def _zones(self) -> list[int]:
        grid, mounting = self._rig.body.grid(), self._mounting
        rows = [grid[start : start + 8] for start in range(0, 64, 8)]
        rows = [
            row[::-1] if mounting.flip_columns else row
            for row in (rows[::-1] if mounting.flip_rows else rows)
        ]
        return [cm for row in (zip(*rows, strict=True) if mounting.transpose else rows) for cm in row]
