from pathlib import Path

import click

from bugbot_classroom import terminal
from bugbot_classroom.cli import options


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--task", "task_name", required=True, metavar="NAME|FILE", help=options.TASK_HELP)
@click.option(
    "--seed", type=options.SEED, default=1, metavar="N", help="Play seeds N, N+1, ...  [default: 1]"
)
@click.option("--runs", type=click.IntRange(1, 1000), metavar="N", help="Play exactly N runs.")
@click.option("--jobs", type=click.IntRange(1, 256), metavar="N", help="Runs at once.  [default: all cores]")
@options.profile
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
def grade(
    paths: tuple[Path, ...],
    task_name: str,
    seed: int,
    runs: int | None,
    jobs: int | None,
    profile: str | None,
    as_json: bool,
) -> None:
    """Mark scripts in the simulator. The majority of several runs decides.

    Exits 0 if all passed, 1 if some failed, and 2 if some could not be graded.
    """
    import msgspec

    from bugbot.private import require_pybullet
    from bugbot_classroom.grading import grader, results, submission, workers
    from bugbot_lessons import task as tasks

    require_pybullet()
    task = tasks.find(task_name)
    plan = grader.Plan(task, seed, runs, options.scene(task.mat, seed, profile=profile))
    submissions = [submission.from_file(path, set(paths)) for path in paths]
    jobs = min(jobs or workers.usable_cores(), len(paths) * (runs or plan.task.file.runs))
    with workers.local(jobs) as pool:
        marks = {id(work): mark for work, mark in grader.grade(submissions, plan, pool, jobs)}
    ordered = [marks[id(work)] for work in submissions]
    if as_json:
        click.echo(msgspec.json.format(msgspec.json.encode(ordered)))
    else:
        click.echo("\n\n".join([*map(terminal.result_text, ordered), terminal.BEHAVIOUR_ONLY]))
    raise SystemExit(results.exit_status(ordered))
