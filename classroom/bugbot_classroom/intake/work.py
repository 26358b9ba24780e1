"""Turns one student's files into a submission: within limits, and with the right file as the script."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from bugbot_classroom.intake import programs, tree
from bugbot_classroom.intake.submission import Student, Submission
from bugbot_classroom.intake.tree import MAX_BYTES, File, Node, UnusableError

MAX_FILES = 500
MAX_DEPTH = 12
MAX_ZIPS_DEEP = 3


def load(student: Student, entries: dict[str, Node], handed_out: set[bytes], script: str = "") -> Submission:
    """`handed_out` holds the lesson's own programs, and `script` is the work, if that is already known."""
    try:
        files: dict[str, bytes] = {}
        for name, content in _Reader().files(entries, "", 0):
            if programs.is_program(name):
                content = programs.source(name, content)
                plain = programs.stem(name) + ".py"
                name, script = (
                    (name + ".py" if plain in files else plain),
                    (plain if name == script else script),
                )
            files[name] = content
        return Submission(student, script or _the_work(files, handed_out), files)
    except UnusableError as error:
        return Submission(student, problem=tree.readable(str(error)))


class _Reader:
    def __init__(self) -> None:
        self._count = self._bytes = 0

    def files(self, entries: dict[str, Node], folder: str, zips: int) -> Iterator[tuple[str, bytes]]:
        if folder.count("/") > MAX_DEPTH or zips > MAX_ZIPS_DEEP:
            raise UnusableError(
                f"It has folders over {MAX_DEPTH} deep, or zips over {MAX_ZIPS_DEEP} deep. "
                "Hand in just the program."
            )
        for name, node in entries.items():
            self._count += 1
            self._bytes += node.size if isinstance(node, File) else 0
            if self._count > MAX_FILES or self._bytes > MAX_BYTES:
                raise UnusableError(
                    f"It has over {MAX_FILES} files, or over {MAX_BYTES // 10**6} MB once unpacked. "
                    "Hand in only the program and its own files."
                )
            if not isinstance(node, File):
                yield from self.files(node.entries(), f"{folder}{name}/", zips)
            elif tree.is_zip(name, node):
                yield from self.files(tree.opened(name, node).entries(), f"{folder}{name}/", zips + 1)
            else:
                yield folder + name, node.read()


def _the_work(files: dict[str, bytes], handed_out: set[bytes]) -> str:
    needs = {name: programs.needs(content) for name, content in files.items() if name.endswith(".py")}
    if not needs:
        found = f"only {', '.join(list(files)[:5])}" if files else "nothing"
        raise UnusableError(f"There is no Python file in it: it holds {found}. Hand in the .py file.")

    def imported(name: str) -> bool:
        path = PurePosixPath(name)
        module = path.parent.name if path.stem == "__init__" else path.stem
        return any(module in other.modules for each, other in needs.items() if each != name)

    def connects(name: str) -> bool:
        return needs[name].connects or any(
            other.connects and PurePosixPath(each).stem in needs[name].modules
            for each, other in needs.items()
        )

    candidates = list(needs)
    for likely in (
        connects,
        lambda name: not imported(name),
        lambda name: _text(files[name]) not in handed_out,
    ):
        candidates = list(filter(likely, candidates)) or candidates
    if len({_text(files[name]) for name in candidates}) > 1:
        raise UnusableError(
            f"It is not clear which file is the work: {', '.join(candidates[:6])}. "
            "Leave just one robot program."
        )
    return candidates[0]


def _text(content: bytes) -> bytes:
    return content.replace(b"\r\n", b"\n")
