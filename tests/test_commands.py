import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bugbot
from bugbot import BugBotError, Robot
from bugbot_server.body import Build
from helpers import python, station


@pytest.fixture
def server():
    return station(perfect=True)


@pytest.fixture
def bot(server):
    with Robot(server) as robot:
        yield robot


def test_import_does_nothing_and_needs_only_zmq_and_msgpack():
    done = python(
        "-c",
        "import sys, threading, time; sleep = time.sleep; from bugbot import *; assert time.sleep is sleep;"
        "print(threading.active_count(), {'numpy', 'pybullet', 'msgspec', 'click'} & set(sys.modules))",
    )
    assert (done.stdout, done.stderr) == ("1 set()\n", "")


def test_every_name_has_hover_text():
    assert all(len(getattr(bugbot, name).__doc__) > 20 for name in bugbot.__all__)


@pytest.mark.parametrize(
    ("command", "place"),
    [("forward", (0, 10)), ("backward", (0, -10)), ("left", (-10, 0)), ("right", (10, 0))],
)
def test_a_second_at_50_is_10_cm(bot, command, place):
    getattr(bot, command)()
    bot.wait(1)
    assert bot.velocity() == pytest.approx(place, abs=0.01)
    bot.stop()
    bot.wait(1)
    assert bot.position() == pytest.approx(place, abs=0.01)


@pytest.mark.parametrize(
    ("command", "heading"), [("turn_right", 60), ("spin_right", 60), ("turn_left", 300), ("spin_left", 300)]
)
def test_clockwise_is_positive(bot, command, heading):
    getattr(bot, command)()
    bot.wait(1)
    bot.stop()
    bot.wait(1)
    assert bot.imu() == pytest.approx((heading, 0, 0), abs=0.01)


@given(st.floats(-720, 720), st.floats(5, 100), st.integers(0, 99))
def test_turn_arrives_and_stays(degrees, speed, seed):
    with Robot(station(seed=seed)) as bot:
        bot.turn(degrees, speed)
        bot.wait(0.5)
        assert abs((bot.heading() - degrees + 180) % 360 - 180) < 0.3


@given(st.floats(0, 45), st.floats(10, 100), st.sampled_from(["forward", "backward", "left", "right"]))
def test_a_distance_is_covered_and_then_the_robot_stops(cm, speed, command):
    with Robot(station()) as bot:
        getattr(bot, command)(speed, distance=cm)
        bot.wait(1)
        assert math.hypot(*bot.position()) == pytest.approx(cm, abs=0.15)
        assert bot.velocity() == (0, 0)


def test_a_blocked_move_gives_up_after_four_times_its_time(bot):
    bot.forward(100, distance=100)
    assert bot.clock() == pytest.approx(4 * 5, abs=1.5)
    assert bot.position()[1] == pytest.approx(56.5, abs=0.01)


def test_bumped_holds_for_a_third_of_a_second(bot):
    bot.forward(100)
    bot.wait(4)
    assert bot.bumped()
    bot.stop()
    bot.wait(0.3)
    assert bot.bumped()
    bot.wait(0.05)
    assert not bot.bumped()


def test_speeds_clamp_and_share_the_motors(bot):
    for command, velocity in [
        (lambda: bot.forward(math.inf), (0, 20)),
        (lambda: bot.forward(-30), (0, 0)),
        (lambda: bot.drive(-500, 0), (0, -20)),
        (lambda: bot.drive(100, 100), (10, 10)),
    ]:
        command()
        bot.wait(1)
        assert bot.velocity() == pytest.approx(velocity, abs=0.01)


def test_resets_move_the_zero_and_the_axes(bot):
    bot.forward(50, 10)
    bot.turn(90)
    assert bot.heading() == pytest.approx(90, abs=0.5)
    bot.reset_heading()
    assert bot.heading() == 0
    bot.forward(50, 5)
    assert bot.position() == pytest.approx((0, 15), abs=0.2)
    bot.reset_position()
    assert bot.position() == (0, 0)


def test_the_grid_is_a_fresh_list_of_ints_and_distance_ignores_the_floor():
    from bugbot_sim.mat import Mat

    with Robot(station(Mat(width=300, length=250), perfect=True)) as bot:
        grid = bot.tof_grid()
        assert type(grid) is list and [type(cm) for cm in grid] == [int] * 64
        assert grid[27] < 65 and bot.distance() == pytest.approx(121.5, abs=2)
        grid.clear()
        assert len(bot.tof_grid()) == 64


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("forward('60')", "is the text '60'"),
        ("forward(None)", "it is None"),
        ("turn_left(float('nan'))", "it is nan"),
        ("drive(1, [2])", "sideways speed must be a number"),
        ("forward(50, -5)", "from 0 to 10000 cm, but it is -5"),
        ("forward(0, 5)", "would never get there"),
        ("turn(bot.heading)", "Put () after its name"),
        ("wait(-1)", "from 0 to 3600 seconds"),
        ("wait(10**400)", "from 0 to 3600 seconds"),
        ("led('rde')", "Use one of red, green"),
        ("led('gren')", "Did you mean green?"),
        ("led(1, 2)", "amount of blue"),
        ("servo(2, 90)", "no servo 2"),
        ("show('a', 'b')", "must be a number"),
        ("show('a', [[[1]]])", "third level"),
        ("show('a', [[0] * 100] * 100)", "up to 5,000"),
    ],
)
def test_bad_values_are_explained_and_the_run_goes_on(bot, call, words):
    with pytest.raises(BugBotError) as caught:
        eval(f"bot.{call}")
    assert words in str(caught.value)
    bot.wait(1)
    assert bot.position() == (0, 0)


def test_a_two_wheeled_robot_refuses_to_slide_on_that_line():
    with Robot(station(build=Build(slides=False))) as bot, pytest.raises(BugBotError, match="cannot slide"):
        bot.left(50)


def test_lights_charts_and_tables_reach_the_recording(bot, server):
    bot.led("Orange ")
    bot.wait(np.float32(1))
    bot.led(1, 2, 300)
    bot.show("score", np.int64(3))
    bot.show("Q", {"near": {"go": 1, "turn": math.nan}, "far": {"go": 2}})
    bot.show("T", np.eye(2))
    bot.wait(0)
    recording = server.core.recording
    assert recording.lights == [(0, 255, 128, 0), (1, 1, 2, 255)]
    assert recording.charts == {"score": [(1, 3)]}
    q, t = recording.tables
    assert (q.rows, q.columns, q.history) == (["near", "far"], ["go", "turn"], [(1, [1, None, 2, None])])
    assert t.history == [(1, [1, 0, 0, 1])]


@pytest.mark.parametrize("poll", ["bot.clock()", "bot.bumped()", "bot.forward(0)", "bot.wait(0)"])
def test_polling_costs_a_millisecond_a_call(bot, poll):
    for _ in range(1000):
        eval(poll)
    assert bot.clock() == pytest.approx(1)


def test_a_learning_step_is_one_round_trip(server):
    requests, ask = [], server.ask
    server.ask = lambda request: requests.append(request) or ask(request)
    with Robot(server) as bot:
        for _ in range(100):
            bot.tof_grid(), bot.tof_grid(), bot.clock(), bot.forward(20), bot.wait(0.25), bot.bumped()
            bot.show("score", 1)
    assert len(requests) <= 104
