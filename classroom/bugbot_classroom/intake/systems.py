"""The names that Moodle and Canvas give to files in a bulk download."""

import re

from bugbot_classroom.intake.submission import Student
from bugbot_classroom.intake.tree import File, Folder, Node

_MOODLE = re.compile(r"(?P<who>.+?)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)_?(?P<file>.*)", re.S)
_CANVAS = (
    re.compile(r"(?:LATE_)?(?P<who>anon)_(?P<id>[0-9A-Za-z]+)_(?:\d+_)?(?P<file>.+)", re.S),
    re.compile(
        r"(?P<who>.+?)(?:_LATE|_late)?_(?P<id>\d+)_(?:\d+_|(?=(?:text|link)\.html$))(?P<file>.+)", re.S
    ),
)


def students_in(entries: dict[str, Node]) -> tuple[dict[Student, dict[str, Node]], dict[str, Node]]:
    """The files of each student whom a school system has named, and what is left over."""
    named = {name: found for name, node in entries.items() if (found := _moodle(name) or _canvas(name, node))}
    ids = [student.id for student in {student for student, _ in named.values()} if student.system == "canvas"]
    if len(set(ids)) < len(ids):  # such as ada_2027_01_wander.py and bob_2027_01_wander.py
        named = {name: found for name, found in named.items() if found[0].system != "canvas"}
    work: dict[Student, dict[str, Node]] = {}
    for name, (student, file) in named.items():
        own = work.setdefault(student, {})
        own[name if file in own else file] = entries[name]
    return work, {name: node for name, node in entries.items() if name not in named}


def _moodle(name: str) -> tuple[Student, str] | None:
    found = _MOODLE.fullmatch(name)
    if not found:
        return None
    who = f"Participant {found['id']}" if found["who"] == "Participant" else found["who"]
    return Student(who, "moodle", found["id"]), found["file"] or "files"


def _canvas(name: str, node: File | Folder) -> tuple[Student, str] | None:
    found = isinstance(node, File) and next(filter(None, (form.fullmatch(name) for form in _CANVAS)), None)
    if not found:
        return None
    who = f"anon {found['id']}" if found["who"] == "anon" else found["who"]
    # Canvas calls a second upload of helper.py helper-1.py, which `import helper` would miss.
    return Student(who, "canvas", found["id"]), re.sub(r"-\d{1,2}(?=\.\w+$)", "", found["file"])
