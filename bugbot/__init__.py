"""Drive a BugBot, or its simulator, from Python.

    from bugbot import *
    connect()
    forward(60)
    wait(1)
    stop()

Speeds are 0 to 100, lengths are cm, times are seconds, and angles are degrees, **clockwise positive**.
"""

from bugbot.errors import BugBotError
from bugbot.robot import Robot
from bugbot.script import connect, go
from bugbot.script import robot as _robot

forward = _robot.forward
backward = _robot.backward
left = _robot.left
right = _robot.right
turn_left = _robot.turn_left
turn_right = _robot.turn_right
spin_left = _robot.spin_left
spin_right = _robot.spin_right
turn = _robot.turn
drive = _robot.drive
stop = _robot.stop
wait = _robot.wait
clock = _robot.clock
tof_grid = _robot.tof_grid
distance = _robot.distance
bumped = _robot.bumped
heading = _robot.heading
imu = _robot.imu
position = _robot.position
velocity = _robot.velocity
battery = _robot.battery
reset_heading = _robot.reset_heading
reset_position = _robot.reset_position
led = _robot.led
servo = _robot.servo
show = _robot.show

__all__ = [
    "BugBotError",
    "Robot",
    "backward",
    "battery",
    "bumped",
    "clock",
    "connect",
    "distance",
    "drive",
    "forward",
    "go",
    "heading",
    "imu",
    "led",
    "left",
    "position",
    "reset_heading",
    "reset_position",
    "right",
    "servo",
    "show",
    "spin_left",
    "spin_right",
    "stop",
    "tof_grid",
    "turn",
    "turn_left",
    "turn_right",
    "velocity",
    "wait",
]
