"""One run of one submission: the unit of work that goes to a worker."""

import tempfile
from pathlib import Path

from msgspec import Struct

from bugbot_classroom.grading.results import RunResult
from bugbot_classroom.grading.submission import Submission
from bugbot_classroom.running import launch
from bugbot_classroom.running.host import Host
from bugbot_classroom.running.limits import Limits
from bugbot_classroom.running.stage import Stage
from bugbot_lessons.task import Task
from bugbot_server.recording import Recording
from bugbot_sim.scene import Scene

SHOWN_OUTPUT = 20_000
"""Characters of output kept in a result: the start and the end."""


class Job(Struct, frozen=True):
    submission: Submission
    task: Task
    scene: Scene
    seed: int


def play(job: Job) -> RunResult:
    recording = record(job)
    verdict = job.task.judge(recording)
    error = recording.ending.details if recording.ending else ""
    return RunResult(
        job.seed, verdict.passed, _shortened(recording.text), verdict.checks, verdict.metrics, error
    )


def record(job: Job) -> Recording:
    with tempfile.TemporaryDirectory(prefix="bugbot-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch, "work")
        for name, content in job.submission.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        host = Host(Stage(job.scene, transcript=False), Limits.of(job.task))
        return host.run(
            folder / job.submission.script, job.seed, Path(scratch), launch.unattended, capture=True
        )


def _shortened(text: str) -> str:
    if len(text) <= SHOWN_OUTPUT:
        return text
    half = SHOWN_OUTPUT // 2
    return f"{text[:half]}\n[... {len(text) - 2 * half:,} characters left out ...]\n{text[-half:]}"
