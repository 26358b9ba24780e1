"""The `bugbot` command. Each subcommand imports what it needs when it runs, so that `--help` is instant."""

import io
import os
import signal
import sys

import click

from bugbot.errors import BugBotError
from bugbot_classroom.cli import demo, grade, lesson, robots, run, serve, sim

COULD_NOT = 2


class _InOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            click.echo("\nStopped.", err=True)
            ctx.exit(130)


@click.group(
    cls=_InOrder,
    commands=[
        demo.demo,
        lesson.lesson,
        run.run,
        sim.sim,
        sim.watch,
        grade.grade,
        grade.gradescope,
        robots.pair,
        robots.use,
        robots.doctor,
        robots.calibrate,
        serve.serve,
        serve.upload,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="bugbot")
def bugbot() -> None:
    """Run and mark Python programs for a teaching robot or its simulator.

    New here? Try `bugbot demo`, and then `bugbot lesson`.
    """


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy's thread pool only slows the start
    sys.modules.setdefault("gymnasium", None)  # type: ignore[arg-type]  # slow to import, and unused here
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))  # so that clean-ups run
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name that the console cannot show is no reason to stop
    try:
        bugbot(prog_name="bugbot")
    except BugBotError as error:
        click.echo(f"bugbot: {error}", err=True)
        sys.exit(COULD_NOT)
    except OSError as error:
        click.echo(f"bugbot: {error.filename or 'system error'}: {error.strerror or error}.", err=True)
        sys.exit(COULD_NOT)
