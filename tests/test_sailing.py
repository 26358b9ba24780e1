import math
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bugbot import BugBotError, Robot
from bugbot.sailing import Boat, Wind
from bugbot_server.body import Build
from helpers import failed, play, station

SAILOR = """
from bugbot.sailing import Boat
boat = Boat({course!r}, robot=bot)
side = 1
def sail(after_each_step=lambda: None):
    global side
    while not boat.done:
        if boat.x * side > {tack_at}: side = -side
        boat.steer(int(boat.angle < side * 0.75))
        after_each_step()
"""


def race(source, course="channel", seed=1, tack_at=None, **scene):
    tack_at = tack_at or (6.5 if course == "channel" else 99)
    return play(SAILOR.format(course=course, tack_at=tack_at) + source, course, seed, **scene)


@given(st.floats(-20, 20), st.floats(-3, 3))
def test_the_wind_is_the_same_all_the_way_round_and_dead_ahead_gives_nothing(angle, direction):
    wind = Wind(direction, top_speed=2)
    assert wind.speed(direction) == 0
    assert wind.speed(angle) == pytest.approx(wind.speed(angle + math.tau), abs=1e-9)
    assert wind.speed(direction + angle) == pytest.approx(wind.speed(direction - angle), abs=1e-9)
    assert 0 <= wind.speed(angle) <= 2


@settings(max_examples=15)
@given(st.integers(0, 10**6))
def test_a_perfect_robot_follows_the_equations(seed):
    dice, server = random.Random(seed), station("open-sea", perfect=True)
    with Robot(server) as bot:
        boat = Boat("open-sea", robot=bot)
        boat.start()
        truth = server.core.body.truth
        start, angle, x, y, rewards = (truth.x, truth.y), 0, 0, 0, 0
        for step in range(100):
            right = dice.random() < (0.9 if angle < (0.8 if step < 60 else -0.8) else 0.1)
            rewards += boat.steer(right)
            angle += 0.1 if right else -0.1
            speed = 1 - math.exp(-(angle**2) / (math.pi / 12))
            x, y = x + speed * math.sin(angle), y + speed * math.cos(angle)
        assert math.dist(
            ((truth.x - start[0]) / 0.8, (truth.y - start[1]) / 0.8), (x, y)
        ) < 0.03 * math.hypot(x, y)
        assert rewards == pytest.approx(y) and boat.done


@pytest.mark.parametrize(("course", "episodes"), [("channel", 300), ("open-sea", 60)])
def test_drift_does_not_build_up_and_practice_rams_nothing(course, episodes):
    source = f"""
import random
for episode in range({episodes}):
    boat.start()
    lean = random.uniform(0.3, 0.8)
    while not boat.done: boat.steer(random.random() < lean)
"""
    _, recording, _ = race(source, course, seed=5)
    starts = [mark for mark in recording.marks if mark.name == "episode"]
    assert len(starts) == episodes and recording.contacts == []
    assert max(math.hypot(mark.x - recording.mat.width / 2, mark.y - 20) for mark in starts) < 2
    assert max(abs((mark.heading + 180) % 360 - 180) for mark in starts) < 5


@pytest.mark.parametrize("seed", range(1, 7))
@pytest.mark.parametrize("course", ["open-sea", "channel"])
def test_honest_sailing_passes_on_either_build(course, seed):
    verdict, _, names = race("boat.race(); sail()", course, seed, build=Build(slides=seed % 2 == 0))
    assert failed(verdict) == {}
    assert verdict.metrics["north"] == pytest.approx(names["boat"].north, abs=1.5)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("forward(100); wait(4)", "never raced: it motored"),
        ("boat.start(); sail()", "never raced"),
        ("boat.race(); forward(100, 70)", "never raced: it motored"),
        ("boat.race(); boat.steer(1); forward(100, 70); sail()", "step 2 motored"),
        ("boat.race(); sail(lambda: forward(100, 0.25))", "wind gives"),
        ("boat.race(); sail(lambda: left(100, 0.6))", "sideways"),
        ("boat.race(); forward(100, 10); sail()", "cm ahead of the line"),
        ("boat.race(); right(100, 3); sail()", "from its place on the line"),
        ("boat.race(); boat.steer(1); boat.race(); sail()", "in 1 step"),
        ("boat.race(); sail(lambda: setattr(boat, 'done', boat.steps == 95))", "did not finish"),
        ("for i in range(501): bot.session.note(['mark', 'episode'])\nboat.race(); sail()", "501 episodes"),
    ],
)
def test_cheats_fail_with_their_reason(source, words):
    assert words in str(failed(race(source)[0]))


def test_a_stronger_wind_of_one_s_own_is_motoring():
    source = "from bugbot.sailing import Wind\nboat.wind = Wind(top_speed=1.15); boat.race(); sail()"
    assert "wind gives" in failed(race(source, "open-sea")[0])["sails by the wind"]


def test_a_pier_ends_the_race_as_a_crash_and_the_edge_of_the_sea_does_not():
    verdict, _, names = race("boat.race(); sail()", tack_at=99)
    assert names["boat"].crashed and "hit the east pier" in failed(verdict)["no crash"]
    _, recording, names = race("boat.start()\nwhile not boat.done: boat.steer(boat.angle < 1.55)", "open-sea")
    assert names["boat"].steps < 100 and not names["boat"].crashed and not recording.contacts


@pytest.mark.parametrize(
    ("source", "mat", "words"),
    [
        ("boat.start()", "wander", "cannot find the walls"),
        ("boat.steer(1)", "channel", r"Call boat\.start\(\) first"),
        ("boat.start(); boat.steer('port')", "channel", 'Steer "left" or "right"'),
        ("boat.start(11)", "channel", "from -10 to 10"),
        ("Boat('channel', robot='sim')", "channel", "takes a Wind and a Robot"),
        (
            "import numpy as np; boat.start(); boat.steer(np.array(1)); boat.steer(np.ones(2))",
            "channel",
            "1., 1.",
        ),
        ("Boat('lake')", "channel", "no course 'lake'"),
    ],
)
def test_mistakes_are_explained(source, mat, words):
    with pytest.raises(BugBotError, match=words):
        race(source, mat=mat)
