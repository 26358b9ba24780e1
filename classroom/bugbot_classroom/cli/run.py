from pathlib import Path

import click

from bugbot_classroom import terminal
from bugbot_classroom.cli import options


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
@click.option("--record", type=options.NEW_FILE, help="Save the recording as JSON (.gz compresses it).")
def run(
    script: Path,
    task_name: str | None,
    mat: str | None,
    seed: int | None,
    perfect: bool,
    profile: str | None,
    robot: str | None,
    record: Path | None,
) -> None:
    """Run a script once, with plain help for mistakes.

    Standard output is the script's own. --mat, --seed, --perfect and --profile mean the simulator.
    Exits 0 if the script finished (and passed its task), 1 if not, and 2 if it could not be run.

    \b
      bugbot run starter.py --task wander --seed 3
    """
    from bugbot_classroom.running import attended
    from bugbot_lessons import task as tasks
    from bugbot_server.recording import file_bytes

    simulate = mat is not None or seed is not None or perfect or profile is not None
    if simulate and robot not in (None, "sim"):
        raise click.UsageError(
            "--mat, --seed, --perfect and --profile mean the simulator, so leave --robot out."
        )
    if record and (record.suffix == ".py" or not record.absolute().parent.is_dir()):
        raise click.UsageError(f"Cannot save a recording as {record}. Try --record run.json")
    if script.suffix.lower() == ".ipynb":
        raise click.UsageError("Run a notebook in Jupyter. `bugbot grade` can mark it as it is.")
    task = tasks.find(task_name) if task_name else None
    scene = options.scene(mat or (task.mat if task else None), seed, perfect, profile)
    recording = attended.run(script, scene, task, robot, simulate=simulate, must_record=bool(task or record))
    if record:
        record.write_bytes(file_bytes(recording, record.name))
    assert recording.ending
    if task is None:
        if recording.ending.kind == "stopped" or (recording.ending.summary and not recording.ending.details):
            click.echo(f"bugbot: {script.name}: {recording.ending.summary}", err=True)
        raise SystemExit(0 if recording.ending.kind == "finished" else 1)
    verdict = task.judge(recording)
    click.echo("\n" + terminal.verdict_text(task.name, verdict), err=True)
    if recording.connected and recording.mat is None:
        click.echo(terminal.OWN_SENSORS, err=True)
    raise SystemExit(0 if verdict.passed else 1)
