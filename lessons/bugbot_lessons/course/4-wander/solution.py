"""Learn to wander: Q-learning with three states and two actions."""

import random

from bugbot import *

LEARNING_RATE = 0.3  # how far each surprise moves the table
DISCOUNT = 0.8  # how much the next state counts
EPSILON_DECAY = 0.985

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
    """Usually the best action so far, but now and then a random one."""
    if random.random() < epsilon:
        return random.choice(["forward", "turn"])
    return max(Q[state], key=Q[state].get)


connect()
epsilon = 0.3
bumps = 0
score = 0.0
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
    surprise = reward + DISCOUNT * max(Q[next_state].values()) - Q[state][action]
    Q[state][action] += LEARNING_RATE * surprise
    state = next_state
    epsilon *= EPSILON_DECAY

    score += reward
    show("total reward", score)
    show("Q", Q)

stop()
print("       forward   turn")
for state, row in Q.items():
    print(f"{state:5} {row['forward']:8.1f} {row['turn']:6.1f}")
print("bumps:", bumps)
