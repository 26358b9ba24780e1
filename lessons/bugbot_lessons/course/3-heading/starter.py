"""Hold a heading. This robot is told to go straight, but it veers."""

from bugbot import *

connect(mat="runway")

while position()[1] < 85:
    error = heading()
    if error > 180:
        error -= 360  # 359 degrees is really 1 degree to the left
    show("error", error)
    drive(60, 0, 0)  # The last number steers. Make it depend on the error.
    wait(0.1)
stop()
print("heading:", heading())
