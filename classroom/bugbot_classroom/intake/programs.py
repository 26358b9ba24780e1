"""Recognises a student's program, however it was saved."""

import re
from contextlib import suppress

from bugbot_classroom.intake import notebooks, syntax
from bugbot_classroom.intake.syntax import Needs
from bugbot_classroom.intake.tree import File, Node, UnusableError

_ENDING = re.compile(r"(?:\.py)+(?:\.txt)?$|\.ipynb$", re.I)


def is_program(name: str) -> bool:
    return bool(_ENDING.search(name))


def stem(name: str) -> str:
    return _ENDING.sub("", name)


def source(name: str, content: bytes) -> bytes:
    """Python for `compile`. A notebook is known by its content, since notebooks get saved as .py."""
    cells = notebooks.as_python(content)
    if cells is None and name.lower().endswith(".ipynb"):
        raise UnusableError(f"{name} is not a notebook, or is damaged. Save it again from Jupyter.")
    return content if cells is None else cells


def needs_of(name: str, file: Node) -> Needs:
    """A file that cannot be read might be anything, so it is taken to drive a robot."""
    with suppress(UnusableError):
        if isinstance(file, File):
            return syntax.needs(source(name, file.read()))
    return Needs(set(), set(), connects=True)
