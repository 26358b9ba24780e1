"""Commands for watching a robot."""

import secrets
import threading
from contextlib import ExitStack, closing
from pathlib import Path

import click

from bugbot import choose, places
from bugbot.errors import BadFileError
from bugbot_classroom.cli import options

_CLASS_PAGE_PORT = 5600


@click.command()
@options.mat
@options.seed
@options.perfect
@options.profile
@click.option(
    "--task", "task_name", metavar="NAME|FILE", help="The rules to show.  [default: the mat's lesson]"
)
@options.speed
@options.no_browser
@click.option(
    "--port", type=options.PORT, metavar="N", help="For scripts.  [default: any; shared, from 5601]"
)
@click.option("--page-port", type=options.PORT, metavar="N", help="For pages.  [default: any; shared, 5600]")
@options.sharing
@click.option(
    "--seats", type=click.IntRange(1, 100), default=40, metavar="N", help="With --share.  [default: 40]"
)
def sim(
    mat: str | None,
    seed: int | None,
    perfect: bool,
    profile: str | None,
    task_name: str | None,
    speed: float | None,
    no_browser: bool,
    port: int | None,
    page_port: int | None,
    share: bool,
    host: str | None,
    new_code: bool,
    seats: int,
) -> None:
    """Open a simulator's live page. Your scripts then drive the robot on it.

    With --share, each student of a class gets a mat and a page of their own, and you see them all.
    """
    from bugbot.private import require_pybullet
    from bugbot_classroom.hall import loop, rooms
    from bugbot_classroom.viewer.website import open_in_browser
    from bugbot_lessons import task as tasks
    from bugbot_server.sharing import Share

    require_pybullet()
    task = tasks.find(task_name) if task_name else None
    lesson = rooms.Lesson(
        options.scene(mat or (task.mat if task else None), seed, perfect, profile), task, speed
    )
    with ExitStack() as stack:
        if teacher := options.share("teacher", share, host, new_code):
            shares = [Share(f"seat {number}", host, new_code=new_code) for number in range(1, seats + 1)]
            page_port = page_port if page_port is not None else _CLASS_PAGE_PORT if port is None else 0
            first = _CLASS_PAGE_PORT + 1 if port is None else port
            seated, page = rooms.for_a_class(stack, lesson, teacher, shares, first, page_port)
            desks = [seat.desk for seat in seated]
            for number, seat in enumerate(seated, 1):
                click.echo(f"Seat {number}: bugbot pair {seat.code} --name class")
            click.echo(f"Simulators ready. Your page, which you should keep to yourself, is {page}")
        else:
            desk, page = rooms.for_one(stack, lesson, port or 0, page_port or 0)
            desks = [desk]
            click.echo(f"Simulator ready at {desk.listener.address}. Watch at {page}")
            if (usual := choose.wanted(None)).lower() != choose.SIMULATOR:
                warning = (
                    f"Careful: your scripts drive {usual}, not this simulator. To switch, run: bugbot use sim"
                )
                click.secho(warning, fg="yellow", bold=True)
        click.echo("Ctrl-C ends it.")
        if not no_browser:
            open_in_browser(page)
        loop.serve(desks)


@click.command()
@click.argument("path", metavar="[RECORDING]", required=False, type=options.EXISTING_FILE)
@click.option(
    "--html", type=options.NEW_FILE, help="Write the replay as one file that plays anywhere, offline."
)
@options.no_browser
def watch(path: Path | None, html: Path | None, no_browser: bool) -> None:
    """Replay your last run, or a RECORDING."""
    from bugbot_classroom.viewer import pages
    from bugbot_lessons import task as tasks
    from bugbot_server import recording_file

    if path is None and not places.last_run().exists():
        raise BadFileError("There is no run to watch yet. Run a script first, or try `bugbot demo`.")
    if html and html.suffix.lower() not in (".html", ".htm"):
        raise click.BadParameter(f"{html} should end in .html", param_hint="--html")
    recording = recording_file.load(path or places.last_run())
    if not recording.checks and (task := tasks.usual_for(recording)):
        task.judge(recording)
    page = pages.whole(
        "watch.html", "bugbot replay", pages.REPLAY, [recording_file.file_bytes(recording, ".gz")]
    )
    if html:
        html.write_bytes(page)
        click.echo(f"Wrote {html}")
        return

    from bugbot_classroom.viewer.website import Website, open_in_browser

    # Served rather than opened as a file, since a browser in a sandbox cannot read hidden folders.
    with closing(Website()) as website:
        address = website.add_page(secrets.token_urlsafe(16), lambda: page)
        click.echo(f"Watch at {address}\nCtrl-C ends this.")
        if not no_browser:
            open_in_browser(address)
        while not threading.Event().wait(0.5):  # in short waits, so that Windows notices Ctrl-C
            pass
