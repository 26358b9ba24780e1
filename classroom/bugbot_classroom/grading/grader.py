"""Keeps the workers busy, and turns runs into marks."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from dataclasses import dataclass, field

from bugbot_classroom.grading.job import Plan, Played, play
from bugbot_classroom.grading.results import Result
from bugbot_classroom.intake.submission import Submission

FAULT = "The grader failed"


@dataclass
class Marking:
    submission: Submission
    problem: str
    runs: list[Played] = field(default_factory=list)
    outstanding: int = 0

    def result(self, plan: Plan) -> Result:
        name = self.submission.student.name
        if self.problem:
            return Result.ungraded(name, plan.task.name, self.problem)
        return Result.of_runs(name, plan.task.name, [run.result for run in self.runs], self.submission.script)


def grade(submissions: Iterable[Submission], plan: Plan, workers: Executor, slots: int) -> Iterator[Marking]:
    """Each marking, as soon as it is decided. Only those being played are held in memory."""
    waiting = iter(submissions)
    queue: deque[tuple[Marking, int]] = deque()
    playing: dict[Future[Played], Marking] = {}

    def carry_on(marking: Marking) -> Iterator[Marking]:
        marking.runs.sort(key=lambda run: run.result.seed)
        seeds = range(0) if marking.problem else plan.seeds_after([run.result for run in marking.runs])
        marking.outstanding = len(seeds)
        queue.extend((marking, seed) for seed in seeds)
        if not seeds:
            yield marking

    while True:
        while len(playing) < 2 * slots:
            if queue:
                marking, seed = queue.popleft()
                playing[workers.submit(play, plan, marking.submission, seed)] = marking
            elif submission := next(waiting, None):
                yield from carry_on(Marking(submission, submission.problem))
            else:
                break
        if not playing:
            return
        for future in wait(playing, return_when=FIRST_COMPLETED).done:
            marking = playing.pop(future)
            try:
                marking.runs.append(future.result())
            except Exception as error:  # a fault of the grader's is never the student's failure
                marking.problem = f"{FAULT}: {str(error) or type(error).__name__}"
            marking.outstanding -= 1
            if not marking.outstanding:
                yield from carry_on(marking)
