"""Stop 10 cm from the wall. This guesses how far away the wall is."""

from bugbot import *

connect(mat="wall")


def gap():
    """cm to the wall: the average of the four middle zones of a level row."""
    middle = tof_grid()[18:22]
    return sum(middle) / len(middle)


print("The wall is", gap(), "cm away")
forward(40)
wait(1)  # Instead of guessing, keep waiting a little while gap() is more than 10.
stop()
