"""pyrobosim, stepped by hand every 0.02 s, since it has no clock of its own."""

import json
import logging
import tempfile
from pathlib import Path

import numpy as np
from pyrobosim.core import Robot, World
from pyrobosim.sensors.lidar import Lidar2D
from pyrobosim.utils.pose import Pose

import work

DT = 0.02

logging.disable(logging.INFO)
world = World()
with tempfile.TemporaryDirectory() as folder:
    kinds = Path(folder, "kinds.yaml")
    footprint = {"type": "box", "dims": [work.BOX, work.BOX], "height": 0.1}
    kinds.write_text(json.dumps({"box": {"footprint": footprint, "color": [0, 0, 0]}}))
    world.add_metadata(locations=str(kinds))
corners = [(0, 0), (work.SIDE, 0), (work.SIDE, work.SIDE), (0, work.SIDE)]
world.add_room(name="mat", footprint=corners, wall_width=0.02)
for x, y in work.BOXES:
    world.add_location(category="box", parent="mat", pose=Pose(x=x, y=y))
lidar = Lidar2D(
    update_rate_s=work.DECISION,
    angle_units="radians",
    min_angle=-work.FIELD / 2,
    max_angle=work.FIELD / 2 - 0.001,
    angular_resolution=work.FIELD / 63,
    max_range_m=2,
)
robot = Robot(name="robot", radius=work.RADIUS, sensors={"lidar": lidar}, start_sensor_threads=False)
world.add_robot(robot, pose=Pose(x=work.START[0], y=work.START[1]))
count = work.substeps(DT)


def step(speed: float, spin: float) -> tuple[float, bool]:
    for _ in range(count()):
        wanted = robot.dynamics.step(np.array([speed, 0, spin]), DT)
        if not (touching := robot.is_in_collision(pose=wanted)):
            robot.set_pose(wanted)
    lidar.update()
    return lidar.get_measurement().min() - work.RADIUS, touching


work.wander(step)
