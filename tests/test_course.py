import re
from pathlib import Path

import pytest

from bugbot.errors import BadFileError
from bugbot_lessons import catalogue
from bugbot_lessons import task as tasks
from helpers import cli, failed, grade, lesson_file, play, write


@pytest.mark.parametrize("lesson", catalogue.lessons())
def test_the_starter_fails_its_task_without_crashing_and_the_solution_passes(lesson):
    runs = 1 if lesson in ("open-sea", "channel") else None
    starter, solution = grade(
        lesson_file(lesson, "starter.py"), lesson_file(lesson, "solution.py"), task=lesson, runs=runs
    )
    assert (starter["outcome"], solution["outcome"]) == ("failed", "passed")
    assert not any(run["error"] for run in starter["runs"])


@pytest.mark.parametrize("lesson", catalogue.lessons())
def test_a_handout_has_every_picture_and_no_answers(lesson):
    names = {path.name for path in catalogue.handout(lesson, solution=False)}
    pictures = re.findall(r"\]\((.*?\.png)\)", lesson_file(lesson, "lesson.md").read_text(encoding="utf-8"))
    assert {"lesson.md", "starter.py", *pictures} <= names
    assert not names & {"solution.py", "answers.md"}


@pytest.mark.parametrize(
    ("task", "source", "words"),
    [
        ("square", "for i in range(3): forward(50, 30); turn(120)", "missed corner 2"),
        ("square", "for i in range(4): forward(50, 12); turn(90)", "missed corner 1"),
        ("square", "for i in range(4): forward(50, 30); backward(50, 0); turn(90)\nforward(50, 20)", "ended"),
        ("square", "for i in range(4): forward(50, 45); backward(50, 15); turn(90)", "strayed"),
        ("wall", "forward(50); wait(15)", "ended 0.0 cm from the wall"),
        ("heading", "forward(50, 10)", "got only"),
        ("heading", "turn(10); turn(-10); forward(50, 85)", "swung 9.9"),
    ],
)
def test_wrong_answers_get_their_reason(task, source, words):
    assert words in str(failed(play(source, task, perfect=True)[0]))


def test_a_square_may_go_either_way_or_slide():
    assert play("for i in range(4): forward(50, 30); turn(-90)", "square")[0].passed
    assert play("for go in forward, right, backward, left: go(50, 30)", "square")[0].passed


def test_guessing_the_wall_s_distance_fails_the_mark():
    for guess in (35, 50, 65):
        assert sum(play(f"forward(50, {guess})", "wall", seed)[0].passed for seed in range(1, 6)) < 3


def test_a_teacher_s_task_uses_their_own_numbers_and_mat():
    write("class/hall.toml", "length = 300\n[start]\ny = 10", start="")
    write(
        "class/sprint.toml", 'mat = "hall.toml"\n[[rule]]\nkind = "drives"\ncm = 200\nwithin = 15', start=""
    )
    write("a.py", "forward(100); wait(12)")
    assert cli("run", "a.py", "--task", "class/sprint.toml").returncode == 0
    assert grade("a.py", task="class/sprint.toml")[0]["task"] == "sprint"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            '[[rule]]\nkind = "no-bump"',
            "rule 1, kind: there is no such choice as no-bump. Did you mean no-bumps?",
        ),
        ('[[rule]]\nkind = "drives"\ncm = 3', "rule 1: the key within is missing"),
        ("[[rule]]\ncm = 3", "the key kind is missing"),
        ('mat = "hall.toml"\n[[rule]]\nkind = "no-bumps"', "mat: Cannot read hall.toml"),
        ('[[rule]]\nkind = "finishes"\nseconds = 400', "time_limit is 300"),
        ("runs = 3", "the key rule is missing"),
    ],
)
def test_a_bad_task_file_names_the_place(text, words):
    Path("task.toml").write_text(text)
    with pytest.raises(BadFileError, match=re.escape(words)):
        tasks.find("task.toml")
