"""Marks the one submission in a Gradescope container."""

import json
import sys
from pathlib import Path
from typing import Any

import msgspec

from bugbot_classroom.gradescope.bundle import Assignment
from bugbot_classroom.grading import workers
from bugbot_classroom.grading.grader import FAULT
from bugbot_classroom.grading.markbook import Markbook
from bugbot_classroom.grading.results import Result
from bugbot_classroom.intake import tree
from bugbot_classroom.intake.roster import Entry
from bugbot_classroom.intake.submission import Student


def main(root: Path) -> None:
    assignment = msgspec.json.decode((root / "source/assignment.json").read_bytes(), type=Assignment)
    entry = Entry(Student("submission"), tree.inside("", tree.on_disk(root / "submission")))
    marks = Markbook([entry], assignment.plan)
    with workers.local(1) as pool:  # the container has half a processor
        list(marks.fill(pool, 1))
    [(_, result)] = marks
    if result.summary.startswith(FAULT):
        sys.exit(result.summary)  # with no results, Gradescope reports its own failure and not a zero
    (root / "results").mkdir(exist_ok=True)
    (root / "results/results.json").write_text(json.dumps(_for_gradescope(result, assignment.points)))


def _for_gradescope(result: Result, points: float) -> dict[str, Any]:
    tests = []
    if result.runs:
        run = result.typical_run()
        for check in run.checks:
            output = f"Seed {run.seed}: {check.message}" + (f"\nHint: {check.hint}" if check.hint else "")
            tests.append(
                {"name": check.name, "status": "passed" if check.passed else "failed", "output": output}
            )
        printed = "\n".join(filter(None, (run.output, run.error)))
        tests.append({"name": f"What it printed with seed {run.seed}", "status": "passed", "output": printed})
    return {
        "score": points if result.passed else 0,
        "output": f"{result.task}: {result.outcome}. {result.summary}",
        "output_format": "text",
        "tests": [
            test | {"output_format": "text", "name_format": "text", "visibility": "visible"} for test in tests
        ],
    }


if __name__ == "__main__":
    main(Path(sys.argv[1]))
