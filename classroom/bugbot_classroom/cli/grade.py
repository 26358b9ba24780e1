"""Commands for marking."""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bugbot.errors import BugBotError
from bugbot_classroom import terminal
from bugbot_classroom.cli import options

if TYPE_CHECKING:
    from bugbot_classroom.grading.job import Plan
    from bugbot_classroom.grading.markbook import Markbook

_MOST_IN_DETAIL = 3

_task = click.option("--task", "task_name", required=True, metavar="NAME|FILE", help=options.TASK_HELP)
_seed = click.option(
    "--seed", type=options.SEED, default=1, metavar="N", help="Play seeds N, N+1, ...  [default: 1]"
)
_runs = click.option("--runs", type=click.IntRange(1, 1000), metavar="N", help="Play exactly N runs.")
_points = click.option(
    "--points", type=click.IntRange(1, 10_000), default=100, metavar="N", help="For a pass.  [default: 100]"
)


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path))
@_task
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), help="Save marks and reports here.")
@_seed
@_runs
@_points
@options.profile
@click.option("--jobs", type=click.IntRange(1, 256), metavar="N", help="Runs at once.  [default: all cores]")
@click.option("--scheduler", metavar="ADDRESS", help="Play the runs on this Dask cluster.")
@click.option("--trust", is_flag=True, help="Go ahead even where scripts cannot be confined.")
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
def grade(
    paths: tuple[Path, ...],
    task_name: str,
    out: Path | None,
    seed: int,
    runs: int | None,
    points: float,
    profile: str | None,
    jobs: int | None,
    scheduler: str | None,
    trust: bool,
    as_json: bool,
) -> None:
    """Mark one script, or a whole class, in the simulator.

    A PATH is a script, a notebook, a folder or a zip, such as a download from Moodle or Canvas.
    With --out, running the same command again carries on, and marks only what has changed.
    Exits 0 if all passed, 1 if some failed, and 2 if some could not be graded.

    \b
      bugbot grade starter.py --task wander
      bugbot grade submissions.zip --task wander --out marks
    """
    from bugbot_classroom.running import launch

    booth = launch.booth()  # first, as it warms up while the rest is imported

    from bugbot.private import require_pybullet
    from bugbot_classroom.grading import results, workers
    from bugbot_classroom.grading.markbook import Markbook
    from bugbot_classroom.intake import roster

    for path in paths:
        if out and (
            not path.exists() or path.resolve() == out.resolve()
        ):  # before any marks there are replaced
            why = "is also --out. Give the marks a folder of their own" if path.exists() else "does not exist"
            raise click.UsageError(f"{path} {why}.")
    entries = roster.find(paths)
    trust = trust or (len(paths) == 1 and paths[0].suffix.lower() != ".zip" and not paths[0].is_dir())
    plan = _plan(task_name, seed, runs, profile, trust=trust, keep_recordings=bool(out))
    if not scheduler:
        require_pybullet()
        _check_confinement(booth.obstacle, trust)
    archive = None
    if out:
        from bugbot_classroom.reports.archive import Archive

        archive = Archive(out, plan, [entry.student for entry in entries], points)
    marks = Markbook(entries, plan, archive)
    with ExitStack() as stack:
        if scheduler:
            with options.needs_extra("cluster"):
                pool, slots = stack.enter_context(workers.cluster(scheduler))
        else:
            slots = min(jobs or workers.usable_cores(), len(entries) * (runs or plan.task.file.runs))
            pool = stack.enter_context(workers.local(slots))
        try:
            terminal.show_progress(marks.fill(pool, slots), marks, len(entries))
        except KeyboardInterrupt:
            if out:
                click.echo(f"\n{len(marks)} marks are saved. Run the same command to carry on.", err=True)
            raise
    if archive:
        archive.finish(marks)
    if as_json:
        sys.stdout.buffer.writelines(results.as_json(marks))
    else:
        _summarise(marks, out)
    raise SystemExit(results.exit_status(marks))


def _plan(task_name: str, seed: int, runs: int | None, profile: str | None, **choices: bool) -> "Plan":
    from bugbot_classroom.grading.job import Plan
    from bugbot_lessons import task as tasks

    task = tasks.find(task_name)
    return Plan(task, seed, runs, options.scene(task.mat, seed, profile=profile), **choices)


def _check_confinement(obstacle: str, trust: bool) -> None:
    if obstacle and not trust:
        raise BugBotError(
            f"This computer cannot confine students' scripts ({obstacle}). "
            "They could read and change all that you can. Mark on Linux, or add --trust to take that risk."
        )
    if obstacle:
        click.echo(f"bugbot: running unconfined ({obstacle})", err=True)


def _summarise(marks: "Markbook", out: Path | None) -> None:
    if len(marks) <= _MOST_IN_DETAIL:
        click.echo("".join(f"{terminal.result_text(result)}\n\n" for _, result in marks), nl=False)
    else:
        terminal.print_table(marks)
    click.echo(terminal.BEHAVIOUR_ONLY)
    if out:
        reused = f" {marks.reused} of {len(marks)} were unchanged since last time." if marks.reused else ""
        click.echo(f"Open {out / 'report.html'} or {out / 'grades.csv'}.{reused}")
    elif len(marks) > _MOST_IN_DETAIL:
        click.echo("For a spreadsheet and a page for each student, add: --out marks")


@click.command()
@_task
@click.option("--out", type=options.NEW_FILE, default="autograder.zip", show_default=True, help="A new file.")
@_seed
@_runs
@_points
@options.profile
def gradescope(
    task_name: str, out: Path, seed: int, runs: int | None, points: float, profile: str | None
) -> None:
    """Build the zip that makes Gradescope mark a task."""
    from bugbot_classroom.gradescope import bundle

    plan = _plan(task_name, seed, runs, profile, trust=True)
    if out.exists():
        raise click.BadParameter(
            f"{out} is already there. Remove it, or pick another name.", param_hint="--out"
        )
    out.write_bytes(bundle.build(plan, points))
    click.echo(
        f"Wrote {out}. Upload it under Configure Autograder, and make the assignment worth {points:g}."
    )
