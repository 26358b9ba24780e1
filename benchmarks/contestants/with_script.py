"""bugbot as a student uses it: through ZeroMQ under `bugbot run`, with flaws and recording on."""

import bugbot
import work


def step(speed: float, spin: float) -> tuple[float, bool]:
    bugbot.forward(60) if speed else bugbot.turn_left(95)
    bugbot.wait(work.DECISION)
    return min(bugbot.tof_grid()[16:32]) / 100, bugbot.bumped()


bugbot.connect()
work.wander(step)
