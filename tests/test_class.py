import csv
import json
import os
import signal
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bugbot_classroom.grading.results import Result
from bugbot_classroom.intake.submission import Student
from bugbot_classroom.reports import gradebooks
from bugbot_server import recording_file
from helpers import BUGBOT, background, cli, eventually, finish, grade, lesson_file, read_until, write

MARK = ("grade", "class", "--task", "wander", "--runs", 3, "--out", "marks")


def table(path):
    with open(path, encoding="utf-8-sig", newline="") as file:  # noqa: PTH123
        return list(csv.reader(file))


@pytest.fixture
def students():
    solution = lesson_file("wander", "solution.py").read_text()
    for number in range(6):
        source = solution.replace("forward(60)", f"forward({10 + 10 * number})")
        write(f"class/Pupil {number}_{number}_assignsubmission_file_/a.py", source, start="")


def test_marks_are_the_same_with_one_job_two_jobs_a_cluster_and_a_resume(students):
    once = grade("class", "--jobs", 1, runs=3)
    assert {result["outcome"] for result in once} == {"passed", "failed"}

    for how in (signal.SIGINT, signal.SIGKILL):
        saved = len(list(Path("marks").glob(".bugbot/marks/*")))
        with background([*BUGBOT, *MARK, "--jobs", 1]) as process:
            eventually(lambda saved=saved: len(list(Path("marks").glob(".bugbot/marks/*"))) > saved)
            process.send_signal(how)
            assert how == signal.SIGKILL or "Run the same command to carry on" in process.stdout.read()
    assert "unchanged since last time" in cli(*MARK, "--jobs", 2).stdout
    assert json.loads(Path("marks/results.json").read_text()) == once

    dask = [sys.executable, "-m", "dask"]
    scheduler_command = [
        *dask,
        "scheduler",
        "--host",
        "127.0.0.1",
        "--port",
        0,
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
    ]
    Path("elsewhere").mkdir()
    with background(scheduler_command) as scheduler:
        address = read_until(scheduler, r"Scheduler at:\s+(\S+)")[1]
        worker = [
            *dask,
            "worker",
            address,
            "--host",
            "127.0.0.1",
            "--no-dashboard",
            "--no-nanny",
            "--nthreads",
            2,
        ]
        with background(worker, cwd="elsewhere") as first, background(worker, cwd="elsewhere") as second:
            read_until(first, "Registered to"), read_until(second, "Registered to")
            assert grade("class", "--scheduler", address, runs=3) == once


def test_only_what_changed_is_marked_again_and_nothing_of_the_teacher_s_is_overwritten(students):
    write("marks/notes.txt", "mine", start="")
    cli(*MARK)
    assert table("marks/moodle.csv")[0] == [
        "Identifier",
        "Grade",
        "Last modified (grade)",
        "Feedback comments",
    ]
    assert [row[:2] for row in table("marks/moodle.csv")[1::5]] == [
        ["Participant 0", "0"],
        ["Participant 5", "100"],
    ]
    assert len(list(Path("marks/recordings").glob("*/*"))) == 18
    assert recording_file.load(next(Path("marks/recordings").glob("*/seed-2.json.gz"))).seed == 2

    write("class/Pupil 5_5_assignsubmission_file_/a.py", "1 / 0")
    assert "5 of 6 were unchanged" in cli(*MARK).stdout
    assert "ZeroDivisionError" in table("marks/grades.csv")[-1][-1]

    assert "does not exist" in cli("grade", "clas", *MARK[2:]).stderr and len(table("marks/grades.csv")) == 7
    Path("marks/grades.csv").write_text("my own edits")
    done = cli(*MARK)
    assert done.returncode == 2 and "has been edited since" in done.stderr
    assert (
        Path("marks/grades.csv").read_text() == "my own edits"
        and Path("marks/notes.txt").read_text() == "mine"
    )


def test_a_student_s_text_stays_text_in_files_and_the_terminal():
    write("class/=1+1_7_70_a.py", "print('<script>alert(1)</script>')\nraise ValueError('\\x1b[2J[bold]<b>')")
    for number, name in enumerate(["<img src=x>", "zo\u00eb", "essay"]):
        write(f"class/{name}_{number}_80_a.{'docx' if name == 'essay' else 'py'}", "")
    done = cli("grade", "class", "--task", "wander", "--runs", 1, "--out", "class/marks", "--points", 5)
    assert "\x1b" not in done.stdout and "[bold]<b>" in done.stdout
    assert Path("class/marks/grades.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert table("class/marks/canvas.csv") == [
        ["Student", "ID", "Section", "wander"],
        ["<img src=x>", "0", "", "0"],
        ["'=1+1", "7", "", "0"],
        ["essay", "2", "", ""],
        ["zo\u00eb", "1", "", "0"],
    ]
    pages = {page.name: page.read_text("utf-8") for page in Path("class/marks").rglob("*.html")}
    assert len(pages) == 5 and not any(
        "<script>alert" in text or "<img src=x" in text for text in pages.values()
    )
    assert sum("zo\u00eb" in text for text in pages.values()) == 2  # her own page, and the overview
    assert len(grade("class")) == 4  # the results are not taken for a student


@given(st.text("=+-@;,\t\r\n\" a1'"))
def test_no_cell_is_a_formula_whichever_separator_excel_expects(text):
    content = gradebooks.spreadsheet([(Student(text), Result.ungraded(text, "task", text))], 1).decode(
        "utf-8-sig"
    )
    for separator in ",;":
        for row in csv.reader(content.splitlines(), delimiter=separator):
            assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in row)


def test_the_gradescope_zip_sets_up_and_marks():
    assert cli("gradescope", "--task", "wall", "--points", 10).returncode == 0
    assert cli("gradescope", "--task", "wall").returncode == 2
    root = Path("autograder").absolute()
    with zipfile.ZipFile("autograder.zip") as bundle:
        assert not any("solution" in name or "answers" in name for name in bundle.namelist())
        bundle.extractall(root / "source")
    # pip finds all that it needs among this Python's libraries, so nothing is downloaded.
    environment = os.environ | {
        "AUTOGRADER": str(root),
        "PIP_NO_INDEX": "1",
        "PYTHONPATH": sysconfig.get_path("purelib"),
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }
    subprocess.run(["bash", root / "source/setup.sh"], env=environment, check=True)
    for program, score in (("solution.py", 10), ("starter.py", 0)):
        write(root / "submission/my work/wall.PY", lesson_file("wall", program).read_text(), start="")
        done = finish(["bash", root / "source/run_autograder"], env=environment, cwd=root / "submission")
        results = json.loads((root / "results/results.json").read_text())
        assert (done.returncode, results["score"]) == (0, score), done.stderr
        assert ("failed" in {test["status"] for test in results["tests"]}) == (not score)
