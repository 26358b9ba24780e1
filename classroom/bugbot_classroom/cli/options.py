"""Options that several commands share."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from bugbot.errors import NotInstalledError
from bugbot.protocol import MAX_SEED

if TYPE_CHECKING:
    from bugbot_server.profile import Profile
    from bugbot_server.sharing import Share
    from bugbot_sim.mat import Mat
    from bugbot_sim.scene import Scene

F = TypeVar("F", bound=Callable[..., Any])

SEED = click.IntRange(0, MAX_SEED)
PORT = click.IntRange(0, 65535)
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, writable=True, path_type=Path)
TASK_HELP = "A lesson's name, or a task file of your own."

mat = click.option(
    "--mat", metavar="NAME|FILE", help="A built-in mat, such as wander or empty, or a mat file."
)
seed = click.option(
    "--seed", type=SEED, metavar="N", help="Sets the boxes and the robot's flaws.  [default: 1]"
)
perfect = click.option("--perfect", is_flag=True, help="Simulate a robot with no veer, noise or drift.")


profile = click.option("--profile", metavar="NAME|FILE", help="Simulate this robot; see `bugbot calibrate`.")


def _speed(context: click.Context, option: click.Parameter, text: str | None) -> float | None:
    with suppress(ValueError):
        if text is None or (speed := math.inf if text == "max" else float(text)) > 0:
            return None if text is None else speed
    raise click.BadParameter(
        f"{text!r} is not a speed. Use a number above 0, such as 1 for real time, or max."
    )


speed = click.option(
    "--speed", metavar="X|max", callback=_speed, help="Times real time.  [default: 1 if watched]"
)
no_browser = click.option("--no-browser", is_flag=True, help="Only print the page's address.")


def sharing(command: F) -> F:
    command = click.option("--new-code", is_flag=True, help="Lock out every computer paired so far.")(command)
    host_help = "The name that others reach this computer by, or the one IP address to listen on."
    command = click.option("--host", metavar="NAME|IP", help=host_help)(command)
    return click.option("--share", is_flag=True, help="Let paired computers connect, encrypted.")(command)


def share(what: str, wanted: bool, host: str | None, new_code: bool) -> "Share | None":
    if not wanted:
        if host or new_code:
            raise click.UsageError("--host and --new-code go with --share.")
        return None
    from bugbot_server.sharing import Share

    return Share(what, host, new_code=new_code)


def scene(
    mat: "str | Mat | None", seed: int | None, perfect: bool = False, profile: "str | Profile | None" = None
) -> "Scene":
    from bugbot_server import profile as profiles
    from bugbot_sim import mat as mats
    from bugbot_sim.scene import Scene

    robot = profiles.find(profile) if isinstance(profile, str) else profile or profiles.Profile()
    laid = mats.find(mat) if isinstance(mat, str) else mat
    chosen = Scene(mat=laid, seed=seed, perfect=perfect, build=robot.build, veer=robot.body.veer)
    if laid:
        laid.lay_out(
            1 if seed is None else seed, robot.build
        )  # now, or its faults would be blamed on a script
    return chosen


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise NotInstalledError(
            f'This needs {error.name}. In the bugbot folder, run: python -m pip install ".[{extra}]"'
        ) from None
