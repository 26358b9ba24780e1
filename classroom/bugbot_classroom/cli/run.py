from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bugbot_classroom import terminal
from bugbot_classroom.cli import options

if TYPE_CHECKING:
    from bugbot_lessons.task import Verdict
    from bugbot_server.recording import Recording


@click.command()
@click.argument("script", type=options.EXISTING_FILE)
@click.option("--task", "task_name", metavar="NAME|FILE", help=f"Judge the run. {options.TASK_HELP}")
@options.mat
@options.seed
@options.perfect
@options.profile
@click.option(
    "--robot", metavar="NAME", help='A paired robot, an address, or "sim", whatever the script says.'
)
@click.option("--watch", is_flag=True, help="Show the run on a live page, with a Stop button.")
@options.speed
@options.no_browser
@click.option("--record", type=options.NEW_FILE, help="Save the recording as JSON (.gz compresses it).")
def run(
    script: Path,
    task_name: str | None,
    mat: str | None,
    seed: int | None,
    perfect: bool,
    profile: str | None,
    robot: str | None,
    watch: bool,
    speed: float | None,
    no_browser: bool,
    record: Path | None,
) -> None:
    """Run a script once, with plain help for mistakes.

    Standard output is the script's own. --mat, --seed, --perfect and --profile mean the simulator.
    Exits 0 if the script finished (and passed its task), 1 if not, and 2 if it could not be run.

    \b
      bugbot run starter.py --task wander --seed 3 --watch
    """
    from bugbot.private import HOW_TO_WATCH
    from bugbot_classroom.running.attended import AttendedRun
    from bugbot_lessons import task as tasks
    from bugbot_server import recording_file

    simulate = mat is not None or seed is not None or perfect or profile is not None
    if simulate and robot not in (None, "sim"):
        raise click.UsageError(
            "--mat, --seed, --perfect and --profile mean the simulator, so leave --robot out."
        )
    if record and (record.suffix.lower() in (".py", ".toml", ".md") or not record.absolute().parent.is_dir()):
        raise click.UsageError(f"Cannot save a recording as {record}. Try --record run.json")
    if script.suffix.lower() == ".ipynb":
        raise click.UsageError("Run a notebook in Jupyter. `bugbot grade` can mark it as it is.")
    if speed and not watch:
        raise click.UsageError("--speed goes with --watch.")
    task = tasks.find(task_name) if task_name else None
    scene = options.scene(mat or (task.mat if task else None), seed, perfect, profile)
    attended = AttendedRun(scene, task, robot, simulate=simulate, must_record=bool(task or record or watch))
    with ExitStack() as stack:
        if watch:
            from bugbot_classroom.running.watching import Watching

            page = stack.enter_context(closing(Watching(script.name, task, speed, browser=not no_browser)))
            page.begin(attended.host, attended.stage)
        recording = attended.run(script)
        if watch:
            page.end(recording)
    verdict = task.judge(recording) if task else None
    if record:
        record.write_bytes(recording_file.file_bytes(recording, record.name))
    passed = _tell(script, recording, verdict)
    if recording.poses and recording_file.keep_as_the_last(recording):
        click.echo(HOW_TO_WATCH, err=True)
    raise SystemExit(0 if passed else 1)


def _tell(script: Path, recording: "Recording", verdict: "Verdict | None") -> bool:
    if verdict:
        click.echo("\n" + terminal.verdict_text(recording.task, verdict), err=True)
        if recording.connected and recording.mat is None:
            click.echo(terminal.OWN_SENSORS, err=True)
        return verdict.passed
    assert recording.ending
    if recording.ending.summary and not recording.ending.details:  # otherwise the script has said it
        click.echo(f"bugbot: {script.name}: {recording.ending.summary}", err=True)
    return recording.ending.kind == "finished"
