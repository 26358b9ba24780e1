"""One student's work, held in memory so that it can be marked anywhere."""

import ast
from pathlib import Path

from msgspec import Struct


class Submission(Struct, frozen=True):
    name: str
    script: str = ""
    files: dict[str, bytes] = {}
    """By path from the script's folder; the script is one of them."""
    problem: str = ""
    """Why it cannot be graded."""


def from_file(path: Path, others: set[Path]) -> Submission:
    """The script, with the modules beside it that it imports, but never one of the `others`."""
    try:
        files, pending = {}, [path]
        while pending:
            file = pending.pop()
            files[file.name] = file.read_bytes()
            beside = (file.with_name(f"{name}.py") for name in _imports(files[file.name]))
            pending += [
                each for each in beside if each.is_file() and each not in others and each.name not in files
            ]
    except OSError as error:
        return Submission(path.name, problem=f"Cannot read {path}: {error.strerror}.")
    return Submission(path.name, path.name, files)


def _imports(source: bytes) -> set[str]:
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError):
        return set()
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
    return {name.partition(".")[0] for name in names if name}
