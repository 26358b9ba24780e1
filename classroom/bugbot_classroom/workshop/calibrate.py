"""Measures how a robot really moves."""

import math
import statistics
from collections.abc import Callable

from bugbot import BugBotError, Robot
from bugbot_server.profile import Movement

ROOM = 45
"""cm that must be clear ahead."""

_RUN_UP = 0.5


def measure(bot: Robot) -> Movement:
    about = bot.session.about
    by_depth = "odometry" in about["missing"]
    if "depth" not in about["missing"] and not ROOM <= (gap := bot.distance()) <= (
        100 if by_depth else math.inf
    ):
        wall = ", and with no odometry it needs a wall within 100 cm to measure by" * by_depth
        raise BugBotError(
            f"The robot sees {gap} cm ahead. It needs {ROOM} cm clear{wall}. Move it and try again."
        )

    turned = _Turns(bot)
    ahead = (
        (lambda: -statistics.mean(bot.tof_grid()[18:22]))
        if by_depth
        else (lambda: math.hypot(*bot.position()))
    )
    bot.forward(100)
    speed, veer = _rates(bot, 1.0, ahead, turned)
    bot.stop()
    if bot.bumped() or speed < 1:
        raise BugBotError(
            "The robot bumped something or hardly moved. Check it with `bugbot doctor --drive`."
        )
    bot.backward(100, distance=speed * (_RUN_UP + 1))

    bot.turn_right(100)
    [spin] = _rates(bot, 2.0, turned)
    at_the_stop = turned()
    bot.stop()
    for _ in range(10):
        bot.wait(0.1)
        turned()
    if spin < 10:
        raise BugBotError("The robot did not turn to the right. Check it with `bugbot doctor --drive`.")
    lag = min(1, max(0.01, (turned() - at_the_stop) / spin))  # it coasts for as long as it lags
    bot.turn(-math.remainder(bot.heading(), 360), 60)
    return Movement(
        speed=round(speed, 1),
        spin=round(spin, 1),
        lag=round(lag, 3),
        veer=round(veer, 2),
        diameter=about["diameter"],
        slides=about["slides"],
    )


class _Turns:
    """The heading, counting whole turns. It must be called more than twice a turn."""

    def __init__(self, bot: Robot) -> None:
        self._bot = bot
        self._total = 0.0

    def __call__(self) -> float:
        self._total += math.remainder(self._bot.heading() - self._total, 360)
        return self._total


def _rates(bot: Robot, seconds: float, *gauges: Callable[[], float]) -> list[float]:
    """How fast each gauge changes once the robot is up to speed."""
    samples, began = [], bot.clock()
    while (elapsed := bot.clock() - began) < _RUN_UP + seconds:
        readings = [gauge() for gauge in gauges]
        if elapsed >= _RUN_UP:
            samples.append((elapsed, *readings))
        bot.wait(0.03)
    times, *series = zip(*samples, strict=True)
    return [statistics.linear_regression(times, values).slope for values in series]
