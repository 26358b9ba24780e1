"""A plain PyBullet loop: a cylinder on three joints, 0.02 s steps, and 64 rays for each decision."""

import math

import pybullet as bullet

import work

DT, JOINTS, REACH, HEIGHT = 0.02, [0, 1, 2], 2.0, 0.03

bullet.connect(bullet.DIRECT)
bullet.setTimeStep(DT)
for x, y, width, length in work.SOLIDS:
    shape = bullet.createCollisionShape(bullet.GEOM_BOX, halfExtents=[width / 2, length / 2, 0.05])
    bullet.createMultiBody(0, shape, basePosition=[x, y, 0.05])
origins, upright = [[0, 0, 0]] * 3, [[0, 0, 0, 1]] * 3
robot = bullet.createMultiBody(
    basePosition=[*work.START, HEIGHT],
    linkMasses=[0.01, 0.01, 0.2],
    linkCollisionShapeIndices=[
        -1,
        -1,
        bullet.createCollisionShape(bullet.GEOM_CYLINDER, work.RADIUS, height=0.04),
    ],
    linkVisualShapeIndices=[-1] * 3,
    linkPositions=origins,
    linkOrientations=upright,
    linkInertialFramePositions=origins,
    linkInertialFrameOrientations=upright,
    linkParentIndices=JOINTS,
    linkJointTypes=[bullet.JOINT_PRISMATIC, bullet.JOINT_PRISMATIC, bullet.JOINT_REVOLUTE],
    linkJointAxis=[[1, 0, 0], [0, 1, 0], [0, 0, 1]],
)
count, yaw = work.substeps(DT), 0.0


def step(speed: float, spin: float) -> tuple[float, bool]:
    global yaw
    velocity = [speed * math.cos(yaw), speed * math.sin(yaw), spin]
    bullet.setJointMotorControlArray(
        robot, JOINTS, bullet.VELOCITY_CONTROL, targetVelocities=velocity, forces=[2] * 3
    )
    for _ in range(count()):
        bullet.stepSimulation()
    x, y, yaw = (state[0] for state in bullet.getJointStates(robot, JOINTS))
    x, y, cos, sin = x + work.START[0], y + work.START[1], REACH * math.cos(yaw), REACH * math.sin(yaw)
    ends = [
        (x + cos - side * sin, y + sin + side * cos, HEIGHT + REACH * up)
        for up in work.SLOPES
        for side in work.SLOPES
    ]
    hits = bullet.rayTestBatch([(x, y, HEIGHT)] * 64, ends)
    touching = any(contact[8] < 0.001 for contact in bullet.getContactPoints(robot))
    return REACH * min(hit[2] for hit in hits[32:40]) - work.RADIUS, touching


work.wander(step)
