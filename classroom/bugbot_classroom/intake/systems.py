"""The names that Moodle and Canvas give to files in a bulk download."""

import re

from bugbot_classroom.intake import programs
from bugbot_classroom.intake.submission import Student
from bugbot_classroom.intake.tree import File, Node

_MOODLE = re.compile(r"(?P<who>.+?)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)_?(?P<file>.*)", re.S)
_SECOND_UPLOAD = re.compile(r"-\d{1,2}(?=\.\w+$)")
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
    named |= _canvas(
        {name: node for name, node in entries.items() if name not in named and isinstance(node, File)}
    )
    work: dict[Student, dict[str, Node]] = {}
    for name, (student, file) in named.items():
        own = work.setdefault(student, {})
        own[name if file in own else file] = entries[name]
    for student, own in work.items():
        for file in list(own) if student.system == "canvas" else ():
            # Canvas calls a second upload of helper.py helper-1.py, so it needs both names.
            own.setdefault(_SECOND_UPLOAD.sub("", file), own[file])
    return work, {name: node for name, node in entries.items() if name not in named}


def _moodle_student(found: re.Match[str]) -> Student:
    return Student(
        f"Participant {found['id']}" if found["who"] == "Participant" else found["who"], "moodle", found["id"]
    )


def _canvas(files: dict[str, File]) -> dict[str, tuple[Student, str]]:
    matches = [found for name in files if (found := _CANVAS[0].fullmatch(name) or _CANVAS[1].fullmatch(name))]
    if not _really_canvas(matches, files):
        return {}
    return {
        found.string: (
            Student(f"anon {found['id']}" if found["who"] == "anon" else found["who"], "canvas", found["id"]),
            found["file"],
        )
        for found in matches
    }


def _really_canvas(matches: list[re.Match[str]], files: dict[str, File]) -> bool:
    """Names such as ada_2027_01_wall.py and lesson_2_1001_ada.py only look like Canvas's."""
    people = {(found["who"], found["id"]) for found in matches}
    uploads = [(found["id"], found["upload"]) for found in matches if found["upload"]]
    scripts = [found for found in matches if programs.is_program(found.string)]
    return (
        len({number for _, number in people}) == len(people)
        and len(set(uploads)) == len(uploads)
        and not any(upload.startswith("0") for _, upload in uploads)
        and 2 * len(scripts) >= sum(map(programs.is_program, files))
        and (len(people) > 1 or _one_program(scripts, files))
    )


def _one_program(scripts: list[re.Match[str]], files: dict[str, File]) -> bool:
    """Whether all but one of these are modules that another imports."""
    imported = {
        module for found in scripts for module in programs.needs_of(found.string, files[found.string]).modules
    }
    return len({programs.stem(_SECOND_UPLOAD.sub("", found["file"])) for found in scripts} - imported) <= 1
