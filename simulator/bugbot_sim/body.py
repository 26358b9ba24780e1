"""The simulated robot's body: motors with lag, sensors with flaws, and PyBullet for where it gets to."""

import math

from bugbot_server.body import Build, Motion
from bugbot_server.recording import Layout
from bugbot_sim.depth_sensor import FRAMES_A_SECOND, DepthSensor
from bugbot_sim.flaws import Flaws
from bugbot_sim.world import LARGEST_TURN, LONGEST_STEP, World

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
        right, forward, spin = self._wanted
        fastest = max(math.hypot(right, forward), math.hypot(truth.right, truth.forward))
        busiest = max(fastest / LONGEST_STEP, abs(spin) / LARGEST_TURN, abs(truth.spin) / LARGEST_TURN)
        steps = math.ceil(busiest * seconds) or 1
        truth.touching = False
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

    def _step(self, seconds: float) -> None:
        truth, sensed, world, flaws = self.truth, self.sensed, self._world, self._flaws
        x, y, heading = truth.x, truth.y, truth.heading
        right, forward, spin = self._wanted
        # How far each speed is from what is wanted. It dies away, and adds `carry` seconds' worth on the way.
        more_right, more_forward, more_spin = truth.right - right, truth.forward - forward, truth.spin - spin
        left = math.exp(-seconds / self.build.lag)
        carry = self.build.lag * (1 - left)
        across, ahead = right * seconds + more_right * carry, forward * seconds + more_forward * carry
        turn = spin * seconds + more_spin * carry
        truth.right, truth.forward = right + more_right * left, forward + more_forward * left
        truth.spin = spin + more_spin * left

        if abs(across) + abs(ahead) + abs(turn) > _AT_REST * seconds:
            course = math.radians(heading + turn / 2)
            sin, cos = math.sin(course), math.cos(course)
            blocked = world.step(ahead * sin + across * cos, ahead * cos - across * sin, turn)
            truth.x, truth.y, truth.heading = world.x, world.y, world.heading
            if blocked > _AT_REST * seconds:
                dx, dy = world.x - x, world.y - y
                went_across, went_ahead = dx * cos - dy * sin, dx * sin + dy * cos
                self._lose_speed((across - went_across) / blocked, (ahead - went_ahead) / blocked)
                across, ahead = went_across, went_ahead
                truth.touching |= blocked > _PUSH * seconds
            # Odometry: the true movement, a little off in size, along the compass's idea of the heading.
            course = math.radians(sensed.heading + turn / 2)
            sin, cos = math.sin(course) * flaws.odometry_gain, math.cos(course) * flaws.odometry_gain
            sensed.x += ahead * sin + across * cos
            sensed.y += ahead * cos - across * sin
        sensed.heading += (truth.heading - heading) * flaws.compass_gain + flaws.compass_drift * seconds

        frames = seconds * FRAMES_A_SECOND
        self._frames += frames
        number = int(self._frames + 1e-6)
        if number > self._frame[0]:  # a frame was taken part of the way through this step
            part = 1 - (self._frames - number) / frames
            self._frame = (
                number,
                x + (truth.x - x) * part,
                y + (truth.y - y) * part,
                heading + (truth.heading - heading) * part,
            )

    def _lose_speed(self, right: float, forward: float) -> None:
        """Take away the part of the velocity that points this way, into a surface."""
        truth = self.truth
        into = max(0.0, truth.right * right + truth.forward * forward)
        truth.right -= into * right
        truth.forward -= into * forward
