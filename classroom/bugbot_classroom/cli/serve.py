"""Commands for the computer that a robot is wired or plugged into."""

import tokenize
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bugbot.errors import BadFileError
from bugbot.protocol import DEFAULT_PORT
from bugbot_classroom import terminal
from bugbot_classroom.cli import options

if TYPE_CHECKING:
    from bugbot_server.body import Body
    from bugbot_server.hardware.board import Board
    from bugbot_server.profile import Profile


@click.command()
@click.option("--profile", metavar="NAME|FILE", help="How the robot is wired: bugbot, two-wheel, or a file.")
@click.option(
    "--usb", metavar="PORT", help="Serve a stock BugBot on this port, such as /dev/ttyACM0 or COM3."
)
@click.option("--emulate", is_flag=True, help="Run the real drivers against emulated chips, in real time.")
@options.mat
@options.seed
@click.option(
    "--port", type=options.PORT, default=DEFAULT_PORT, metavar="N", help=f"[default: {DEFAULT_PORT}]"
)
@options.sharing
@click.option("--stop-motors", is_flag=True, help="Only stop the profile's motors, and exit.")
@click.option("--bench", hidden=True, help="The address of an emulated board that is already running.")
def serve(
    profile: str | None,
    usb: str | None,
    emulate: bool,
    mat: str | None,
    seed: int | None,
    port: int,
    share: bool,
    host: str | None,
    new_code: bool,
    stop_motors: bool,
    bench: str | None,
) -> None:
    """Be a robot's daemon, which scripts connect to.

    \b
      bugbot serve --profile robot.toml --share
      bugbot serve --usb /dev/ttyACM0
      bugbot serve --emulate
    """
    from bugbot_server import daemon, live
    from bugbot_server import profile as profiles
    from bugbot_server.listener import Listener

    if not (profile or usb or emulate) or (usb and (emulate or stop_motors)):
        raise click.UsageError("Say which robot to serve, with one of --profile, --usb and --emulate.")
    if (mat or seed is not None) and not emulate:
        raise click.UsageError("--mat and --seed are for --emulate.")
    chosen = profiles.find(profile or "bugbot")
    guard = options.share(f"robot {port}", share, host, new_code)
    with ExitStack() as stack, options.needs_extra("robot"):
        if stop_motors:
            from bugbot_server.hardware import guardian

            return guardian.stop_motors(chosen, _board(chosen, emulate, mat, seed, bench, stack))
        # First, so that a second daemon finds the port taken before it touches the motors.
        listener = stack.enter_context(closing(Listener(port, patience=live.TICK, share=guard)))
        body, on_patrol = (
            _stock(usb, chosen)
            if usb
            else _wired(chosen, _board(chosen, emulate, mat, seed, bench, stack), stack)
        )
        if guard:
            guard.keep()
            click.echo(
                "On each computer that may drive it, "
                f"run:\n  bugbot pair {guard.code(listener.port)} --name NAME"
            )
        where = "paired computers" if guard else f"this computer only, at {listener.address}"
        click.echo(f"Robot ready ({body.name}), for {where}. Ctrl-C ends it.")
        return daemon.serve(listener, body, on_patrol)


def _stock(port: str, profile: "Profile") -> "tuple[Body, Callable[[], None]]":
    from bugbot_server.stock.body import StockBody

    return StockBody(port, profile.build), lambda: None  # its own firmware is its guardian


def _wired(profile: "Profile", board: "Board", stack: ExitStack) -> "tuple[Body, Callable[[], None]]":
    from bugbot_server.hardware.body import BoardBody
    from bugbot_server.hardware.guardian import Guardian

    guardian = Guardian(profile, board)
    stack.callback(guardian.dismiss)
    body = BoardBody(profile, board)
    for problem in body.problems():
        click.echo(f"bugbot: {problem}", err=True)
    return body, guardian.reassure


def _board(
    profile: "Profile", emulate: bool, mat: str | None, seed: int | None, bench: str | None, stack: ExitStack
) -> "Board":
    from bugbot_server.hardware.board import LinuxBoard

    if not emulate:
        return LinuxBoard()
    from bugbot_sim.emulator.process import BenchProcess
    from bugbot_sim.emulator.wires import EmulatedBoard

    if not bench:
        scene = options.scene(mat or "wander", seed, profile=profile)
        bench = stack.enter_context(closing(BenchProcess(profile, scene))).address
    return EmulatedBoard(bench)


@click.command()
@click.argument("script", type=options.EXISTING_FILE)
@click.option(
    "--usb", metavar="PORT", help="Such as /dev/ttyACM0 or COM3.  [default: the only USB serial port]"
)
def upload(script: Path, usb: str | None) -> None:
    """Run a script on a stock BugBot itself. Ctrl-C stops it.

    The robot's Python is a small one: no NumPy, no modules of your own, and no bugbot.sailing.
    """
    from bugbot.mistakes import explain

    with options.needs_extra("robot"):
        from bugbot_server.stock import console
        from bugbot_server.stock import upload as uploading

    if script.stat().st_size > uploading.MAX_SCRIPT:
        raise BadFileError(f"{script} is over {uploading.MAX_SCRIPT // 1000} kB, too big for the robot.")
    try:
        compile(script.read_bytes(), script.name, "exec")
    except (SyntaxError, ValueError) as error:
        raise BadFileError(explain(error).text) from None
    with tokenize.open(script) as file:
        source = file.read()
    with closing(console.Console(usb or console.only_port())) as robot:
        trouble = uploading.run(robot, source.encode(), lambda line: click.echo(terminal.plain(line)))
    if trouble:
        click.echo(terminal.plain(trouble.replace("<program>", script.name)), err=True)
        raise SystemExit(1)
