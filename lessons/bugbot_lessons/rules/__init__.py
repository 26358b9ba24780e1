"""The rules that tasks are built from. Each reads a recording and returns one `Check`."""

from bugbot_lessons.rules.driving import HoldsHeading, Square, StopsShort
from bugbot_lessons.rules.general import Drives, Finishes, NoBumps, Prints
from bugbot_lessons.rules.sailing import MissesPiers, ObeysWind, SailsNorth, StartsRace
from bugbot_lessons.rules.wander import GetsAbout

AnyRule = (
    Finishes | NoBumps | Drives | Prints
    | Square | StopsShort | HoldsHeading
    | GetsAbout
    | StartsRace | ObeysWind | MissesPiers | SailsNorth
)  # fmt: skip
