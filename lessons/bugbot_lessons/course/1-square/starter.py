"""Drive a square. So far this drives one side."""

from bugbot import *

connect(mat="empty")

forward(50, distance=30)
# Turn the corner, and then do it all again until you have a square.
