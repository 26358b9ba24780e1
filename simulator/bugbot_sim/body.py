"""The simulated robot's body: motors with lag, sensors with flaws, and PyBullet for where it gets to.

A move is a complex number, x + yj or right + forward j, so that turning one into the other is one product.
"""

from cmath import rect
from math import ceil, exp, hypot, radians

from bugbot_server.body import Build, Motion
from bugbot_server.recording import Layout
from bugbot_sim.depth_sensor import FRAMES_A_SECOND, DepthSensor
from bugbot_sim.flaws import Flaws
from bugbot_sim.world import LARGEST_TURN, LONGEST_LEAP, LONGEST_STEP, World

_AT_REST = 1e-3
_PUSH = 0.1
"""Losing this many cm a second to a contact is pushing: half of what speed 1 gives."""


class SimBody:
    lockstep = True
    missing: tuple[str, ...] = ()

    def __init__(self, name: str, layout: Layout, start: Motion, build: Build, flaws: Flaws) -> None:
        self.name = name
        self.build = build
        self.faults: dict[str, str] = {}
        self.truth = Motion(start.x, start.y, start.heading)
        self.sensed = Motion()
        self._flaws = flaws
        self._world = World(layout, start, build.diameter / 2)
        self._sensor = DepthSensor(self._world, build.diameter / 2, layout.height, flaws.noise_seed)
        self._wanted = (0.0, 0.0, 0.0)
        self._frames = 0.0  # time, counted in depth frames
        self._frame = (0, start.x, start.y, start.heading)

    def drive(self, fwd: float, lat: float, rot: float) -> None:
        speed = self.build.speed * self._flaws.speed_gain / 100
        spin = rot * self.build.spin * self._flaws.spin_gain + fwd * self._flaws.veer
        self._wanted = lat * speed, fwd * speed, spin / 100

    def advance(self, seconds: float) -> None:
        truth, sensed = self.truth, self.sensed
        was_touching, truth.touching = truth.touching, False
        if was_touching or not self._step(seconds, at_a_leap=True):
            right, forward, spin = self._wanted
            fastest = max(hypot(right, forward), hypot(truth.right, truth.forward))
            busiest = max(fastest / LONGEST_STEP, max(abs(spin), abs(truth.spin)) / LARGEST_TURN)
            steps = ceil(busiest * seconds) or 1
            for _ in range(steps):
                self._step(seconds / steps)
        odometry = self._flaws.odometry_gain
        sensed.right, sensed.forward = truth.right * odometry, truth.forward * odometry
        sensed.spin, sensed.touching = truth.spin, truth.touching

    def grid(self) -> list[int]:
        return self._sensor.frame(*self._frame)

    def tilt(self) -> tuple[float, float]:
        return 0.0, 0.0  # the mat is level

    def battery(self) -> int:
        return 100  # it never runs down

    def led(self, red: int, green: int, blue: int) -> None:
        """The light exists only in the recording."""

    def servo(self, index: int, angle: float) -> None:
        """Nothing on the simulated robot is attached to its servos."""

    def close(self) -> None:
        self._world.close()

    def _step(self, seconds: float, at_a_leap: bool = False) -> bool:
        """A leap is all the way in one of Bullet's steps. If anything is in its way, it is not taken."""
        truth, sensed, world, flaws = self.truth, self.sensed, self._world, self._flaws
        x, y, heading = truth.x, truth.y, truth.heading
        right, forward, spin = self._wanted
        # How far each speed is from what is wanted. It dies away, and adds `carry` seconds' worth on the way.
        more_right, more_forward, more_spin = truth.right - right, truth.forward - forward, truth.spin - spin
        left = exp(-seconds / self.build.lag)
        carry = self.build.lag * (1 - left)
        across, ahead = right * seconds + more_right * carry, forward * seconds + more_forward * carry
        turn = spin * seconds + more_spin * carry

        blocked, length = 0.0, hypot(across, ahead)
        if at_a_leap and (length > LONGEST_LEAP or abs(turn) > LARGEST_TURN):
            return False
        if length + abs(turn) > _AT_REST * seconds:
            facing = rect(1, radians(heading + turn / 2))
            wanted = complex(across, ahead) / facing
            blocked = world.step(wanted.real, wanted.imag, turn)
            if blocked > _AT_REST * seconds and at_a_leap:
                world.put_back(x, y, heading)
                return False
            truth.x, truth.y, truth.heading = world.x, world.y, world.heading
            went = complex(world.x - x, world.y - y)
            # Odometry: the true movement, a little off in size, along the compass's idea of the heading.
            believed = went * rect(flaws.odometry_gain, radians(heading - sensed.heading))
            sensed.x += believed.real
            sensed.y += believed.imag
        truth.right, truth.forward = right + more_right * left, forward + more_forward * left
        truth.spin = spin + more_spin * left
        if blocked > _AT_REST * seconds:
            self._lose_speed((wanted - went) * facing / blocked)
            truth.touching |= blocked > _PUSH * seconds
        turned = truth.heading - heading
        sensed.heading += turned * flaws.compass_gain + flaws.compass_drift * seconds

        frames = seconds * FRAMES_A_SECOND
        self._frames += frames
        number = int(self._frames + 1e-6)
        if number > self._frame[0]:  # a frame was taken part of the way through this step
            part = 1 - (self._frames - number) / frames
            self._frame = number, x + (truth.x - x) * part, y + (truth.y - y) * part, heading + turned * part
        return True

    def _lose_speed(self, towards: complex) -> None:
        """Take away the part of the velocity that points into a surface."""
        truth = self.truth
        into = max(0.0, truth.right * towards.real + truth.forward * towards.imag)
        truth.right -= into * towards.real
        truth.forward -= into * towards.imag
