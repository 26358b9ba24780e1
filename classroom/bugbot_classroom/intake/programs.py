"""Recognises a student's program, however it was saved, and sees what it needs."""

import ast
import re
import warnings
from typing import NamedTuple

import msgspec

from bugbot_classroom.intake.tree import UnusableError

MAX_PARSED = 1_000_000

_ENDING = re.compile(r"(?:\.py)+(?:\.txt)?$|\.ipynb$", re.I)
_PYTHON_CELL_MAGICS = ("%%time", "%%capture")


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


class Needs(NamedTuple):
    modules: set[str]
    """That it imports."""
    texts: set[str]
    """That it quotes, among which are the names of files that it opens."""
    connects: bool


def is_program(name: str) -> bool:
    return bool(_ENDING.search(name))


def stem(name: str) -> str:
    return _ENDING.sub("", name)


def source(name: str, content: bytes) -> bytes:
    """Python for `compile`: a notebook's code cells, or any other program as it is."""
    try:  # whatever it is called, as notebooks get saved as .py
        notebook = msgspec.json.decode(content.removeprefix(b"\xef\xbb\xbf"), type=_Notebook)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        if name.lower().endswith(".ipynb"):
            raise UnusableError(
                f"{name} is not a notebook, or is damaged. Save it again from Jupyter."
            ) from None
        return content
    cells = ["".join(cell.source) for cell in notebook.cells if cell.cell_type == "code"]
    return "\n".join(map(_without_magics, cells)).encode(errors="replace")


def _without_magics(cell: str) -> str:
    if cell.lstrip().startswith("%%") and not cell.lstrip().startswith(_PYTHON_CELL_MAGICS):
        return ""
    return cell if _parsed(cell) else re.sub(r"^([ \t]*)(?=(%%?|!)[A-Za-z])", r"\1pass  # ", cell, flags=re.M)


def needs(program: bytes) -> Needs:
    tree = _parsed(program)
    if tree is None:  # Python will refuse it, but it may well be the work
        return Needs(set(), set(), True)
    modules, texts, connects = set(), set(), False
    for node in ast.walk(tree):
        match node:
            case ast.Import(names=names):
                modules |= {alias.name for alias in names}
            case ast.ImportFrom(module=module, names=names):
                modules |= {module} if module else {alias.name for alias in names}
            case ast.Constant(value=str(text)):
                texts.add(text.removeprefix("./"))
            case ast.Call(func=ast.Name(id=called) | ast.Attribute(attr=called)):
                connects |= called in ("connect", "go", "Robot")
    return Needs({part for module in modules for part in module.split(".")}, texts, connects)


def _parsed(program: str | bytes) -> ast.AST | None:
    if len(program) > MAX_PARSED:
        return None
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return ast.parse(program)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None
