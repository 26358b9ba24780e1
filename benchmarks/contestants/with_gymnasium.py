"""bugbot's `Wander-v0`, through `gymnasium.make`. Its turns are shorter, so it takes more steps."""

import sys
import time

import gymnasium

import work

env = gymnasium.make("bugbot_lessons:BugBot/Wander-v0", mat=sys.argv[1])
for seed in (0, 1):  # the first episode pays for imports and Gymnasium's checks
    observation, _ = env.reset(seed=seed)
    over, driving = False, 0
    began = time.perf_counter()
    while not over:
        seen = observation.tolist()
        blocked = bool(seen[64]) or min(seen[16:32]) < 100 * work.NEAR
        observation, _, _, over, _ = env.step(int(blocked))
        driving += not blocked
work.report(time.perf_counter() - began, driving * work.DECISION / work.SECONDS)
