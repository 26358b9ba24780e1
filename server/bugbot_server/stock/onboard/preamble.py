# Runs on the robot, in pocketpy, before an uploaded script: adds what the firmware's module lacks.
import math
import time

import bugbot


class _Firmware:
    pass


if not hasattr(bugbot, "firmware"):  # globals outlive a program, so keep the originals only once
    bugbot.firmware = _Firmware()
    for _name in _NAMES:
        if hasattr(bugbot, _name):
            setattr(bugbot.firmware, _name, getattr(bugbot, _name))


class _Commands:
    def __init__(self):
        self.robot = bugbot.firmware
        self.connect()

    def alive(self):
        # Only a wait feeds the firmware's watchdog and notices a stop.
        self.robot.wait(0.001)
        return self.robot

    def connect(self, robot=None, mat=None, seed=None):
        self.robot.stop()
        self.zero_clock = self.robot.clock()
        self.zero_heading = self.robot.heading()
        self.reset_position()

    def go(self, robot=None, mat=None, seed=None):
        self.connect()
        for name in _NAMES:
            globals()[name] = getattr(bugbot, name)

    def forward(self, speed=50, distance=None):
        self.robot.forward(speed, distance)

    def backward(self, speed=50, distance=None):
        self.robot.backward(speed, distance)

    def left(self, speed=50, distance=None):
        self.robot.left(speed, distance)

    def right(self, speed=50, distance=None):
        self.robot.right(speed, distance)

    def turn_left(self, speed=50):
        self.robot.spin_left(speed)

    def turn_right(self, speed=50):
        self.robot.spin_right(speed)

    spin_left = turn_left
    spin_right = turn_right

    def turn(self, degrees, speed=30):
        self.robot.turn(degrees, speed)

    def drive(self, fwd, lat, rot=0):
        self.robot.drive(fwd, lat, rot)

    def stop(self):
        self.alive().stop()

    def wait(self, seconds):
        self.robot.wait(seconds)

    def clock(self):
        return self.alive().clock() - self.zero_clock

    def tof_grid(self):
        for _ in range(30):
            grid = self.alive().tof_grid()
            if max(grid) > 0:
                return grid
            self.robot.wait(0.01)
        raise RuntimeError("The depth sensor is not working: it has no fresh reading.")

    def distance(self):
        grid = self.tof_grid()
        return min(grid[19:21] + [cm for cm in grid[27:29] if cm < 40])

    def bumped(self):
        return self.alive().bumped()

    def heading(self):
        return (self.alive().heading() - self.zero_heading + 360) % 360

    def imu(self):
        angles = self.robot.imu()
        return (self.heading(), angles[1], angles[2])

    def position(self):
        place = self.alive().position()
        dx, dy = place[0] - self.anchor[0], place[1] - self.anchor[1]
        sin, cos = math.sin(math.radians(self.zero_heading)), math.cos(math.radians(self.zero_heading))
        return (self.base[0] + dx * cos - dy * sin, self.base[1] + dx * sin + dy * cos)

    def velocity(self):
        return tuple(self.alive().velocity())

    def battery(self):
        return self.alive().battery()

    def reset_heading(self):
        self.base = self.position()
        self.anchor = self.robot.position()
        self.zero_heading = self.robot.heading()

    def reset_position(self):
        self.base = (0, 0)
        self.anchor = self.robot.position()

    def led(self, colour, g=None, b=None):
        if g is None:
            self.alive().led(colour)
        else:
            self.alive().led(colour, g, b)

    def servo(self, index, angle):
        self.alive().servo(index, angle)

    def show(self, name, value):
        self.alive()  # there is no viewer here


_commands = _Commands()
for _name in _NAMES:
    setattr(bugbot, _name, getattr(_commands, _name))
time.sleep = bugbot.wait
