from contextlib import suppress

import click

from bugbot import places
from bugbot.errors import BugBotError
from bugbot_classroom import terminal
from bugbot_classroom.cli import options


@click.command()
@click.option("--seed", type=options.SEED, default=1, metavar="N", help="Other mats, and other luck.")
def demo(seed: int) -> None:
    """Let a simulated robot learn to wander, and mark it."""
    from bugbot.private import require_pybullet
    from bugbot_classroom.grading import grader, workers
    from bugbot_classroom.grading.job import Plan
    from bugbot_classroom.intake.submission import Submission
    from bugbot_lessons import catalogue, task

    plan = Plan(task.find("wander"), seed, trust=True, keep_recordings=True)
    require_pybullet()
    click.echo("A simulated robot has 88 seconds to learn, from rewards alone, to wander among boxes.")
    solution = Submission.of_one_file(catalogue.folder_of("wander") / "solution.py")
    with workers.local(1) as pool:
        [marking] = grader.grade([solution], plan, pool, 1)
    result = marking.result(plan)
    if result.passed is None:
        raise BugBotError(result.summary)
    run = result.typical_run()
    click.echo(f"This is what it learned with seed {run.seed}. In each row it picks the bigger number.\n")
    click.echo(run.output)
    click.echo(terminal.checks_text(run.checks))
    click.echo("\nLearning takes some luck, so the mark is the majority of runs on different mats.")
    click.echo(f"wander: {terminal.outcome(result.outcome)}. {result.summary}.")
    with suppress(OSError):
        places.write_private(places.last_run(), marking.runs[result.runs.index(run)].recording)
        click.echo("\nWatch it learn:  bugbot watch")
    click.echo("Write your own:  bugbot lesson wander")
    raise SystemExit(0 if result.passed else 1)
