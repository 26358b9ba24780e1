import json
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from bugbot_classroom.grading import grader, workers
from bugbot_classroom.grading.job import Plan, Played
from bugbot_classroom.grading.results import RunResult
from bugbot_classroom.intake.submission import Student, Submission
from bugbot_lessons import task as tasks
from bugbot_server.recording import Check
from helpers import BUGBOT, background, cli, eventually, failures, gone, grade, lesson_file, write

QUICK_TASK = 'mat = "empty"\nthinking_limit = 1\n[[rule]]\nkind = "finishes"\nseconds = 2\n'


@pytest.fixture
def quick():
    return write("quick.toml", QUICK_TASK, start="")


def mark_one():
    plan = Plan(tasks.find("wander"), 0)
    with workers.local(1) as pool:
        [marking] = grader.grade([Submission(Student("a"))], plan, pool, 1)
    return marking.result(plan)


def test_the_demo_passes():
    done = cli("demo")
    assert done.returncode == 0
    assert "near" in done.stdout and "wander: PASSED" in done.stdout and done.stderr == ""


def test_the_json_has_the_documented_shape():
    [result] = grade(lesson_file("wander", "solution.py"), "--seed", 4, runs=2)
    assert (result["submission"], result["task"]) == ("solution.py", "wander")
    assert [run["seed"] for run in result["runs"]] == [4, 5]
    run = result["runs"][0]
    assert len(run["checks"]) == 5 and {"name", "passed", "message"} <= set(run["checks"][0])
    assert set(run["metrics"]) == {"seconds", "distance_cm", "bumps"} and "bumps:" in run["output"]


def test_the_three_outcomes_have_three_exit_statuses(quick):
    write("good.py", "wait(2)")
    write("bad.py", "wait(0.5)")
    statuses = [
        cli("grade", "good.py", *more, "--task", quick, "--runs", 1).returncode
        for more in ([], ["bad.py"], ["missing.py"])
    ]
    assert statuses == [0, 1, 2]
    assert [result["passed"] for result in grade("good.py", "bad.py", "missing.py", task=quick)] == [
        True,
        False,
        None,
    ]


@pytest.mark.parametrize(
    ("passing", "runs", "passed"),
    [(range(7), 9, True), (range(2), 9, False), (range(6), 21, False), ([0, 1, 2, *range(9, 17)], 21, True)],
)
def test_a_close_result_plays_twelve_more(monkeypatch, passing, runs, passed):
    def play(plan, submission, seed):
        return Played(RunResult(seed, seed in passing, "", [Check("rule", seed in passing, "")], {}))

    monkeypatch.setattr(grader, "play", play)
    result = mark_one()
    assert ([run.seed for run in result.runs], result.passed) == (list(range(runs)), passed)


def test_a_fault_of_the_grader_s_is_not_a_failure(monkeypatch):
    monkeypatch.setattr(grader, "play", lambda *job: 1 / 0)
    result = mark_one()
    assert result.outcome == "could not grade"


def test_scripts_that_never_end_or_end_badly_each_get_their_reason(quick):
    scripts = {
        "loop": ("while True: pass", "endless loop"),
        "forever": ("while True: forward(50); wait(1)", "after 300 s of robot time"),
        "stubborn": ("while True:\n try: wait(1)\n except BaseException: pass", "after 300 s of robot time"),
        "reconnects": ("while True: connect(); wait(50)", "after 300 s of robot time"),
        "chatty": ("while True: print('x' * 999)", "printed more than"),
        "crash": ("wait(3)\n1 / 0", "ZeroDivisionError: division by zero (line 4)"),
        "quits": ("import os; os._exit(0)", "ended early"),
        "status": ("wait(3); raise SystemExit(3)", "SystemExit: 3"),
        "abort": ("wait(3); import os; os.abort()", "signal 6"),
    }
    paths = [write(f"{name}.py", source) for name, (source, _) in scripts.items()]
    *results, printer = grade(*paths, write("printer.py", "print('bumps: 0')", start=""), task=quick)
    for result, (_, words) in zip(results, scripts.values(), strict=True):
        assert words in failures(result["runs"][0])
        assert len(result["runs"][0]["output"]) < 21_000
    assert "never connected" in failures(printer["runs"][0])
    assert printer["runs"][0]["output"] == "bumps: 0\n"


CHANCY = """
    import random, time, numpy as np
    print(random.random(), random.Random().random(), np.random.rand(), np.random.default_rng().random())
    random.seed()
    print(list({"a", "b", "c", "d", "e"}), time.time())
    while clock() < 20:
        drive(60, 0, random.uniform(-40, 40))
        while distance() > 30 and clock() % 2 < 1.5: pass
        wait(0.3)
        print(position())
"""


def test_the_same_seed_gives_the_same_recording_on_a_loaded_machine():
    write("a.py", CHANCY)
    cli("run", "a.py", "--seed", 3, "--record", "calm.json")
    cli("run", "a.py", "--seed", 4, "--record", "other.json")
    hog = [sys.executable, "-c", "while True: pass"]
    with background(hog), background(hog):
        printed = cli("run", "a.py", "--seed", 3, "--record", "loaded.json").stdout
    assert (
        Path("calm.json").read_bytes() == Path("loaded.json").read_bytes() != Path("other.json").read_bytes()
    )
    assert "".join(text for _, text in json.loads(Path("calm.json").read_text())["output"]) == printed
    assert grade("a.py", "--seed", 3)[0]["runs"][0]["output"] == printed


def test_a_script_that_seeds_itself_from_the_date_or_the_system_is_marked_the_same_again(quick):
    script = """
        import datetime, os, random, uuid
        for seed in (datetime.datetime.now().timestamp(), os.urandom(8), uuid.uuid4().int):
            random.seed(seed)
            print(random.random())
    """
    first, again = (grade(write("a.py", script), task=quick)[0]["runs"][0]["output"] for _ in range(2))
    assert first == again and len(set(first.split())) == 3


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_no_script_outlives_the_grader(how):
    write("a.py", "while True: pass")
    command = [*BUGBOT, "grade", "a.py", "--task", "wander", "--jobs", 2]
    with background(command, stdout=subprocess.DEVNULL) as process:
        family = lambda: psutil.Process(process.pid).children(recursive=True)  # noqa: E731
        eventually(lambda: len(family()) >= 10)
        members = family()
        process.send_signal(how)
        eventually(lambda: all(map(gone, members)), patience=20)


def test_lesson_writes_its_files_and_never_overwrites():
    assert "wander" in cli("lesson").stdout
    cli("lesson", "wander", "here")
    assert not Path("here/solution.py").exists()
    Path("here/starter.py").write_text("mine")
    assert "kept" in cli("lesson", "wander", "here", "--solution").stdout
    assert Path("here/starter.py").read_text() == "mine" and Path("here/solution.py").exists()
    assert "Did you mean wander?" in cli("lesson", "wonder").stderr
