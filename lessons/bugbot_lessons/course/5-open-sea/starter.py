"""Sail north against the wind. This boat learns nothing yet: fill in the two gaps."""

import math
import random

from bugbot import *
from bugbot.sailing import Boat

EPISODES = 60
LEARNING_RATE = 0.1

Q = [[0.0, 0.0] for _ in range(30)]  # for each slice of the compass: how good is left, and right?


def slice_of(angle):
    return int(30 * ((angle + math.pi) / (2 * math.pi) % 1))


def softmax(values):
    """0 (left) or 1 (right), at random. The better an action looks, the likelier it is."""
    return random.choices([0, 1], weights=[math.exp(value) for value in values])[0]


connect(mat="open-sea")
boat = Boat("open-sea")
average = 0.0

for episode in range(EPISODES):
    boat.start()
    while not boat.done:
        values = Q[slice_of(boat.angle)]
        action = softmax(values)
        reward = boat.steer(action)
        # GAP 1: work out the surprise, and add LEARNING_RATE of it to values[action].
        # GAP 2: move the average a tenth of the way towards the reward.
    show("north", boat.north)
    show("Q", Q)

boat.race()
while not boat.done:
    left_value, right_value = Q[slice_of(boat.angle)]
    boat.steer("right" if right_value > left_value else "left")
print(f"north: {boat.north:.1f}")
