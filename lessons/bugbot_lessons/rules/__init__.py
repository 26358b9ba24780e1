"""The rules that tasks are built from. Each reads a recording and returns one `Check`."""

from bugbot_lessons.rules.general import Drives, Finishes, NoBumps, Prints
from bugbot_lessons.rules.wander import GetsAbout

AnyRule = Finishes | NoBumps | Drives | Prints | GetsAbout
