"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from bugbot.protocol import MAX_SEED

if TYPE_CHECKING:
    from bugbot_sim.mat import Mat
    from bugbot_sim.scene import Scene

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


def scene(mat: str | None, seed: int | None, perfect: bool, otherwise: "Mat | None" = None) -> "Scene":
    from bugbot_sim import mat as mats
    from bugbot_sim.scene import Scene

    chosen = Scene(mat=mats.find(mat) if mat else otherwise, seed=seed, perfect=perfect)
    if chosen.mat:
        chosen.try_out()
    return chosen
