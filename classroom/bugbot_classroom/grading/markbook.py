"""A whole class's marks: taken from last time where nothing has changed, and otherwise played."""

import zlib
from collections.abc import Iterator
from concurrent.futures import Executor
from typing import TYPE_CHECKING

import msgspec

from bugbot_classroom.grading import grader
from bugbot_classroom.grading.job import Plan
from bugbot_classroom.grading.results import Result
from bugbot_classroom.intake.roster import Entry
from bugbot_classroom.intake.submission import Student, Submission

if TYPE_CHECKING:
    from bugbot_classroom.reports.archive import Archive


class Markbook:
    def __init__(self, entries: list[Entry], plan: Plan, archive: "Archive | None" = None) -> None:
        self.reused = 0
        self._entries, self._plan, self._archive = entries, plan, archive
        self._marks: dict[
            str, bytes
        ] = {}  # compressed, so that a big class takes no more room than a small one

    def __len__(self) -> int:
        return len(self._marks)

    def __iter__(self) -> Iterator[tuple[Student, Result]]:
        """In the order of the class."""
        for entry in self._entries:
            yield (
                entry.student,
                msgspec.json.decode(zlib.decompress(self._marks[entry.student.name]), type=Result),
            )

    def fill(self, workers: Executor, slots: int) -> Iterator[None]:
        """Yields whenever more marks are in."""
        for marking in grader.grade(self._unmarked(), self._plan, workers, slots):
            result = marking.result(self._plan)
            if self._archive:
                self._archive.keep(marking, result)
            self._note(result)
            yield

    def _unmarked(self) -> Iterator[Submission]:
        for entry in self._entries:
            submission = entry.load()
            if self._archive and (result := self._archive.recall(submission)):
                self.reused += 1
                self._note(result)
            else:
                yield submission

    def _note(self, result: Result) -> None:
        self._marks[result.submission] = zlib.compress(msgspec.json.encode(result), 1)
