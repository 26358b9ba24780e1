"""Mat files, and laying one out for a seed."""

import cmath
import math
import random
from pathlib import Path
from typing import Annotated

from msgspec import Meta, field, structs

from bugbot.errors import BadFileError
from bugbot.geometry import turned
from bugbot_server import settings
from bugbot_server.body import Build, Motion
from bugbot_server.recording import Box, Layout
from bugbot_server.settings import Settings

VERSION = 1
MAX_BOXES = 1000
START_CLEARANCE = 15.0
"""cm from the start to any box that the seed places."""

_FOLDER = Path(__file__).with_name("mats")
_TRIES = 2000

Side = Annotated[float, Meta(ge=20, le=2000)]
BoxSide = Annotated[float, Meta(ge=0.5, le=2000)]


class Start(Settings, frozen=True):
    x: float | None = None
    y: float | None = None
    heading: Annotated[float, Meta(ge=-360, le=360)] = 0.0
    scatter: Annotated[float, Meta(ge=0)] = 0.0
    """The seed moves the start by up to this many cm."""


class RandomBoxes(Settings, frozen=True):
    count: Annotated[int, Meta(ge=0, le=MAX_BOXES)] = 0
    smallest: BoxSide = 8.0
    largest: BoxSide = 14.0

    def __post_init__(self) -> None:
        if self.smallest > self.largest:
            raise ValueError(f"smallest ({self.smallest:g}) is more than largest ({self.largest:g}).")


class Mat(Settings, frozen=True):
    """Lengths are cm. (0, 0) is the south-west corner, x runs east, and y runs north."""

    version: Annotated[int, Meta(ge=1)] = VERSION
    name: str = ""
    width: Side = 120.0
    length: Side = 120.0
    height: Annotated[float, Meta(ge=4, le=200)] = 10.0
    start: Start = field(default_factory=Start)
    boxes: Annotated[list[Box], Meta(max_length=MAX_BOXES)] = field(default_factory=list, name="box")
    random_boxes: RandomBoxes = field(default_factory=RandomBoxes)

    def __post_init__(self) -> None:
        for number, box in enumerate(self.boxes, 1):
            if not (0.5 <= box.width <= 2000 and 0.5 <= box.length <= 2000):
                raise ValueError(f"box {number}: its width and length must be from 0.5 to 2000 cm.")
            if not (0 <= box.x <= self.width and 0 <= box.y <= self.length):
                raise ValueError(f"box {number}: its centre ({box.x:g}, {box.y:g}) is {self._off_the_mat()}")
        self._check_start(Build().diameter / 2)

    def start_pose(self, seed: int | None = None) -> Motion:
        """With no seed, the middle of the places where it might start."""
        x = self.width / 2 if self.start.x is None else self.start.x
        y = self.length / 2 if self.start.y is None else self.start.y
        if seed is not None:
            dice = random.Random(f"scatter {seed}")
            shift = cmath.rect(self.start.scatter * math.sqrt(dice.random()), dice.uniform(0, math.tau))
            x, y = x + shift.real, y + shift.imag
        return Motion(x, y, self.start.heading)

    def lay_out(self, seed: int, build: Build) -> Layout:
        try:
            self._check_start(build.diameter / 2)
        except ValueError as error:
            raise BadFileError(
                f"Mat {self.name}, for a robot {build.diameter:g} cm across: {error}"
            ) from None
        dice = random.Random(f"mat {seed}")
        boxes = list(self.boxes)
        for placed in range(self.random_boxes.count):
            box = next(filter(None, (self._try_box(dice, boxes) for _ in range(_TRIES))), None)
            if box is None:
                raise BadFileError(
                    f"Mat {self.name}: random_boxes: only {placed} of {self.random_boxes.count} boxes fit "
                    f"with seed {seed}. Use fewer boxes or a bigger mat."
                )
            boxes.append(box)
        return Layout(self.name, self.width, self.length, self.height, boxes)

    def _try_box(self, dice: random.Random, others: list[Box]) -> Box | None:
        sizes = self.random_boxes
        width, length = (round(dice.uniform(sizes.smallest, sizes.largest), 1) for _ in range(2))
        if width > self.width or length > self.length:
            return None
        x = round(dice.uniform(width / 2, self.width - width / 2), 1)
        y = round(dice.uniform(length / 2, self.length - length / 2), 1)
        box, start = Box(x, y, width, length), self.start_pose()
        clear = distance_to(box, start.x, start.y) >= START_CLEARANCE + self.start.scatter
        return box if clear and all(_apart(box, other) for other in others) else None

    def _check_start(self, radius: float) -> None:
        start = self.start_pose()
        radius += self.start.scatter
        place = f"start: at ({start.x:g}, {start.y:g}) the robot is"
        if not (radius <= start.x <= self.width - radius and radius <= start.y <= self.length - radius):
            raise ValueError(f"{place} in a wall or {self._off_the_mat()}")
        for number, box in enumerate(self.boxes, 1):
            if distance_to(box, start.x, start.y) < radius:
                raise ValueError(f"{place} inside box {number}. Keep its centre {radius:g} cm from any box.")

    def _off_the_mat(self) -> str:
        return f"off the mat, which runs from (0, 0) to ({self.width:g}, {self.length:g})."


def distance_to(box: Box, x: float, y: float) -> float:
    across, along = map(abs, turned(x - box.x, y - box.y, -box.angle))
    return math.hypot(max(across - box.width / 2, 0), max(along - box.length / 2, 0))


def _apart(square: Box, other: Box) -> bool:
    if other.angle:
        return distance_to(other, square.x, square.y) >= math.hypot(square.width, square.length) / 2
    return (
        abs(square.x - other.x) >= (square.width + other.width) / 2
        or abs(square.y - other.y) >= (square.length + other.length) / 2
    )


def built_in(name: str) -> Mat:
    return _read(settings.built_in(name, _FOLDER, "mat"))


def find(name: str, beside: Path = Path()) -> Mat:
    """A built-in mat, or a mat file."""
    return _read(settings.locate(name, _FOLDER, "mat", beside))


def _read(path: Path) -> Mat:
    mat = settings.read(path, Mat, VERSION)
    return structs.replace(mat, name=mat.name or path.stem)
