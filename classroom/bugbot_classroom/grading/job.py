"""One run of one submission: the unit of work that goes to a worker, which needs no shared disk."""

from pathlib import Path

from msgspec import Struct, field, structs

from bugbot_classroom.grading.results import RunResult
from bugbot_classroom.intake.submission import Submission
from bugbot_classroom.running import launch
from bugbot_classroom.running.host import Host
from bugbot_classroom.running.limits import Limits
from bugbot_classroom.running.stage import Stage
from bugbot_lessons.task import Task
from bugbot_server.recording import Recording
from bugbot_server.recording_file import file_bytes
from bugbot_sim.scene import Scene

SHOWN_OUTPUT = 20_000
"""Characters of output kept in a result: the start and the end."""


class Plan(Struct, frozen=True):
    """How every submission is to be marked."""

    task: Task
    first_seed: int = 1
    exact_runs: int | None = None
    scene: Scene = field(default_factory=Scene)
    """Which robot to simulate."""
    trust: bool = False
    """Whether to go ahead where scripts cannot be confined."""
    keep_recordings: bool = False

    def seeds_after(self, played: list[RunResult]) -> range:
        """The next seeds to play. Empty once the mark is decided."""
        usual = self.task.file.runs
        wanted = self.exact_runs or usual
        if (
            not self.exact_runs
            and len(played) == usual
            and self.task.is_close(sum(run.passed for run in played))
        ):
            wanted += self.task.file.extra_runs
        return range(self.first_seed + len(played), self.first_seed + wanted)


class Played(Struct, frozen=True):
    result: RunResult
    recording: bytes = b""
    """As a .json.gz file."""


def play(plan: Plan, submission: Submission, seed: int) -> Played:
    recording = _record(plan, submission, seed)
    verdict = plan.task.judge(recording)
    error = recording.ending.details if recording.ending else ""
    result = RunResult(
        seed, verdict.passed, _shortened(recording.text), verdict.checks, verdict.metrics, error
    )
    return Played(result, file_bytes(recording, ".gz") if plan.keep_recordings else b"")


def _record(plan: Plan, submission: Submission, seed: int) -> Recording:
    booth = launch.booth()
    if booth.obstacle and not plan.trust:
        raise launch.GraderError(f"this worker cannot confine scripts: {booth.obstacle}")
    with booth.scratch() as scratch:
        folder = Path(scratch, "work")
        for name, content in submission.files.items():
            (folder / name.rpartition("/")[0]).mkdir(parents=True, exist_ok=True)
            if not name.endswith("/"):
                (folder / name).write_bytes(content)
        stage = Stage(structs.replace(plan.scene, mat=plan.task.mat, seed=seed), transcript=False)
        host = Host(stage, Limits.of(plan.task))
        if any(b"numpy" in content for name, content in submission.files.items() if name.endswith(".py")):
            booth.expect_numpy()
        return host.run(folder / submission.script, seed, scratch, booth.launch, capture=True)


def _shortened(text: str) -> str:
    if len(text) <= SHOWN_OUTPUT:
        return text
    half = SHOWN_OUTPUT // 2
    return f"{text[:half]}\n[... {len(text) - 2 * half:,} characters left out ...]\n{text[-half:]}"
