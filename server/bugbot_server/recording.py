"""What happened in a run: the one thing that the rules, the viewer and the reports read."""

import random
from array import array
from typing import TYPE_CHECKING, Literal

import msgspec
from msgspec import Struct, field

from bugbot_server.body import Build, Motion

if TYPE_CHECKING:
    Numbers = array[int]
else:
    Numbers = array  # msgspec reads the annotations, and array takes no [int] before Python 3.12

VERSION = 1

BUMP_HOLD = 1 / 3
"""`bumped()` stays true this long after a touch, so touches closer together are one bump."""
MAX_SECONDS = 24 * 3600
MAX_OUTPUT = 4_000_000
MAX_FRAMES = 100_000
MAX_EVENTS = 200_000
"""For each of marks, contacts, lights and chart points."""
MAX_CELLS = 2_000_000
MAX_NAMES = 32
"""Charts, and tables."""

_POSE_GAP = 0.049
_FRAME_GAP = 0.049


class Box(Struct, frozen=True, forbid_unknown_fields=True):
    """An upright box, by its centre. Before it is turned clockwise by `angle`, its width lies along x."""

    x: float
    y: float
    width: float
    length: float
    angle: float = 0.0


class Layout(Struct, frozen=True):
    """A mat as it was laid out. (0, 0) is its south-west corner."""

    name: str
    width: float
    length: float
    height: float
    boxes: list[Box]


class Contact(Struct, array_like=True):
    start: float
    end: float
    x: float
    y: float


class Mark(Struct, array_like=True, gc=False):
    """A moment that the script named, with where the robot was."""

    time: float
    name: str
    x: float
    y: float
    heading: float


class Table(Struct):
    """A table with one set of rows and columns, and its cells at each time they changed."""

    name: str
    rows: list[str]
    columns: list[str]
    history: list[tuple[float, list[float | None]]]


class Ending(Struct, frozen=True):
    kind: Literal["finished", "error", "stopped"]
    summary: str = ""
    details: str = ""
    hint: str = ""


class Check(Struct, frozen=True):
    """How a run did by one rule of a task."""

    name: str
    passed: bool
    message: str
    """What happened, with the numbers."""
    hint: str = ""
    """What to try, if it failed."""
    settled: float | None = None
    """The robot time from which the outcome could no longer change; None if only the end settled it."""


class Recording(Struct, kw_only=True, dict=True):
    version: int = VERSION
    robot: str = ""
    build: Build = field(default_factory=Build)
    seed: int | None = None
    mat: Layout | None = None
    """None when the poses are the robot's own estimate rather than the truth."""
    connected: bool = False
    seconds: float = 0.0
    poses: Numbers = field(default_factory=lambda: array("q"))
    """Time, x, y and heading of each pose in turn, in thousandths."""
    frame_times: list[float] = []
    frames: Numbers = field(default_factory=lambda: array("h"))
    """64 cm for each depth frame that the script was sent."""
    contacts: list[Contact] = []
    marks: list[Mark] = []
    lights: list[tuple[float, int, int, int]] = []
    output: list[tuple[float, str]] = []
    charts: dict[str, list[tuple[float, float]]] = {}
    tables: list[Table] = []
    longest_wait: float = 0.0
    full: bool = False
    """Whether a limit was reached, and something left out."""
    ending: Ending | None = None
    task: str = ""
    checks: list[Check] = []
    """Filled in by whoever judged the run, for the viewer."""

    def __post_init__(self) -> None:
        self._next_pose = 0.0
        self._points = self._cells = 0
        self._latest_tables: dict[str, Table] = {}
        self.printed = 0

    def add_pose(self, time: float, at: Motion, *, last: bool = False) -> None:
        self.seconds = time
        if (time >= self._next_pose or last) and self._room(time, MAX_SECONDS):
            self._next_pose = time + _POSE_GAP
            pose = round(time * 1000), round(at.x * 1000), round(at.y * 1000), round(at.heading * 1000)
            self.poses.extend(pose)

    def add_contact(self, time: float, at: Motion) -> None:
        time = round(time, 3)
        if self.contacts and time - self.contacts[-1].end <= BUMP_HOLD:
            self.contacts[-1].end = time
        elif self._room(len(self.contacts), MAX_EVENTS):
            self.contacts.append(Contact(time, time, round(at.x, 2), round(at.y, 2)))

    def add_frame(self, time: float, grid: list[int]) -> None:
        times = self.frame_times
        if (not times or time - times[-1] >= _FRAME_GAP) and self._room(len(times), MAX_FRAMES):
            times.append(_ms(time))
            self.frames.fromlist(grid)

    def add_mark(self, time: float, name: str, at: Motion) -> None:
        if self._room(len(self.marks), MAX_EVENTS):
            self.marks.append(Mark(_ms(time), name, _ms(at.x), _ms(at.y), _ms(at.heading)))

    def add_light(self, time: float, red: int, green: int, blue: int) -> None:
        changed = not self.lights or self.lights[-1][1:] != (red, green, blue)
        if changed and self._room(len(self.lights), MAX_EVENTS):
            self.lights.append((_ms(time), red, green, blue))

    def add_output(self, time: float, text: str) -> None:
        room = MAX_OUTPUT - self.printed
        self.printed += len(text)
        self._room(self.printed, MAX_OUTPUT + 1)
        if not text or room <= 0:
            return
        if (
            len(self.output) >= MAX_EVENTS and len(self.output[-1][1]) < 1000
        ):  # keep the text, if not its time
            self.output[-1] = self.output[-1][0], self.output[-1][1] + text[:room]
        else:
            self.output.append((_ms(time), text[:room]))

    def add_point(self, time: float, name: str, value: float) -> None:
        known = name in self.charts or self._room(len(self.charts), MAX_NAMES)
        if known and self._room(self._points, MAX_EVENTS):
            self._points += 1
            self.charts.setdefault(name, []).append((_ms(time), value))

    def add_table(
        self, time: float, name: str, rows: list[str], columns: list[str], cells: list[float | None]
    ) -> None:
        table = self._latest_tables.get(name)
        if table is None or (table.rows, table.columns) != (rows, columns):
            known = table is not None or self._room(len(self._latest_tables), MAX_NAMES)
            if not (known and self._room(self._cells, MAX_CELLS)):
                return
            table = self._latest_tables[name] = Table(name, rows, columns, [])
            self.tables.append(table)
            self._cells += len(rows) + len(columns)
        elif table.history[-1][1] == cells:
            return
        elif not self._room(self._cells, MAX_CELLS):
            table.history.pop()  # the newest state matters most
        self._cells += len(cells) + 1
        table.history.append((_ms(time), cells))

    @property
    def text(self) -> str:
        """Everything that the script printed."""
        return "".join(text for _, text in self.output)

    @property
    def race_start(self) -> float:
        """Where along the start line a race begins, from -1 to 1: by the seed, or else the middle."""
        return 0.0 if self.seed is None else random.Random(f"start {self.seed}").uniform(-1, 1)

    def to_json(self) -> bytes:
        return msgspec.json.encode(self, enc_hook=array.tolist)

    def _room(self, used: float, limit: int) -> bool:
        if used >= limit:
            self.full = True
            return False
        return True


def _ms(value: float) -> float:
    """To three decimal places; quicker than `round(value, 3)`."""
    return round(value * 1000) / 1000
