"""Works out who is in the class, from the paths that the teacher gave. In doubt, it gives a row too many."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from bugbot.errors import BadFileError
from bugbot_classroom.intake import programs, systems, tree, work
from bugbot_classroom.intake.shared_folder import SharedFolder
from bugbot_classroom.intake.submission import Student, Submission
from bugbot_classroom.intake.tree import File, Folder, Node, UnusableError
from bugbot_lessons import catalogue

MAX_STUDENTS = 5000

_PAPERWORK = re.compile(
    r"readme(\.txt)?|index\.html|.*\.(csv|xlsx?|ods|toml|md|json|np[yz]|pkl|pickle)", re.I
)
_NOBODY_S_NAME = ("main", "starter", "solution", "lesson", "robot", "script", "program")


class Entry(NamedTuple):
    """A student, and where their files are. They are read only when it is that student's turn."""

    student: Student
    files: dict[str, Node]
    script: str = ""
    problem: str = ""
    origin: str = ""
    """What tells two students of one name apart."""

    def load(self) -> Submission:
        if self.problem:
            return Submission(self.student, problem=self.problem)
        return work.load(self.student, self.files, self.script)


def find(paths: Sequence[Path]) -> list[Entry]:
    paths = list({path.absolute(): path for path in paths}.values())
    beside: dict[Path, SharedFolder] = {}
    entries = []
    for path in paths:
        name = tree.readable(path.absolute().name if path.name != ".." else path.resolve().name)
        try:
            if path.is_dir() or (path.suffix.lower() == ".zip" and path.is_file()):
                folder = tree.on_disk(path) if path.is_dir() else tree.unzipped(name, path)
                assert isinstance(folder, Folder)
                found = list(_in_folder(name, folder.entries(), 0, one_of_many=len(paths) > 1))
            else:
                if path.parent not in beside:
                    given = {each.name for each in paths if each.parent == path.parent}
                    neighbours = tree.inside("", tree.on_disk(path.parent))
                    beside[path.parent] = SharedFolder(neighbours, given, strangers=len(paths) > 1)
                found = [_loose(name, tree.on_disk(path), beside[path.parent])]
        except UnusableError as error:
            found = [Entry(Student(name), {}, problem=tree.readable(str(error)))]
        origin = tree.readable(str(path if len(found) > 1 else path.parent))
        entries += [entry._replace(origin=entry.student.id or origin) for entry in found]
        if len(entries) > MAX_STUDENTS:
            raise BadFileError(f"There are over {MAX_STUDENTS:,} submissions. Is {path} the right folder?")
    return _told_apart(entries)


def _loose(name: str, node: Node, folder: SharedFolder) -> Entry:
    """One thing that lies among others."""
    known, _ = systems.students_in({name: node})
    student = next(iter(known), Student(_bare(name)))
    if isinstance(node, File) and programs.is_program(name):
        return Entry(student, {name: node, **folder.companions(name, node)}, name)
    return Entry(student, {name: node})


def _in_folder(name: str, entries: dict[str, Node], depth: int, *, one_of_many: bool) -> Iterator[Entry]:
    known, rest = systems.students_in(entries)
    yield from (Entry(student, files) for student, files in known.items())
    of_note = {each: node for each, node in rest.items() if not _is_paperwork(each, node)}
    if not known and len(of_note) == 1 and depth < work.MAX_ZIPS_DEEP:
        [(inner, node)] = of_note.items()
        if inside := tree.inside(inner, node):  # zipping a folder wraps everything in it once more
            yield from _in_folder(name if one_of_many else inner, inside, depth + 1, one_of_many=one_of_many)
            return

    shared = SharedFolder(rest, set(), strangers=True)
    rows = {
        each: _loose(each, node, shared)._replace(student=Student(_bare(each)))
        for each, node in of_note.items()
    }
    helpers = {helper for each, row in rows.items() for helper in row.files if helper != each}
    rows = {each: row for each, row in rows.items() if each not in helpers}
    scripts = [each for each, row in rows.items() if row.script]
    others = [each for each in rows if each not in scripts and _may_hold_a_program(each, rest[each])]
    if known or others or len(scripts) > 1:
        yield from rows.values()
    elif not rows or (scripts and (one_of_many or _names_nobody(scripts[0]))):
        yield Entry(Student(_bare(name)), rest)  # not a class, but one student's folder
    elif scripts and len(rows) == 1:
        yield Entry(Student(scripts[0]), rest, scripts[0])
    else:
        yield from rows.values()


def _is_paperwork(name: str, node: Node) -> bool:
    return isinstance(node, File) and bool(_PAPERWORK.fullmatch(name))


def _may_hold_a_program(name: str, node: Node) -> bool:
    if isinstance(node, File):
        return tree.is_zip(name, node)
    inside = tree.inside(name, node).items()
    return any(
        isinstance(each, Folder) or programs.is_program(part) or tree.is_zip(part, each)
        for part, each in inside
    )


def _names_nobody(script: str) -> bool:
    return programs.stem(script).lower().replace("_", "-") in (*_NOBODY_S_NAME, *catalogue.lessons())


def _bare(name: str) -> str:
    return re.sub(r"\.zip$", "", name, flags=re.I) or name


def _told_apart(entries: list[Entry]) -> list[Entry]:
    namesakes = Counter(entry.student.name for entry in entries)
    taken: Counter[str] = Counter()
    named = []
    for entry in entries:
        name = entry.student.name + (f" ({entry.origin})" if namesakes[entry.student.name] > 1 else "")
        taken[name] += 1
        name += f" ({taken[name]})" if taken[name] > 1 else ""
        named.append(entry._replace(student=structs.replace(entry.student, name=name)))
    return named
