"""ir-sim at its fastest setting: one 0.25 s step for each decision."""

import json
import tempfile
from pathlib import Path

import irsim

import work

robot = {
    "kinematics": {"name": "diff"},
    "shape": {"name": "circle", "radius": work.RADIUS},
    "state": [*work.START, 0],
    "vel_max": [work.SPEED, work.SPIN],
    "vel_min": [-work.SPEED, -work.SPIN],
    "sensors": [{"name": "lidar2d", "range_max": 2, "angle_range": work.FIELD, "number": 64}],
}
obstacles = [
    {"shape": {"name": "rectangle", "length": along_x, "width": along_y}, "state": [x, y, 0], "static": True}
    for x, y, along_x, along_y in work.SOLIDS
]
world = {"width": work.SIDE, "height": work.SIDE, "step_time": work.DECISION, "collision_mode": "contact"}
with tempfile.TemporaryDirectory() as folder:
    scene = Path(folder, "scene.yaml")
    scene.write_text(json.dumps({"world": world, "robot": [robot], "obstacle": obstacles}))
    env = irsim.make(str(scene), headless=True, log_level="ERROR")


def step(speed: float, spin: float) -> tuple[float, bool]:
    env.step([speed, spin])
    return env.get_lidar_scan()["ranges"].min() - work.RADIUS, bool(env.robot.contact.in_contact)


work.wander(step)
