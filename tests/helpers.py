import contextlib
import io
import json
import random
import re
import subprocess
import sys
import textwrap
import threading
import time
from pathlib import Path

import bugbot
from bugbot import Robot
from bugbot_lessons import catalogue
from bugbot_lessons import task as tasks
from bugbot_server.listener import Listener
from bugbot_server.station import Station
from bugbot_sim import mat as mats
from bugbot_sim.scene import Scene

BUGBOT = [sys.executable, "-c", "import sys; del sys.path[0]; from bugbot_classroom.cli import main; main()"]
START = "from bugbot import *\nconnect()\n"


def write(name, text, start=START):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(start + textwrap.dedent(text), encoding="utf-8")
    return path


def finish(command, **options):
    options.setdefault("input", "")
    return subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", **options)


def cli(*arguments, **options):
    return finish([*BUGBOT, *arguments], **options)


def python(*arguments, **options):
    return finish([sys.executable, *arguments], **options)


def grade(*arguments, task="wander", runs=1):
    done = cli("grade", *arguments, "--task", task, "--json", *(["--runs", runs] if runs else []))
    assert "Traceback" not in done.stderr, done.stderr
    return json.loads(done.stdout)


def failures(run):
    """A run's failed checks as one text."""
    return " | ".join(f"{c['name']}: {c['message']}. {c['hint']}" for c in run["checks"] if not c["passed"])


def lesson_file(lesson, name):
    return catalogue.folder_of(lesson) / name


def station(mat="empty", seed=1, **scene):
    return Station(Scene(mat=mats.find(mat) if isinstance(mat, str) else mat, seed=seed, **scene).prepare)


def play(source, task="wander", seed=1, mat=None, **scene):
    """Run a script's text in this process. Returns the verdict, the recording and the script's globals."""
    task = tasks.find(task) if isinstance(task, str) else task
    server = station(mat or task.mat, seed, **scene)
    random.seed(seed)
    with Robot(server) as bot, contextlib.redirect_stdout(io.StringIO()) as printed:
        names = {name: getattr(bot, name) for name in bugbot.__all__ if hasattr(bot, name)}
        names |= {"connect": lambda **_: None, "bot": bot}
        exec(textwrap.dedent(source).replace("from bugbot import *", ""), names)
        recording = server.core.recording
    recording.add_output(recording.seconds, printed.getvalue())
    return task.judge(recording), recording, names


def failed(verdict):
    return {check.name: check.message for check in verdict.checks if not check.passed}


@contextlib.contextmanager
def serving(ask):
    """A real socket that `ask` answers. Yields its address."""
    listener, over = Listener(patience=0.02), threading.Event()

    def serve():
        while not over.is_set():
            listener.answer(ask)

    thread = threading.Thread(target=serve)
    thread.start()
    try:
        yield listener.address
    finally:
        over.set()
        thread.join()
        listener.close()


@contextlib.contextmanager
def background(command, **options):
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT} | options
    with subprocess.Popen(list(map(str, command)), encoding="utf-8", **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(10)
            except subprocess.TimeoutExpired:
                process.kill()


def read_until(process, pattern):
    seen = []
    for line in process.stdout:
        seen.append(line)
        if found := re.search(pattern, line):
            return found
    raise AssertionError(f"never printed {pattern!r}:\n{''.join(seen)}")


def eventually(condition, patience=30):
    give_up = time.monotonic() + patience
    while not (result := condition()):
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.01)
    return result


def gone(process):
    import psutil

    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
