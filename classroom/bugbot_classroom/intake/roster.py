"""Works out who is in the class, from the paths that the teacher gave."""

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

MAX_STUDENTS = 5000

_NOBODY_S_WORK = re.compile(r"readme.*|index\.html|.*\.(csv|xlsx?|ods|toml|md|json|np[yz]|pkl|pickle)", re.I)


class Entry(NamedTuple):
    """A student, and where their files are. They are read only when it is that student's turn."""

    student: Student
    files: dict[str, Node]
    script: str = ""
    problem: str = ""
    origin: str = ""
    """What tells two students of one name apart."""

    def load(self, handed_out: set[bytes]) -> Submission:
        if self.problem:
            return Submission(self.student, problem=self.problem)
        return work.load(self.student, self.files, handed_out, self.script)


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
                found = list(_in_folder(name, folder.entries(), 0))
            else:
                if path.parent not in beside:
                    given = {each.name for each in paths if each.parent == path.parent}
                    beside[path.parent] = SharedFolder(
                        tree.inside("", tree.on_disk(path.parent)), given, strangers=len(paths) > 1
                    )
                found = [_one_file(name, tree.on_disk(path), beside[path.parent])]
        except UnusableError as error:
            found = [Entry(Student(name), {}, problem=tree.readable(str(error)))]
        origin = tree.readable(str(path if len(found) > 1 else path.parent))
        entries += [entry._replace(origin=entry.student.id or origin) for entry in found]
        if len(entries) > MAX_STUDENTS:
            raise BadFileError(f"There are over {MAX_STUDENTS:,} submissions. Is {path} the right folder?")
    return _told_apart(entries)


def _one_file(name: str, file: Node, folder: SharedFolder) -> Entry:
    known, _ = systems.students_in({name: file})
    student = next(iter(known), Student(name))
    if not programs.is_program(name):
        return Entry(student, {name: file})
    return Entry(student, {name: file, **folder.companions(name, file)}, name)


def _in_folder(name: str, entries: dict[str, Node], depth: int) -> Iterator[Entry]:
    known, rest = systems.students_in(entries)
    yield from (Entry(student, files) for student, files in known.items())
    rest_of_note = {each: node for each, node in rest.items() if not _NOBODY_S_WORK.fullmatch(each)}
    if not known and len(rest_of_note) == 1 and depth < work.MAX_ZIPS_DEEP:
        [(inner, node)] = rest_of_note.items()
        if inside := tree.inside(inner, node):  # zipping a folder wraps everything in it once more
            yield from _in_folder(inner, inside, depth + 1)
            return

    shared = SharedFolder(rest, set(), strangers=True)
    loose = {
        each: node for each, node in rest.items() if isinstance(node, File) and programs.is_program(each)
    }
    companions = {each: shared.companions(each, node) for each, node in loose.items()}
    helpers = {helper for found in companions.values() for helper in found}
    own_rows = {each: node for each, node in rest_of_note.items() if each not in helpers}
    with_programs = [each for each, node in own_rows.items() if each in loose or _holds_a_program(each, node)]
    if not known and (
        not own_rows or (len(with_programs) == 1 and with_programs[0] in loose and _lone(own_rows))
    ):
        yield Entry(Student(_bare(name)), rest)  # not a class, but one student's folder
        return
    for each, node in own_rows.items():
        if each in loose:
            yield Entry(Student(each), {each: node, **companions[each]}, each)
        else:
            yield Entry(Student(_bare(each)), {each: node})


def _lone(rows: dict[str, Node]) -> bool:
    """Whether nothing beside the one program looks like another student's attempt to hand something in."""
    return not any(name.lower().endswith((".zip", ".doc", ".docx", ".pdf", ".rar", ".7z")) for name in rows)


def _bare(name: str) -> str:
    return re.sub(r"\.zip$", "", name, flags=re.I) or name


def _holds_a_program(name: str, node: Node) -> bool:
    """A folder might; only one that plainly holds nothing but data does not."""
    if isinstance(node, File):
        return tree.is_zip(name, node)
    inside = tree.inside(name, node)
    return not inside or not all(_NOBODY_S_WORK.fullmatch(each) for each in inside)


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
