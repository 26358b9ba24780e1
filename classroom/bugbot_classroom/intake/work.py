"""Turns one student's files into a submission: within limits, and with the right file as the script."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import PurePosixPath

from bugbot_classroom.intake import programs, syntax, tree
from bugbot_classroom.intake.submission import Student, Submission
from bugbot_classroom.intake.tree import MAX_BYTES, File, Node, UnusableError
from bugbot_lessons import catalogue

MAX_FILES = 500
MAX_DEPTH = 12
MAX_ZIPS_DEEP = 3


class _TooBigError(UnusableError):
    pass


def load(student: Student, entries: dict[str, Node], script: str = "") -> Submission:
    """`script` is the work, if that is already known."""
    work = _Work()
    try:
        work.read(entries, "", 0)
        return Submission(student, work.the_script(script), work.files)
    except UnusableError as error:
        return Submission(student, problem=tree.readable(str(error)))


class _Work:
    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}
        self._handed_in_as: dict[str, str] = {}  # for each program, by its name among `files`
        self._unreadable: list[UnusableError] = []
        self._count = self._bytes = 0

    def read(self, entries: dict[str, Node], folder: str, zips: int) -> None:
        if folder.count("/") > MAX_DEPTH or zips > MAX_ZIPS_DEEP:
            raise _TooBigError(
                f"It has folders over {MAX_DEPTH} deep, or zips over {MAX_ZIPS_DEEP} deep. "
                "Hand in just the program."
            )
        if folder and not entries:
            self.files[folder] = b""
        # A file that is already called .py keeps its name, whatever else would like it.
        for name, node in sorted(entries.items(), key=lambda entry: not entry[0].endswith(".py")):
            self._count += 1
            self._bytes += node.size if isinstance(node, File) else 0
            if self._count > MAX_FILES or self._bytes > MAX_BYTES:
                raise _TooBigError(
                    f"It has over {MAX_FILES} files, or over {MAX_BYTES // 10**6} MB once unpacked. "
                    "Hand in only the program and its own files."
                )
            try:
                self._take(folder + name, node, zips)
            except _TooBigError:
                raise
            except UnusableError as error:
                self._unreadable.append(error)

    def the_script(self, known: str) -> str:
        given = [name for name, original in self._handed_in_as.items() if original == known]
        if known and given:
            return given[0]
        needs = {name: syntax.needs(self.files[name]) for name in self._handed_in_as}
        own = [name for name in needs if not _is_a_handout(name, self.files[name])]
        has_own_work = any(needs[name].connects for name in own)
        if self._unreadable and (known or not has_own_work):
            raise self._unreadable[0]  # it may well have been the work
        if not needs:
            found = ", ".join([name for name in self.files if not name.endswith("/")][:5])
            raise UnusableError(f"No Python file was handed in{f', only {found}' if found else ''}.")
        candidates = _likeliest(own if has_own_work else list(needs), needs)
        rivals = _in_folders_side_by_side(candidates[0], needs)
        if rivals or len({(_base_name(name), _text(self.files[name])) for name in candidates}) > 1:
            names = ", ".join(
                self._handed_in_as[name] for name in list(dict.fromkeys(candidates + rivals))[:6]
            )
            raise UnusableError(
                f"It is not clear which file is the work: {names}. Leave just one robot program. "
                "If these are different students, mark their folder by itself."
            )
        return candidates[0]

    def _take(self, path: str, node: Node, zips: int) -> None:
        if not isinstance(node, File):
            self.read(node.entries(), f"{path}/", zips)
        elif tree.is_zip(path, node):
            self.read(tree.opened(path, node).entries(), f"{path}/", zips + 1)
        elif programs.is_program(path):
            name = f"{programs.stem(path)}.py"
            name = f"{path}.py" if name in self.files else name
            self.files[name], self._handed_in_as[name] = programs.source(path, node.read()), path
        else:
            self.files[path] = node.read()


def _likeliest(candidates: list[str], needs: dict[str, syntax.Needs]) -> list[str]:
    def module(name: str) -> str:
        path = PurePosixPath(name)
        return path.parent.name if path.stem == "__init__" else path.stem

    def connects(name: str) -> bool:
        imported = (other for each, other in needs.items() if module(each) in needs[name].modules)
        return needs[name].connects or any(other.connects for other in imported)

    def is_not_a_test(name: str) -> bool:
        return not (module(name).startswith("test_") and not needs[name].connects)

    def is_not_a_helper(name: str) -> bool:
        importers = (each for each in candidates if each != name and module(name) in needs[each].modules)
        return not any(importers)

    tests: tuple[Callable[[str], bool], ...] = (connects, is_not_a_test, is_not_a_helper)
    for likely in tests:
        candidates = list(filter(likely, candidates)) or candidates
    return candidates


def _in_folders_side_by_side(script: str, needs: dict[str, syntax.Needs]) -> list[str]:
    """Robot programs, however broken or unchanged, that may be another student's: ada/a.py and bo/a.py."""
    home = PurePosixPath(script).parent

    def is_a_rival(path: PurePosixPath) -> bool:
        apart = not (path.is_relative_to(home) or home.is_relative_to(path.parent))
        return (
            apart and path.stem not in needs[script].modules and path.parent.name not in catalogue.lessons()
        )

    return [name for name in needs if "bugbot" in needs[name].modules and is_a_rival(PurePosixPath(name))]


def _base_name(name: str) -> str:
    """Without what a computer adds to a second copy."""
    return re.sub(r"(-\d+| \(\d+\)| copy| - Copy)$", "", PurePosixPath(name).name.partition(".")[0])


def _is_a_handout(name: str, content: bytes) -> bool:
    return (_base_name(name), _text(content)) in _handouts()


@cache
def _handouts() -> set[tuple[str, bytes]]:
    return {(path.stem, _text(path.read_bytes())) for path in catalogue.programs_handed_out()}


def _text(content: bytes) -> bytes:
    return content.replace(b"\r\n", b"\n")
