"""Commands for choosing, checking and measuring a robot."""

import re
from pathlib import Path

import click

from bugbot import Robot, choose, protocol
from bugbot.errors import BugBotError
from bugbot_classroom import terminal
from bugbot_classroom.cli import options

_robot = click.option(
    "--robot", metavar="NAME", help='A paired robot, an address or "sim".  [default: your usual]'
)


@click.command()
@click.argument("code")
@click.option("--name", default="robot", show_default=True, help="What you will call it.")
def pair(code: str, name: str) -> None:
    """Remember a shared robot, by the CODE that it prints."""
    from bugbot.pairing import Code, Pairings
    from bugbot.remote import RemoteLink

    name = name.lower()
    if not re.fullmatch(r"\w[\w-]{0,39}", name) or name in (choose.SIMULATOR, "localhost"):
        raise click.BadParameter('Use one word of letters and digits, and not "sim".', param_hint="--name")
    parsed = Code.parse(code)
    link = RemoteLink(parsed.address, f"The robot at {parsed.host}", parsed.secret)
    try:
        link.ask({"v": protocol.VERSION})  # any answer proves the code, and this disturbs nobody's run
    finally:
        link.close()
    stored = Pairings.load()
    stored._replace(robots={**stored.robots, name: str(parsed)}).save()
    click.echo(f"Paired with {name}. To make it your usual robot: bugbot use {name}")


@click.command()
@click.argument("name", required=False)
def use(name: str | None) -> None:
    """Choose which robot your scripts drive: a NAME, or sim."""
    from bugbot.pairing import Pairings

    stored = Pairings.load()
    if name is None:
        for each in dict.fromkeys((choose.SIMULATOR, *stored.robots, stored.use or choose.SIMULATOR)):
            click.echo(f"{'*' if each == (stored.use or choose.SIMULATOR) else ' '} {each}")
    else:
        choose.named_robot(name)
        stored._replace(use=name.lower()).save()
        click.echo(f"Your scripts now drive {'the simulator' if name.lower() == choose.SIMULATOR else name}.")
    if (winner := choose.wanted(None)).lower() != (name or stored.use or choose.SIMULATOR).lower():
        click.echo(f"But BUGBOT_ROBOT is set to {winner}, and that comes first.")


@click.command()
@_robot
@click.option("--drive", is_flag=True, help="Also move the robot a few cm each way, to check its motors.")
def doctor(robot: str | None, drive: bool) -> None:
    """Check the install and your robot, and say what to fix.

    Stand the robot still, facing 60 cm of open floor. Exits 1 if something needs fixing.
    """
    from bugbot_classroom.workshop.doctor import Finding, examine_install, examine_robot

    states = []

    def tell(finding: Finding) -> None:
        states.append(finding.state)
        state = click.style(f"{finding.state:4}", fg={"ok": "green", "FIX": "red"}.get(finding.state))
        click.echo(f"{state} {finding.part:10} {terminal.plain(finding.message)}")

    for finding in examine_install(needs_simulator=choose.wanted(robot) == choose.SIMULATOR):
        tell(finding)
    try:
        with Robot(robot, mat="empty") as bot:
            tell(Finding("robot", "ok", bot.session.about["name"]))
            for finding in examine_robot(bot, drive=drive):
                tell(finding)
    except BugBotError as error:
        tell(Finding("robot", "FIX", str(error)))
    raise SystemExit("FIX" in states)


@click.command()
@_robot
@click.option(
    "--profile", metavar="NAME|FILE", help="The robot's profile, whose wiring is copied into the new one."
)
@click.option(
    "--out", type=options.NEW_FILE, default="calibrated.toml", show_default=True, help="A new file."
)
def calibrate(robot: str | None, profile: str | None, out: Path) -> None:
    """Measure a robot's speed, spin, lag and veer into a profile.

    The robot drives 30 cm forward and back, and spins. Give it 45 cm of clear floor ahead.
    Pass the profile to `run`, `sim` or `grade`, and the simulator moves like this robot.
    """
    import msgspec

    from bugbot_classroom.workshop.calibrate import measure
    from bugbot_server import profile as profiles

    if out.exists() or not out.absolute().parent.is_dir():
        raise click.BadParameter(
            f"{out} is already there, or its folder is not. Pick another.", param_hint="--out"
        )
    wiring = profiles.find(profile) if profile else profiles.Profile()
    with Robot(robot, mat="empty") as bot:
        body = measure(bot)
    out.write_bytes(profiles.as_toml(msgspec.structs.replace(wiring, name=out.stem, body=body)))
    click.echo(f"At 100 it drives {body.speed} cm a second, and spins {body.spin} degrees a second.")
    click.echo(f"It lags by {body.lag} s, and veers {body.veer} degrees a second.")
    click.echo(f"Wrote {out}. Try: bugbot run SCRIPT --profile {out}")
