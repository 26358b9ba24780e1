"""Learn to wander. This robot acts at random and learns nothing: fill in the three gaps."""

import random

from bugbot import *

Q = {state: {"forward": 0.0, "turn": 0.0} for state in ("near", "mid", "far")}


def look():
    """The state, and the command that turns towards the side with more room."""
    level = tof_grid()[16:32]
    nearest = min(level)
    state = "near" if nearest < 20 else "mid" if nearest < 40 else "far"
    on_the_left = min(level[0:3] + level[8:11])
    on_the_right = min(level[5:8] + level[13:16])
    return state, turn_left if on_the_left >= on_the_right else turn_right


def choose(state, epsilon):
    # GAP 1: be random only if random.random() < epsilon. Otherwise pick the best action in Q[state].
    return random.choice(["forward", "turn"])


connect()
epsilon = 0.3
bumps = 0
was_touching = False
turning = None  # once a turn has a side, it keeps it until the robot drives forward
state, roomier_side = look()

while clock() < 88:
    action = choose(state, epsilon)
    if action == "forward":
        turning = None
        forward(60)
        wait(0.25)
        reward = 1.0
    else:
        turning = turning or roomier_side
        turning(100)
        wait(0.2)
        reward = -0.2

    touching = bumped()
    if touching and not was_touching:
        reward = -20.0
        bumps += 1
    elif touching:
        reward = -5.0
    was_touching = touching

    next_state, roomier_side = look()
    # GAP 2: work out the surprise, and add 0.3 of it to Q[state][action].
    state = next_state
    # GAP 3: make epsilon a little smaller.

    show("Q", Q)

stop()
print(Q)
print("bumps:", bumps)
