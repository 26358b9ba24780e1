"""The names that Moodle and Canvas give to files in a bulk download."""

import re

from bugbot_classroom.intake.submission import Student
from bugbot_classroom.intake.tree import File, Node

_MOODLE = re.compile(r"(?P<who>.+?)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)_?(?P<file>.*)", re.S)
_CANVAS = (
    re.compile(r"(?:LATE_)?(?P<who>anon)_(?P<id>[0-9A-Za-z]+)_(?:(?P<upload>\d+)_)?(?P<file>.+)", re.S),
    re.compile(
        r"(?P<who>.+?)(?:_LATE|_late)?_(?P<id>\d+)_(?:(?P<upload>\d+)_|(?=(?:text|link)\.html$))(?P<file>.+)",
        re.S,
    ),
)


def students_in(entries: dict[str, Node]) -> tuple[dict[Student, dict[str, Node]], dict[str, Node]]:
    """The files of each student whom a school system has named, and what is left over."""
    named = {
        name: (_moodle_student(found), found["file"] or "files")
        for name in entries
        if (found := _MOODLE.fullmatch(name))
    }
    named |= _canvas([name for name, node in entries.items() if name not in named and isinstance(node, File)])
    work: dict[Student, dict[str, Node]] = {}
    for name, (student, file) in named.items():
        own = work.setdefault(student, {})
        own[name if file in own else file] = entries[name]
    for student, own in work.items():
        for file in list(own) if student.system == "canvas" else ():
            # Canvas calls a second upload of helper.py helper-1.py, so it needs both names.
            own.setdefault(re.sub(r"-\d{1,2}(?=\.\w+$)", "", file), own[file])
    return work, {name: node for name, node in entries.items() if name not in named}


def _moodle_student(found: re.Match[str]) -> Student:
    return Student(
        f"Participant {found['id']}" if found["who"] == "Participant" else found["who"], "moodle", found["id"]
    )


def _canvas(names: list[str]) -> dict[str, tuple[Student, str]]:
    matches = [found for name in names if (found := _CANVAS[0].fullmatch(name) or _CANVAS[1].fullmatch(name))]
    people = {(found["who"], found["id"]) for found in matches}
    uploads = [(found["id"], found["upload"]) for found in matches if found["upload"]]
    # No two students share an id, and no two files; ada_2027_01_a.py and a_2027_01_ada.py are only dated.
    if len({number for _, number in people}) < len(people) or len(set(uploads)) < len(uploads):
        return {}
    return {
        found.string: (
            Student(f"anon {found['id']}" if found["who"] == "anon" else found["who"], "canvas", found["id"]),
            found["file"],
        )
        for found in matches
    }
