"""A task: a mat, some limits and some rules, read from a TOML file."""

from functools import cache
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct, field

from bugbot.errors import BadFileError
from bugbot.sailing.courses import COURSES
from bugbot_lessons import catalogue
from bugbot_lessons.rules import AnyRule
from bugbot_lessons.rules.general import Finishes
from bugbot_lessons.rules.rule import Evidence, Metrics
from bugbot_lessons.rules.sailing import RaceRule
from bugbot_server import settings
from bugbot_server.recording import MAX_SECONDS, Check, Recording
from bugbot_sim import mat as mats
from bugbot_sim.mat import Mat

VERSION = 1
MAX_RUNS = 1000


class TaskFile(settings.Settings, frozen=True, kw_only=True):
    version: Annotated[int, Meta(ge=1)] = VERSION
    name: str = ""
    mat: str = "wander"
    runs: Annotated[int, Meta(ge=1, le=MAX_RUNS)] = 9
    extra_runs: Annotated[int, Meta(ge=0, le=MAX_RUNS)] = 12
    """Played as well when from a third to two thirds of the first runs pass."""
    time_limit: Annotated[float, Meta(gt=0, le=MAX_SECONDS)] = 300
    """Robot seconds."""
    thinking_limit: Annotated[float, Meta(ge=1, le=3600)] = 5
    """Processor seconds that a script may use without letting robot time pass."""
    processor_limit: Annotated[float, Meta(ge=1, le=36_000)] = 60
    """Processor seconds in one run."""
    rules: Annotated[list[AnyRule], Meta(min_length=1, max_length=50)] = field(name="rule")

    def __post_init__(self) -> None:
        for rule in self.rules:
            if isinstance(rule, Finishes) and rule.seconds - rule.slack > self.time_limit:
                raise ValueError(
                    f"no script can run for {rule.seconds:g} s, as time_limit is {self.time_limit:g}."
                )


class Verdict(Struct, frozen=True):
    passed: bool
    checks: list[Check]
    metrics: Metrics


class Task(Struct, frozen=True):
    name: str
    mat: Mat
    file: TaskFile

    def judge(self, recording: Recording) -> Verdict:
        """Also notes the checks in the recording."""
        run = Evidence(recording, self.mat)
        # The first check is always how the script ended, so a crash never passes.
        endings = [rule for rule in self.file.rules if isinstance(rule, Finishes)] or [Finishes()]
        rules = [*endings, *(rule for rule in self.file.rules if not isinstance(rule, Finishes))]
        metrics: Metrics = {
            "seconds": round(recording.seconds, 2),
            "distance_cm": round(float(run.driven[-1]), 1),
            "bumps": len(recording.contacts),
        }
        for rule in rules:
            metrics |= rule.metrics(run)
        checks = [rule.check(run) for rule in rules]
        recording.task, recording.checks = self.name, checks
        return Verdict(all(check.passed for check in checks), checks, metrics)

    def is_close(self, passes: int) -> bool:
        return self.file.runs <= 3 * passes <= 2 * self.file.runs


def find(name: str) -> Task:
    """A lesson's task, or a task file."""
    path = Path(name)
    if name in catalogue.lessons() or not (path.suffix or path.is_file()):
        return _read(catalogue.folder_of(name) / "task.toml", name)
    return _read(path, path.stem)


def usual_for(recording: Recording) -> Task | None:
    """The task of the lesson that the recording's mat belongs to."""
    return _by_mat().get(recording.mat.name) if recording.mat else None


@cache
def _by_mat() -> dict[str, Task]:
    return {task.mat.name: task for task in map(find, catalogue.lessons()) if task.mat.name != "empty"}


def _read(path: Path, default_name: str) -> Task:
    file = settings.read(path, TaskFile, VERSION)
    try:
        mat = mats.find(file.mat, path.parent)
    except BadFileError as error:
        raise BadFileError(f"{path}: mat: {error}") from None
    for rule in file.rules:
        if isinstance(rule, RaceRule) and mat.width != COURSES[rule.course].width:
            raise BadFileError(f'{path}: the course {rule.course} needs its own mat: mat = "{rule.course}"')
    return Task(file.name or default_name, mat, file)
