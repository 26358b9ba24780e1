"""A Jupyter notebook's code cells as one Python program."""

import re

import msgspec

from bugbot_classroom.intake.syntax import parsed

_TIMED = re.compile(r"^([ \t]*)%time[ \t]+", re.M)
_NOT_PYTHON = re.compile(
    r"^([ \t]*)(?:(?:\w+ *= *)?(?:!(?!=)|%%?[A-Za-z])|(?:pip|conda) install |\?|[\w.]+\?+ *$)(?:.*\\\n)*.*",
    re.M,
)


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


def as_python(content: bytes) -> bytes | None:
    """None if it is not a notebook."""
    try:
        notebook = msgspec.json.decode(content.removeprefix(b"\xef\xbb\xbf"), type=_Notebook)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return None
    program = "\n".join(_plain("".join(cell.source)) for cell in notebook.cells if cell.cell_type == "code")
    return ("display = print\n" * ("display(" in program) + program).encode(errors="replace")


def _plain(cell: str) -> str:
    magic, _, body = cell.lstrip().partition("\n")
    if written := re.fullmatch(r"%%writefile +(\S+) *", magic):
        write = f"pathlib.Path({written[1]!r}).write_bytes({body.encode()!r})"
        return f"import importlib, pathlib; {write}; importlib.invalidate_caches()"
    if magic.startswith("%%") and not magic.startswith(("%%time", "%%capture")):
        return ""
    return cell if parsed(cell) else _NOT_PYTHON.sub(r"\1pass", _TIMED.sub(r"\1", cell))
