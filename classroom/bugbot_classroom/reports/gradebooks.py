"""Marks as CSV: for a spreadsheet, and for Canvas's and Moodle's imports."""

import csv
import html
import io
import itertools
import re
from collections.abc import Iterable, Sequence

from bugbot_classroom.grading.results import Marks, Result

# Where commas are decimal points, Excel splits at semicolons instead, so a formula could start after one.
_FORMULA_START = re.compile(r"(^|;)(?=[\s\"]*[=+\-@\uff1d\uff0b\uff0d\uff20])")


def spreadsheet(marks: Marks, points: float) -> bytes:
    heading = ["Submission", "ID", "Task", "Outcome", "Points", "Runs passed", "Runs", "Why"]
    return _csv(
        heading,
        (
            [s.name, s.id, r.task, r.outcome, _score(r, points), r.passes, len(r.runs), r.reason]
            for s, r in marks
        ),
    )


def for_import(system: str, marks: Marks, points: float) -> bytes:
    known = ((student, result) for student, result in marks if student.system == system)
    if system == "canvas":
        task = next(result.task for _, result in marks)
        rows = ([student.name, student.id, "", _score(result, points)] for student, result in known)
        return _csv(["Student", "ID", "Section", task], rows)
    rows = (
        [f"Participant {student.id}", _score(result, points), "", _html_feedback(result)]
        for student, result in known
    )
    return _csv(["Identifier", "Grade", "Last modified (grade)", "Feedback comments"], rows)


def _score(result: Result, points: float) -> str:
    """Blank for work that could not be graded, which is not the same as zero."""
    return "" if result.passed is None else f"{points * result.passed:g}"


def _html_feedback(result: Result) -> str:
    """Moodle shows feedback as HTML, and a reason can quote the student's own text."""
    return html.escape(". ".join(dict.fromkeys(filter(None, (result.summary, result.reason)))), quote=False)


def _csv(heading: list[str], rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([_as_text(cell) for cell in row] for row in itertools.chain([heading], rows))
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel misreads accents


def _as_text(cell: object) -> str:
    return _FORMULA_START.sub(r"\1'", re.sub(r"[\x00-\x1f\x7f]", " ", str(cell)))
