"""The mat in PyBullet, which moves the robot, resolves its contacts and casts its rays.

Bullet's units here are cm, which makes its collision margin a hundredth of a millimetre. One of its
steps is one unit of time, so a velocity is simply the displacement wanted from the next step.
"""

import math

from bugbot_server.body import Motion
from bugbot_server.recording import Box, Layout
from bugbot_sim.bullet import pybullet, return_client, take_client

LONGEST_STEP = 1.0
"""cm, when something is in the way."""
LONGEST_LEAP = 2.2
"""cm. Bullet looks further ahead than this for contacts, so the robot stops at a surface, not inside it."""
LARGEST_TURN = 30.0
"""Degrees in one step; Bullet cuts a turn of over 45 short."""

_WALL = 10.0
_TALL = 500.0  # level with the robot's centre, every face is upright and nothing can push it off the plane
_SOLID, _ROBOT = 1, 2


class World:
    def __init__(self, layout: Layout, start: Motion, radius: float) -> None:
        self.x, self.y, self.heading = start.x, start.y, start.heading
        self._client = take_client()
        pybullet.setPhysicsEngineParameter(
            fixedTimeStep=1.0,
            numSubSteps=0,
            numSolverIterations=50,
            solverResidualThreshold=1e-14,
            deterministicOverlappingPairs=1,
            contactBreakingThreshold=1.05 * LONGEST_LEAP / min(radius, 1),
            contactSlop=0,
            contactERP=1,
            physicsClientId=self._client,
        )
        for box in (*_walls(layout), *layout.boxes):
            half = (box.width / 2, box.length / 2, _TALL)
            self._add(pybullet.GEOM_BOX, {"halfExtents": half}, box.x, box.y, box.angle, _SOLID)
        self._robot = self._add(
            pybullet.GEOM_SPHERE, {"radius": radius}, self.x, self.y, self.heading, _ROBOT
        )

    def step(self, dx: float, dy: float, turn: float) -> float:
        """Try to move by (dx, dy) and turn clockwise. Returns how many cm of the move were blocked."""
        robot, client = self._robot, self._client
        # Bullet's angles run anticlockwise.
        pybullet.resetBaseVelocity(robot, (dx, dy, 0), (0, 0, -math.radians(turn)), client)
        pybullet.stepSimulation(client)
        (x, y, _), (_, _, z, w) = pybullet.getBasePositionAndOrientation(robot, client)
        blocked: float = math.hypot(x - self.x - dx, y - self.y - dy)
        self.x, self.y = x, y
        self.heading += (180 - math.degrees(2 * math.atan2(z, w)) - self.heading) % 360 - 180
        return blocked

    def put_back(self, x: float, y: float, heading: float) -> None:
        self.x, self.y, self.heading = x, y, heading
        pybullet.resetBasePositionAndOrientation(self._robot, (x, y, 0), _facing(heading), self._client)

    def cast(
        self, starts: list[tuple[float, float, float]], ends: list[tuple[float, float, float]]
    ) -> list[float]:
        """How far along each ray the first wall or box is, from 0 to 1."""
        hits = pybullet.rayTestBatch(starts, ends, collisionFilterMask=_SOLID, physicsClientId=self._client)
        return [hit[2] for hit in hits]

    def close(self) -> None:
        if self._client >= 0:
            return_client(self._client)
            self._client = -1

    def _add(self, shape: int, size: dict[str, object], x: float, y: float, angle: float, group: int) -> int:
        client = self._client
        body: int = pybullet.createMultiBody(
            baseMass=1 if group == _ROBOT else 0,
            baseCollisionShapeIndex=pybullet.createCollisionShape(shape, **size, physicsClientId=client),
            basePosition=(x, y, 0),
            baseOrientation=_facing(angle),
            useMaximalCoordinates=True,
            physicsClientId=client,
        )
        pybullet.changeDynamics(
            body,
            -1,
            lateralFriction=0,
            linearDamping=0,
            angularDamping=0,
            contactProcessingThreshold=2 * LONGEST_LEAP,
            physicsClientId=client,
        )
        pybullet.setCollisionFilterGroupMask(body, -1, group, -1, client)
        return body


def _facing(heading: float) -> tuple[float, float, float, float]:
    half_yaw = -math.radians(heading) / 2
    return 0, 0, math.sin(half_yaw), math.cos(half_yaw)


def _walls(layout: Layout) -> list[Box]:
    width, length = layout.width, layout.length
    return [
        *(Box(width / 2, y, width + 2 * _WALL, _WALL) for y in (-_WALL / 2, length + _WALL / 2)),
        *(Box(x, length / 2, _WALL, length + 2 * _WALL) for x in (-_WALL / 2, width + _WALL / 2)),
    ]
