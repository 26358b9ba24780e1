"""Recognises a student's program, however it was saved."""

import re

from bugbot_classroom.intake import notebooks
from bugbot_classroom.intake.tree import UnusableError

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
