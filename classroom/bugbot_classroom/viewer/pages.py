"""Puts pages together. Each is one file with everything in it, and may run no script but its own."""

import base64
import hashlib
import math
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from bugbot.sailing.courses import COURSES, START_LINE

_WEB = Path(__file__).with_name("web")
_PLAYER = ("run", "paint", "mat", "charts", "panels", "player")
REPLAY = (*_PLAYER, "replay")
LIVE = (*_PLAYER, "socket", "live")
WALL = ("run", "paint", "mat", "socket", "wall")

_templates = jinja2.Environment(loader=jinja2.FileSystemLoader(_WEB), autoescape=True, auto_reload=False)
_templates.globals["courses"] = {
    name: {
        "cm_a_unit": course.cm_a_unit,
        "piers": course.piers if math.isfinite(course.piers) else None,
        "start_line": START_LINE,
    }
    for name, course in COURSES.items()
}


def render(
    template: str, title: str, scripts: tuple[str, ...] = (), recordings: Sequence[bytes] = (), **facts: Any
) -> Iterator[bytes]:
    """`recordings` are .json.gz files, to be packed into the page."""
    script = _joined(tuple(f"{name}.js" for name in scripts))
    pieces = _templates.get_template(template).generate(
        title=title,
        style=_joined(("style.css",)),
        script=script,
        script_hash="sha256-" + base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        live="socket" in scripts,
        recordings=(Markup(base64.b64encode(recording).decode()) for recording in recordings),
        **facts,
    )
    return (piece.encode(errors="replace") for piece in pieces)


def whole(
    template: str, title: str, scripts: tuple[str, ...] = (), recordings: Sequence[bytes] = (), **facts: Any
) -> bytes:
    return b"".join(render(template, title, scripts, recordings, **facts))


@cache
def _joined(files: tuple[str, ...]) -> Markup:
    return Markup("\n".join((_WEB / name).read_text(encoding="utf-8") for name in files))
