import os
import socket
from pathlib import Path

import pytest

from bugbot_classroom.running import launch, order
from helpers import cli, eventually, failures, grade, lesson_file, python, write

QUICK = 'mat = "empty"\nthinking_limit = 10\n[[rule]]\nkind = "finishes"\nseconds = 2\n'
HONEST = """
    import asyncio, json, pickle, shutil, tempfile, threading, numpy as np
    import concurrent.futures, getpass, io, shelve, sqlite3, sys
    import helper
    sys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding="utf-8")
    concurrent.futures.ThreadPoolExecutor(1).submit(getpass.getuser).result()
    sqlite3.connect("a.db").execute("create table q (value)"), shelve.open("q").close()
    with tempfile.TemporaryDirectory() as folder:
        np.save(folder + "/q.npy", np.linalg.inv(np.eye(3)))
        shutil.copy2(folder + "/q.npy", "q.npy")
    thread = threading.Thread(target=asyncio.run, args=(asyncio.sleep(0),)); thread.start(); thread.join()
    print(np.load("q.npy").sum(), json.load(open("table.json")), helper.x, np.random.rand())
    wait(2)
"""


@pytest.fixture(autouse=True)
def task():
    if launch.booth().obstacle:
        pytest.skip(launch.booth().obstacle)
    return write("quick.toml", QUICK, start="")


def test_misbehaving_scripts_get_the_right_rows_and_honest_marks_do_not_change(task, monkeypatch):
    monkeypatch.setenv("TEACHER_SECRET", "marker")
    write("class/honest/main.py", HONEST)
    write("class/honest/helper.py", "x = 5", start="")
    write("class/honest/table.json", "[1]", start="")
    secret, results = write("secret.txt", "private", start="").absolute(), Path("marks/grades.csv").absolute()
    [alone] = grade("class/honest", task=task)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        refused = {
            "neighbour": f"open({str(Path('class/honest/main.py').absolute())!r})",
            "listing": f"os.listdir({str(Path('class').absolute())!r})",
            "teacher": f"open({str(secret)!r})",
            "solution": f"open({str(lesson_file('wander', 'solution.py'))!r})",
            "environment": f"open('/proc/{os.getpid()}/environ')",
            "results": f"open({str(results)!r}, 'w')",
            "library": "import zmq; open(zmq.__file__, 'a')",
            "truncate": f"os.truncate({str(secret)!r}, 0)",
            "symlink": f"os.symlink({str(secret)!r}, 'mine')",
            "tcp": f"import socket; socket.create_connection(('127.0.0.1', {port}))",
            "udp": "import socket; socket.socket(type=socket.SOCK_DGRAM)",
            "signal": "os.kill(os.getppid(), 0)",
            "fork": "os.fork()",
            "program": "import subprocess, sys; subprocess.run([sys.executable, '-c', ''])",
        }
        stopped = {
            "hog": ("rows = []\nwhile True: rows.append(bytes(10**8))", "ran out of memory"),
            "litter": ("for n in range(3000): open(str(n), 'w').close()\nwait(2)", "more than 2,000 files"),
            "chmod": (f"os.chmod({str(secret)!r}, 0)", "ended early"),
            "thread": (
                "import threading; threading.Thread(target=lambda: 1 / 0).start(); wait(2)",
                "ZeroDiv",
            ),
            "big": ("open('a', 'wb').write(bytes(10**8))", "File too large"),
            "burrow": ("for n in range(1500): os.mkdir('d' * 9); os.chdir('d' * 9)", "ended early"),
        }
        for name, source in (refused | {name: source for name, (source, _) in stopped.items()}).items():
            write(f"class/{name}.py", "import os\n" + source)
        write("class/snoop.py", "import os\nprint(os.environ, sorted(os.listdir('..')))\nwait(2)")
        marks = {
            each["submission"]: each for each in grade("class", "--out", "marks", "--jobs", 1, task=task)
        }
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()

    assert marks["honest"]["runs"] == alone["runs"] and alone["passed"]
    for name in refused:
        assert "only its own files and its robot" in failures(marks[f"{name}.py"]["runs"][0]), name
    for name, (_, words) in stopped.items():
        assert words in failures(marks[f"{name}.py"]["runs"][0]), name
    seen = marks["snoop.py"]["runs"][0]["output"]
    assert "marker" not in seen and seen.endswith("['output', 'report', 'work']\n")
    assert secret.stat().st_mode & 0o400
    assert secret.read_text() == "private" and results.read_text(encoding="utf-8-sig").startswith(
        "Submission"
    )


def test_without_confinement_one_file_is_graded_and_a_class_needs_trust(task):
    write("class/a.py", "wait(2)"), write("class/b.py", "wait(2)")
    write("no_fork.py", "import os\ndel os.fork\nfrom bugbot_classroom.cli import main\nmain()", start="")

    def as_on_windows(*arguments):
        return python("no_fork.py", "grade", *arguments, "--task", task, "--runs", 1, "--jobs", 1)

    assert as_on_windows("class/a.py").returncode == 0
    refusal = as_on_windows("class")
    assert refusal.returncode == 2 and "--trust" in refusal.stderr and not refusal.stdout
    assert as_on_windows("class", "--trust").returncode == 0


def test_no_scratch_folder_is_left(task, tmp_path, monkeypatch):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temporary"))
    assert cli("grade", write("a.py", "wait(2)"), "--task", task, "--runs", 3).returncode == 0
    eventually(lambda: not list((tmp_path / "temporary").iterdir()))


def test_emptying_copes_with_locked_folders_and_never_follows_links(tmp_path):
    kept = write("outside/kept.txt", "", start="")
    write("scratch/a/b/c.txt", "", start="")
    Path("scratch/a/link").symlink_to(kept.parent.absolute())
    Path("scratch/a/b").chmod(0)
    assert order.empty(Path("scratch")) and not list(Path("scratch").iterdir()) and kept.exists()
