"""Hold a heading by steering against the error."""

from bugbot import *

connect(mat="runway")

while position()[1] < 85:
    error = heading()
    if error > 180:
        error -= 360  # 359 degrees is really 1 degree to the left
    show("error", error)
    drive(60, 0, -4 * error)
    wait(0.1)
stop()
print("heading:", heading())
