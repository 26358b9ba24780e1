"""Tack up a channel: Q-learning that replays and mirrors its steps."""

import json
import math
import random

from bugbot import *
from bugbot.sailing import Boat

EPISODES = 100
LEARNING_RATE = 0.1
DISCOUNT = 0.97
HOPE = 15.0  # what an untried action is guessed to be worth
REPLAYS = 20  # old steps to learn from again, after each new one
TEMPERATURE = 0.3  # the lower this is, the less random the softmax

Q = [[[HOPE, HOPE] for _ in range(40)] for _ in range(30)]
memory = []


def values_at(angle, x):
    """How good left and right are, for one of 30 slices of the compass and 40 lanes of the channel."""
    compass = int(30 * ((angle + math.pi) / (2 * math.pi) % 1))
    lane = min(39, max(0, int(2 * (x + 10))))
    return Q[compass][lane]


def softmax(values):
    weights = [math.exp((value - max(values)) / TEMPERATURE) for value in values]
    return random.choices([0, 1], weights)[0]


def learn(values, action, reward, next_values):
    # Nothing comes after a crash, so a crash is worth nothing.
    worth = 0 if next_values is None else reward + DISCOUNT * max(next_values)
    values[action] += LEARNING_RATE * (worth - values[action])


connect(mat="channel")
boat = Boat("channel")

for episode in range(EPISODES):
    boat.start(x=random.uniform(-9.9, 9.9))
    while not boat.done:
        angle, x = boat.angle, boat.x
        action = softmax(values_at(angle, x))
        reward = boat.steer(action)

        # The step that happened, and its mirror image.
        for flip, turned in ((1, action), (-1, 1 - action)):
            after = None if boat.crashed else values_at(flip * boat.angle, flip * boat.x)
            memory.append((values_at(flip * angle, flip * x), turned, reward, after))
        for step in memory[-2:] + random.choices(memory, k=REPLAYS):
            learn(*step)
    show("north", boat.north)
    show(
        "right minus left",
        {f"{12 * n - 174} deg": [right - left for left, right in Q[n]] for n in range(7, 23)},
    )

with open("table.json", "w") as file:
    json.dump(Q, file)

boat.race()
while not boat.done:
    left_value, right_value = values_at(boat.angle, boat.x)
    boat.steer("right" if right_value > left_value else "left")
print(f"north: {boat.north:.1f}", "crashed" if boat.crashed else "")
