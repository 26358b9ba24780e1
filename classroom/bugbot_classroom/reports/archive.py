"""Saves each mark as it is decided, finds it again next time, and writes the class's files at the end."""

import hashlib
import importlib
import re
from pathlib import Path

import msgspec

from bugbot_classroom import PACKAGES
from bugbot_classroom.grading.grader import Marking
from bugbot_classroom.grading.job import Plan
from bugbot_classroom.grading.results import Marks, Result, as_json
from bugbot_classroom.intake.submission import Student, Submission
from bugbot_classroom.intake.tree import OUR_FOLDER
from bugbot_classroom.reports import gradebooks, pages
from bugbot_classroom.reports.out_folder import OutFolder


class _Saved(msgspec.Struct):
    fingerprint: str
    """Of all that the mark depends on."""
    result: Result


class Archive:
    def __init__(self, path: Path, plan: Plan, students: list[Student], points: float) -> None:
        self._folder = OutFolder(path)
        self._plan, self._points = plan, points
        self._systems = sorted({student.system for student in students if student.system})
        self._method = _our_own_code() + msgspec.json.encode(msgspec.structs.replace(plan, trust=False))
        names = ["grades.csv", "results.json", "report.html", *(f"{system}.csv" for system in self._systems)]
        for name in (*names, *(page_of(student) for student in students)):
            self._folder.check(name)  # now, rather than after the wait

    def recall(self, submission: Submission) -> Result | None:
        student = submission.student
        try:
            saved = msgspec.json.decode((self._folder.path / _mark_of(student)).read_bytes(), type=_Saved)
        except (OSError, msgspec.DecodeError):
            return None
        files = [page_of(student), *(_recording_of(student, run.seed) for run in saved.result.runs)]
        intact = all((self._folder.path / name).exists() for name in files)
        return saved.result if intact and saved.fingerprint == self._fingerprint(submission) else None

    def keep(self, marking: Marking, result: Result) -> None:
        student, folder = marking.submission.student, self._folder
        folder.remove(_mark_of(student))  # or a kill could leave the old mark beside the new page
        runs = marking.runs if result.runs else []
        recordings = {_recording_of(student, run.result.seed): run.recording for run in runs}
        for old in (folder.path / _recording_of(student, 0)).parent.glob("*"):
            folder.remove(old.relative_to(folder.path).as_posix())
        for name, recording in recordings.items():
            folder.write(name, [recording])
        folder.write(page_of(student), pages.student(result, list(recordings.values())))
        if result.passed is not None:  # what could not be graded is tried again
            folder.write(
                _mark_of(student),
                [msgspec.json.encode(_Saved(self._fingerprint(marking.submission), result))],
            )

    def finish(self, marks: Marks) -> None:
        self._folder.write("grades.csv", [gradebooks.spreadsheet(marks, self._points)])
        for system in self._systems:
            self._folder.write(f"{system}.csv", [gradebooks.for_import(system, marks, self._points)])
        for absent in {"canvas", "moodle"}.difference(self._systems):
            self._folder.remove(f"{absent}.csv")  # it would be some other class's
        self._folder.write("results.json", as_json(marks))
        self._folder.write("report.html", pages.overview(marks, self._plan.task.name, page_of))

    def _fingerprint(self, submission: Submission) -> str:
        return hashlib.sha256(self._method + msgspec.msgpack.encode(submission)).hexdigest()


def page_of(student: Student) -> str:
    return f"students/{_file_name(student)}.html"


def _recording_of(student: Student, seed: int) -> str:
    return f"recordings/{_file_name(student)}/seed-{seed}.json.gz"


def _mark_of(student: Student) -> str:
    return f"{OUR_FOLDER}/marks/{_file_name(student)}.json"


def _file_name(student: Student) -> str:
    """Safe on any system, and different for names that differ only in case or punctuation."""
    words = re.sub(r"\W+", "-", student.name).strip("-")[:50] or "student"
    return f"{words}-{hashlib.sha256(student.name.encode()).hexdigest()[:6]}"


def _our_own_code() -> bytes:
    """A different bugbot might give a different mark."""
    checksum = hashlib.sha256()
    for package in PACKAGES:
        for path in sorted(Path(importlib.import_module(package).__path__[0]).rglob("*.py")):
            checksum.update(path.read_bytes())
    return checksum.digest()
