"""What is wrong with one particular robot. A vibration drive does not go straight."""

import random
from typing import NamedTuple


class Flaws(NamedTuple):
    """The defaults are a perfect robot."""

    speed_gain: float = 1.0
    spin_gain: float = 1.0
    veer: float = 0.0
    """Degrees a second, clockwise, at full speed ahead."""
    compass_drift: float = 0.0
    """Degrees a second."""
    compass_gain: float = 1.0
    odometry_gain: float = 1.0
    noise_seed: int | None = None
    """For the depth sensor; None for no noise."""


def flaws_for(seed: int) -> Flaws:
    dice = random.Random(f"flaws {seed}")
    return Flaws(
        speed_gain=dice.uniform(0.93, 1.07),
        spin_gain=dice.uniform(0.93, 1.07),
        veer=dice.choice((-1, 1)) * dice.uniform(1.5, 4.0),
        compass_drift=dice.uniform(-1, 1) / 60,
        compass_gain=dice.uniform(0.997, 1.003),
        odometry_gain=dice.uniform(0.98, 1.02),
        noise_seed=dice.getrandbits(32),
    )
