"""The server core: what every command and sensor means, on any body."""

import math
from contextlib import suppress
from typing import Any

from bugbot.errors import PartError
from bugbot.geometry import turned
from bugbot.protocol import Command
from bugbot_server import moves
from bugbot_server.body import Body
from bugbot_server.recording import BUMP_HOLD, Recording


class Core:
    """One robot during one recording."""

    def __init__(self, body: Body, recording: Recording) -> None:
        self.body = body
        self.recording = recording
        self.now = 0.0
        """Seconds since the recording began."""
        self.next_look: float | None = None
        """While a move is under way: how long `step` may take."""
        self._move: moves.Move | None = None
        self._last_touch = -math.inf
        self._zero_clock = 0.0
        self._zero_heading = 0.0
        self._anchor = (0.0, 0.0)  # a place in the body's own frame ...
        self._anchor_position = (0.0, 0.0)  # ... and what the script calls it
        recording.add_pose(0.0, body.truth)

    def begin(self) -> None:
        """A script has connected: the clock, the heading and the position start at zero."""
        self.halt()
        self._zero_clock = self.now
        self._last_touch = -math.inf
        self.zero_heading()
        self.zero_position()

    @property
    def clock(self) -> float:
        return round((self.now - self._zero_clock) * 1e6) / 1e6

    def do(self, command: Command) -> None:
        """Carry out a command that `protocol.check_request` has passed."""
        match command:
            case ["drive", fwd, lat, rot]:
                self._move = self.next_look = None
                self.drive(fwd, lat, rot)
            case ["wait", seconds]:
                self.recording.longest_wait = max(self.recording.longest_wait, seconds)
                self._start(moves.wait(self, seconds))
            case ["turn", degrees, speed]:
                self._start(moves.turn(self, degrees, speed))
            case ["travel", ahead, right, cm, speed]:
                self._start(moves.travel(self, ahead, right, cm, speed))
            case ["zero_heading"]:
                self.zero_heading()
            case ["zero_position"]:
                self.zero_position()
            case ["led", red, green, blue]:
                self.body.led(red, green, blue)
                self.recording.add_light(self.now, red, green, blue)
            case ["servo", index, angle]:
                self.body.servo(index, angle)
            case ["mark", name]:
                self.recording.add_mark(self.now, name, self.body.truth)
            case ["chart", name, value]:
                self.recording.add_point(self.now, name, value)
            case ["table", name, rows, columns, cells]:
                self.recording.add_table(self.now, name, rows, columns, cells)
            case ["print", text]:
                self.recording.add_output(self.now, text)

    def drive(self, fwd: float, lat: float, rot: float) -> None:
        if lat and not self.body.build.slides:
            raise PartError("This robot has two wheels, so it cannot slide sideways. Turn, then drive.")
        # One of the four motors has to give the sum of all three, and it stops at 100.
        load = abs(fwd) + abs(lat) + abs(rot)
        if load > 100:
            fwd, lat, rot = (max(-100, min(100, part)) for part in (fwd, lat, rot))
            share = 100 / (abs(fwd) + abs(lat) + abs(rot))
            fwd, lat, rot = fwd * share, lat * share, rot * share
        self.body.drive(fwd, lat, rot)

    def halt(self) -> None:
        self._move = self.next_look = None
        with suppress(PartError):  # a body that cannot stop now keeps trying by itself
            self.body.drive(0, 0, 0)

    def step(self, seconds: float) -> None:
        """Let time pass, and let the move under way decide what comes next."""
        body = self.body
        self.now = now = self.now + seconds
        body.advance(seconds)
        if body.sensed.touching:
            self._last_touch = now
        if body.truth.touching:
            self.recording.add_contact(now, body.truth)
        self.recording.add_pose(now, body.truth)
        if self._move:
            self._look(self._move)

    def read(self, sensor: str) -> Any:
        self.require(sensor)
        sensed = self.body.sensed
        match sensor:
            case "grid":
                grid = self.body.grid()
                self.recording.add_frame(self.now, grid)
                return grid
            case "bumped":
                return self.now - self._last_touch <= BUMP_HOLD
            case "heading":
                return round((sensed.heading - self._zero_heading) * 100) % 36_000 / 100
            case "position":
                x, y = self._position()
                return round(x * 100) / 100, round(y * 100) / 100
            case "velocity":
                return round(sensed.right * 100) / 100, round(sensed.forward * 100) / 100
            case "tilt":
                return self.body.tilt()
            case "battery":
                return self.body.battery()
            case "start":
                return self.recording.race_start

    def require(self, sensor: str) -> None:
        if fault := self.body.faults.get(sensor):
            raise PartError(fault)

    def zero_heading(self) -> None:
        # The position keeps its value, and from here on its y axis is the new heading 0.
        self._anchor_position = self._position()
        self._anchor = self.body.sensed.x, self.body.sensed.y
        self._zero_heading = self.body.sensed.heading

    def zero_position(self) -> None:
        self._anchor_position = (0.0, 0.0)
        self._anchor = self.body.sensed.x, self.body.sensed.y

    def _position(self) -> tuple[float, float]:
        sensed, (x, y) = self.body.sensed, self._anchor_position
        dx, dy = turned(sensed.x - self._anchor[0], sensed.y - self._anchor[1], -self._zero_heading)
        return x + dx, y + dy

    def _start(self, move: moves.Move) -> None:
        if self._move:  # an interrupted turn must not leave its motors to the move that replaces it
            self.halt()
        self._move = move
        self._look(move)

    def _look(self, move: moves.Move) -> None:
        try:
            self.next_look = next(move, None)
        except PartError:
            self.halt()
            raise
        if self.next_look is None:
            self._move = None
