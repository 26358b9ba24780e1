"""Stop 10 cm from the wall."""

from bugbot import *

connect(mat="wall")


def gap():
    """cm to the wall: the average of the four middle zones of a level row."""
    middle = tof_grid()[18:22]
    return sum(middle) / len(middle)


forward(40)
while gap() > 11:  # the robot rolls on about 1 cm after stop()
    wait(0.05)
stop()
wait(0.5)
print("The wall is", gap(), "cm away")
