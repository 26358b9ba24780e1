import math
from contextlib import closing, suppress

import click

from bugbot import places
from bugbot_classroom.cli import options


def _speed(context: click.Context, option: click.Parameter, text: str | None) -> float | None:
    with suppress(ValueError):
        if text is None or (speed := math.inf if text == "max" else float(text)) > 0:
            return None if text is None else speed
    raise click.BadParameter(
        f"{text!r} is not a speed. Use a number above 0, such as 1 for real time, or max."
    )


@click.command()
@click.option(
    "--port", type=options.PORT, default=0, metavar="N", help="For scripts.  [default: any free one]"
)
@options.mat
@options.seed
@options.perfect
@options.profile
@click.option("--speed", metavar="X|max", callback=_speed, help="Times real time.  [default: max]")
def sim(
    port: int, mat: str | None, seed: int | None, perfect: bool, profile: str | None, speed: float | None
) -> None:
    """Keep a simulator running. Your scripts find it by themselves."""
    from bugbot.private import require_pybullet
    from bugbot_server.listener import Listener
    from bugbot_server.station import Station

    scene = options.scene(mat, seed, perfect, profile)
    require_pybullet()
    with closing(Listener(port)) as listener, closing(Station(scene.prepare)) as station:
        station.pace.speed = speed or math.inf
        places.write_private(places.running_simulator(), f"{listener.port} {station.identity}".encode())
        click.echo(f"Simulator ready at {listener.address}. Ctrl-C ends it.")
        try:
            while True:
                listener.answer(station.ask)
        finally:
            places.running_simulator().unlink(missing_ok=True)
