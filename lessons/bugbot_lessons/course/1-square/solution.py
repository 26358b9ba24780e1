"""Drive a square."""

from bugbot import *

connect(mat="empty")

for side in range(4):
    forward(50, distance=30)
    turn(90)

print("I am at", position())
