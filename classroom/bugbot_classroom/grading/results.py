"""The marks, as plain records. `grade --json` prints them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct, json, structs

from bugbot_classroom.intake.submission import Student
from bugbot_lessons.rules.rule import Metrics
from bugbot_server.recording import Check

Outcome = Literal["passed", "failed", "could not grade"]


class RunResult(Struct, frozen=True):
    seed: int
    passed: bool
    output: str
    checks: list[Check]
    metrics: Metrics
    error: str = ""
    """The student's lines of the traceback, if the script crashed."""


class Trouble(Struct, frozen=True):
    """A rule that some of a submission's runs failed."""

    runs: int
    seed: int
    check: Check
    """As it failed with `seed`."""


class Result(Struct, frozen=True):
    submission: str
    task: str
    passed: bool | None
    """None if it could not be graded."""
    outcome: Outcome
    summary: str
    runs: list[RunResult]
    reason: str = ""
    """The main reason that it did not pass."""
    script: str = ""
    """Which of the student's files was run."""

    @classmethod
    def of_runs(cls, submission: str, task: str, runs: list[RunResult], script: str) -> "Result":
        passes = sum(run.passed for run in runs)
        passed = 2 * passes > len(runs)
        summary = f"{passes} of {len(runs)} runs passed"
        result = cls(submission, task, passed, "passed" if passed else "failed", summary, runs, script=script)
        if passed:
            return result
        worst = max(result.troubles(), key=lambda trouble: trouble.runs).check
        return structs.replace(result, reason=f"{worst.name}: {worst.message}"[:300])

    @classmethod
    def ungraded(cls, submission: str, task: str, why: str) -> "Result":
        return cls(submission, task, None, "could not grade", why, [], why)

    @property
    def passes(self) -> int:
        return sum(run.passed for run in self.runs)

    def typical_run(self) -> RunResult:
        """The first run that agrees with the mark."""
        return next(run for run in self.runs if run.passed == self.passed)

    def troubles(self) -> list[Trouble]:
        """In the order of the rules. A run that crashed counts for that alone: the rest follows."""
        troubles = []
        for rule in range(len(self.runs[0].checks) if self.runs else 0):
            judged = [run for run in self.runs if rule == 0 or not run.error]
            failed = [(run.seed, run.checks[rule]) for run in judged if not run.checks[rule].passed]
            if failed:
                troubles.append(Trouble(len(failed), *failed[0]))
        return troubles


Marks = Iterable[tuple[Student, Result]]
"""A class's, which can be gone through more than once."""


def as_json(marks: Marks) -> Iterator[bytes]:
    yield b"["
    for index, (_, result) in enumerate(marks):
        yield b",\n" * (index > 0) + json.format(json.encode(result))
    yield b"]\n"


def exit_status(marks: Marks) -> int:
    outcomes = Counter(result.outcome for _, result in marks)
    return 2 if outcomes["could not grade"] else 1 if outcomes["failed"] else 0
