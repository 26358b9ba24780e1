from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bugbot.errors import BadFileError
from bugbot_server.body import Build
from bugbot_sim import mat as mats
from test_simulator import outline

BOX = "[[box]]\nx = 30\ny = 30\nwidth = 10\nlength = 10\n"


@given(st.integers(0, 2**32 - 1))
def test_the_standard_mat_has_four_boxes_clear_of_the_start_and_each_other(seed):
    boxes = mats.find("wander").lay_out(seed, Build()).boxes
    assert len(boxes) == 4
    for index, box in enumerate(boxes):
        assert 8 <= box.width <= 14 and 8 <= box.length <= 14
        assert mats.distance_to(box, 60, 60) >= 15
        assert all((outline(box) & outline(other)).area < 1e-6 for other in boxes[:index])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (BOX + BOX.replace("width", "widht"), "box 2: there is no key called widht. Did you mean width?"),
        ("[strat]\nx = 1", "no key called strat. Did you mean start?"),
        ("[start]\nx = 30\ny = 36\n" + BOX, "start: at (30, 36) the robot is inside box 1"),
        ("[start]\nx = 200", "start: at (200, 60) the robot is in a wall or off the mat"),
        (BOX.replace("x = 30", "x = 300"), "box 1: its centre (300, 30) is off the mat"),
        (BOX.replace("x = 30\n", ""), "box 1: the key x is missing"),
        (BOX.replace("[[box]]", "[box]"), "double brackets"),
        (BOX + "angle = nan", "box 1, angle: expected an ordinary number"),
        ('width = "120"', "width: expected a number, got text in quotes"),
        ('[start]\nx = "1"', "start, x: expected a number, got text in quotes"),
        ("width = 1.2", "width: expected a number of at least 20"),
        ("width = 120,5", "Write decimals with a point"),
        ("name = \u201chall\u201d", "curly quote"),
        ("width = 120 cm", "The line is: width = 120 cm"),
        ("version = 2", "newer bugbot"),
        ("[random_boxes]\ncount = 500", "boxes fit"),
        ("a = " + "[" * 5000, "not valid TOML"),
    ],
    ids=lambda value: value[-30:],
)
def test_an_impossible_mat_is_refused_with_the_place_named(text, words):
    Path("hall.toml").write_text(text, encoding="utf-8")
    with pytest.raises(BadFileError) as caught:
        mats.find("hall.toml").lay_out(1, Build())
    assert words in str(caught.value) and "hall" in str(caught.value)


def test_notepad_s_mark_and_line_ends_change_nothing():
    Path("a.toml").write_text(BOX)
    Path("b.toml").write_bytes(BOX.replace("\n", "\r\n").encode("utf-8-sig"))
    assert mats.find("a.toml").boxes == mats.find("b.toml").boxes != []


def test_an_unknown_name_lists_the_mats():
    with pytest.raises(BadFileError, match=r"Did you mean wander\?.*empty"):
        mats.find("wonder")
