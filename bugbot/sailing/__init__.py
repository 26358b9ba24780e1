"""Turns any robot into a sailing boat, using only the ordinary commands and sensors.

    from bugbot import *
    from bugbot.sailing import Boat

    connect(mat="open-sea")
    boat = Boat("open-sea")
    boat.start()
    while not boat.done:
        boat.steer("left" if boat.angle > 0.7 else "right")
    print(boat.north)

At sea, angles are radians, clockwise from north, and lengths are boat units.
"""

from bugbot.sailing.boat import Boat
from bugbot.sailing.wind import Wind

__all__ = ["Boat", "Wind"]
