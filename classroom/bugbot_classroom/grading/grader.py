"""Decides which runs to play, keeps the workers busy, and turns runs into marks."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from dataclasses import dataclass, field

from msgspec import Struct, structs

from bugbot_classroom.grading.job import Job, play
from bugbot_classroom.grading.results import Result, RunResult
from bugbot_classroom.grading.submission import Submission
from bugbot_lessons.task import Task
from bugbot_sim.scene import Scene


class Plan(Struct, frozen=True):
    task: Task
    first_seed: int = 1
    exact_runs: int | None = None
    scene: Scene = Scene()
    """Which robot to simulate."""

    def job(self, submission: Submission, seed: int) -> Job:
        return Job(submission, self.task, structs.replace(self.scene, mat=self.task.mat, seed=seed), seed)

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


@dataclass
class _Marking:
    submission: Submission
    runs: list[RunResult] = field(default_factory=list)
    outstanding: int = 0
    problem: str = ""


def grade(
    submissions: Iterable[Submission], plan: Plan, workers: Executor, slots: int
) -> Iterator[tuple[Submission, Result]]:
    """Each submission with its mark, as it is decided. Only those being played are held in memory."""
    waiting = iter(submissions)
    queue: deque[tuple[_Marking, int]] = deque()
    playing: dict[Future[RunResult], _Marking] = {}

    def carry_on(marking: _Marking) -> Iterator[tuple[Submission, Result]]:
        marking.runs.sort(key=lambda run: run.seed)
        submission = marking.submission
        if marking.problem:
            yield submission, Result.ungraded(submission.name, plan.task.name, marking.problem)
        elif seeds := plan.seeds_after(marking.runs):
            marking.outstanding = len(seeds)
            queue.extend((marking, seed) for seed in seeds)
        else:
            yield submission, Result.of_runs(submission.name, plan.task.name, marking.runs)

    while True:
        while len(playing) < 2 * slots:
            if queue:
                marking, seed = queue.popleft()
                playing[workers.submit(play, plan.job(marking.submission, seed))] = marking
            elif submission := next(waiting, None):
                yield from carry_on(_Marking(submission, problem=submission.problem))
            else:
                break
        if not playing:
            return
        for future in wait(playing, return_when=FIRST_COMPLETED).done:
            marking = playing.pop(future)
            try:
                marking.runs.append(future.result())
            except Exception as error:  # a fault of the grader's is never the student's failure
                marking.problem = f"The grader failed: {error or type(error).__name__}"
            marking.outstanding -= 1
            if not marking.outstanding:
                yield from carry_on(marking)
