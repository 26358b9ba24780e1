"""One student's work, held in memory so that it can be marked anywhere."""

from pathlib import Path
from typing import Literal

from msgspec import Struct


class Student(Struct, frozen=True):
    name: str
    system: Literal["canvas", "moodle"] | None = None
    id: str = ""
    """In that system."""


class Submission(Struct, frozen=True):
    student: Student
    script: str = ""
    files: dict[str, bytes] = {}
    """By path from the top of the student's folder; the script is one of them. An empty folder ends in /."""
    problem: str = ""
    """Why it cannot be graded."""

    @classmethod
    def of_one_file(cls, path: Path) -> "Submission":
        return cls(Student(path.name), path.name, {path.name: path.read_bytes()})
