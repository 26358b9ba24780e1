import math

import numpy as np
import pytest
import shapely
from hypothesis import assume, example, given
from hypothesis import strategies as st
from shapely import affinity

from bugbot import Robot
from bugbot_server.recording import Box
from bugbot_sim.mat import Mat, Start
from helpers import station

BOXES = [Box(30, 40, 12, 8), Box(80, 85, 14, 9, angle=30), Box(90, 30, 0.5, 30), Box(40, 95, 10, 10)]


def outline(box):
    upright = shapely.box(
        box.x - box.width / 2, box.y - box.length / 2, box.x + box.width / 2, box.y + box.length / 2
    )
    return affinity.rotate(upright, -box.angle)


SOLID = shapely.union_all(
    [*map(outline, BOXES), shapely.box(-50, -50, 170, 170) - shapely.box(0, 0, 120, 120)]
)


def expected_zone(x, y, heading, row, column):
    """One ray through the scene in three dimensions, with no help from the simulator."""
    up, round_ = math.radians((2.5 - row) * 5.625), math.radians(heading + (column - 3.5) * 5.625)
    facing, tilt = math.radians(heading), math.radians(-5.625)
    ray = np.array([math.cos(up) * math.sin(round_), math.cos(up) * math.cos(round_), math.sin(up)])
    axis = np.array([math.cos(tilt) * math.sin(facing), math.cos(tilt) * math.cos(facing), math.sin(tilt)])
    eye = np.array([x + 3.5 * math.sin(facing), y + 3.5 * math.cos(facing), 3])
    to_top_or_floor = ((10 if row < 3 else 0) - eye[2]) / ray[2]
    hit = shapely.LineString([eye[:2], (eye + to_top_or_floor * ray)[:2]]) & SOLID
    if hit.is_empty:
        return 400 if row < 3 else to_top_or_floor * ray @ axis
    return max(1, hit.distance(shapely.Point(eye[:2])) / math.cos(up) * ray @ axis)


def assert_grid_agrees(grid, x, y, heading):
    for zone, cm in enumerate(grid):
        # A ray that grazes a corner may fall on either side of it.
        near = [expected_zone(x, y, heading + nudge, *divmod(zone, 8)) for nudge in (0, -0.05, 0.05)]
        assert min(abs(cm - each) for each in near) <= 0.55, (zone, cm, near)


@given(st.floats(3.5, 116.5), st.floats(3.5, 116.5), st.floats(0, 360))
@example(30, 32.5, 0)
@example(3.5, 3.5, 225)
def test_the_depth_grid_agrees_with_geometry(x, y, heading):
    assume(SOLID.distance(shapely.Point(x, y)) >= 3.5)
    with Robot(station(Mat(start=Start(x=x, y=y, heading=heading), boxes=BOXES), perfect=True)) as bot:
        assert_grid_agrees(bot.tof_grid(), x, y, heading)


@pytest.mark.parametrize("heading", range(0, 360, 25))
def test_the_depth_grid_agrees_after_ramming_something(heading):
    server = station(Mat(start=Start(heading=heading), boxes=BOXES), perfect=True)
    with Robot(server) as bot:
        bot.forward(100)
        while not bot.bumped():
            bot.wait(0.1)
        bot.stop()
        bot.wait(2)
        truth = server.core.body.truth
        assert_grid_agrees(bot.tof_grid(), truth.x, truth.y, truth.heading)


speeds = st.integers(-100, 100)


@given(
    st.lists(st.tuples(speeds, speeds, speeds, st.floats(0.01, 8)), min_size=3, max_size=10),
    st.integers(0, 99),
)
def test_the_robot_is_never_inside_anything_and_bumps_only_what_it_touches(drives, seed):
    server = station(Mat(boxes=BOXES), seed)
    with Robot(server) as bot:
        for *speed, seconds in drives:
            bot.drive(*speed)
            bot.wait(seconds)
        recording = server.core.recording
    places = np.array(recording.poses).reshape(-1, 4)[:, 1:3] / 1000
    assert shapely.distance(SOLID, shapely.points(places)).min() > 3.49
    assert all(SOLID.distance(shapely.Point(bump.x, bump.y)) < 4 for bump in recording.contacts)


def test_it_slides_along_a_wall():
    with Robot(station(Mat(start=Start(x=20, y=116.5, heading=45)), perfect=True)) as bot:
        bot.forward(100)
        bot.wait(3)
        assert bot.bumped()
        assert math.hypot(*bot.position()) == pytest.approx(20 * math.sin(math.pi / 4) * 2.9, abs=0.5)


@pytest.mark.parametrize("seed", range(5))
def test_open_floor_is_far_and_the_noise_is_the_datasheet_s(seed):
    with Robot(station(Mat(width=400, length=400), seed)) as bot:
        frames = np.array([bot.wait(0.1) or bot.tof_grid() for _ in range(300)])
    assert frames[:, 16:32].min() > 40
    assert frames[:, 27].std() == pytest.approx(0.019 * 61, rel=0.25)
    assert frames[:, 59].mean() == pytest.approx(6.6, abs=0.3)


def test_frames_come_fifteen_times_a_second():
    with Robot(station()) as bot:
        assert len({bot.wait(0.01) or tuple(bot.tof_grid()) for _ in range(99)}) == 15


def test_flaws_come_from_the_seed_and_can_be_switched_off():
    def drive(seed, **scene):
        server = station(seed=seed, **scene)
        with Robot(server) as bot:
            bot.forward(100)
            bot.wait(2)
            return server.core.body.truth

    assert drive(1) == drive(1) != drive(2)
    assert abs(drive(1).heading) > 2
    assert drive(1, perfect=True) == drive(2, perfect=True)
    assert drive(1, perfect=True).heading == 0
