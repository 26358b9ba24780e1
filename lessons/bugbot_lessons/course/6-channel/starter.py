"""Tack up a channel. This is the open-sea method, and it works, but only after thousands of episodes."""

import json
import math
import random

from bugbot import *
from bugbot.sailing import Boat

EPISODES = 100
LEARNING_RATE = 0.1

Q = [[[0.0, 0.0] for _ in range(40)] for _ in range(30)]


def values_at(angle, x):
    """How good left and right are, for one of 30 slices of the compass and 40 lanes of the channel."""
    compass = int(30 * ((angle + math.pi) / (2 * math.pi) % 1))
    lane = min(39, max(0, int(2 * (x + 10))))
    return Q[compass][lane]


def softmax(values):
    return random.choices([0, 1], weights=[math.exp(value) for value in values])[0]


connect(mat="channel")
boat = Boat("channel")
average = 0.0

for episode in range(EPISODES):
    boat.start(x=random.uniform(-9.9, 9.9))
    while not boat.done:
        values = values_at(boat.angle, boat.x)
        action = softmax(values)
        reward = boat.steer(action)
        # A crash ends the episode, so there is no next state to add.
        worth = -1 if boat.crashed else reward - average + max(values_at(boat.angle, boat.x))
        values[action] += LEARNING_RATE * (worth - values[action])
        average += 0.1 * (reward - average)
    show("north", boat.north)

with open("table.json", "w") as file:
    json.dump(Q, file)

boat.race()
while not boat.done:
    left_value, right_value = values_at(boat.angle, boat.x)
    boat.steer("right" if right_value > left_value else "left")
print(f"north: {boat.north:.1f}", "crashed" if boat.crashed else "")
