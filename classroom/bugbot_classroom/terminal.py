"""Verdicts and marks as text for a terminal."""

import re
import sys
import textwrap
from collections import Counter
from collections.abc import Iterator, Sized
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from bugbot_classroom.grading.results import Marks, Result
    from bugbot_lessons.task import Verdict
    from bugbot_server.recording import Check

BEHAVIOUR_ONLY = "A mark is for what the robot did. It does not show whether the program learned it."

OWN_SENSORS = "This was judged from the robot's own sensors, which can drift or miss a gentle bump."

_COLOURS = {"passed": "green", "failed": "red", "could not grade": "yellow"}


def plain(text: str) -> str:
    """A student's text, with nothing left in it that a terminal would obey."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", text.replace("\t", " "))


def outcome(word: str) -> str:
    return click.style(word.upper(), fg=_COLOURS[word], bold=True)


def verdict_text(task: str, verdict: "Verdict") -> str:
    return (
        f"{plain(task)}: {outcome('passed' if verdict.passed else 'failed')}\n{checks_text(verdict.checks)}"
    )


def checks_text(checks: "list[Check]") -> str:
    lines = []
    for check in checks:
        sign = click.style("ok  ", fg="green") if check.passed else click.style("FAIL", fg="red")
        lines.append(f"  {sign} {plain(check.name)}: {plain(check.message)}")
        if check.hint:
            lines.append(f"       Hint: {plain(check.hint)}")
    return "\n".join(lines)


def print_table(marks: "Marks") -> None:
    from rich.box import SIMPLE_HEAD
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    headings = (
        Column("submission", overflow="fold"),
        Column("mark", no_wrap=True),
        "runs",
        Column("why", overflow="fold"),
    )
    table, outcomes = Table(*headings, box=SIMPLE_HEAD, show_edge=False, pad_edge=False), Counter[str]()
    for _, result in marks:
        outcomes[result.outcome] += 1
        runs = f"{result.passes}/{len(result.runs)}" if result.runs else ""
        mark = Text(result.outcome, _COLOURS[result.outcome])
        table.add_row(Text(plain(result.submission)), mark, runs, Text(plain(result.reason)))
    Console(width=None if sys.stdout.isatty() else 200).print(table)
    click.echo(", ".join(f"{outcomes[word]} {word}" for word in _COLOURS if outcomes[word]) + ".")


def result_text(result: "Result") -> str:
    lines = [f"{plain(result.submission)}: {outcome(result.outcome)}. {plain(result.summary)}"]
    for trouble in result.troubles():
        check = trouble.check
        lines.append(f"  {plain(check.name)}: failed in {trouble.runs} of {len(result.runs)}")
        lines.append(f"    Seed {trouble.seed}: {plain(check.message)}")
        if not result.passed:
            lines.append(f"    Hint: {plain(check.hint)}")
    if error := next((run.error for run in result.runs if run.error), None):
        lines.append(textwrap.indent(plain(error.rpartition("\nHint: ")[0] or error), "  | "))
    return "\n".join(lines)


def show_progress(work: Iterator[None], done: Sized, total: int) -> None:
    """Do the work, with a bar if someone is watching a class being marked."""
    hidden = total == 1 or not sys.stderr.isatty()
    with click.progressbar(
        length=total, label="Marking", show_pos=True, file=sys.stderr, hidden=hidden
    ) as bar:
        for _ in work:
            bar.update(len(done) - bar.pos)
