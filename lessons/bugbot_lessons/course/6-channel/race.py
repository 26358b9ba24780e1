"""Race up the channel with the table that your learner saved, on any robot."""

import json
import math

from bugbot import *
from bugbot.sailing import Boat

with open("table.json") as file:
    Q = json.load(file)

connect(mat="channel")
boat = Boat("channel")
boat.race()
while not boat.done:
    compass = int(30 * ((boat.angle + math.pi) / (2 * math.pi) % 1))
    lane = min(39, max(0, int(2 * (boat.x + 10))))
    left_value, right_value = Q[compass][lane]
    boat.steer("right" if right_value > left_value else "left")
print(f"north: {boat.north:.1f}", "crashed" if boat.crashed else "")
