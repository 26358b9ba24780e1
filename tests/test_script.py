"""A student's script under plain `python`."""

import os
import signal
import socket
import sys
import time
from pathlib import Path

import psutil
import pytest

from bugbot import places
from helpers import BUGBOT, background, cli, eventually, gone, python, read_until, serving, station, write


def test_it_just_works_with_one_line_on_stderr_and_nothing_left_behind():
    done = python(write("a.py", "forward(60, 10)\nprint(round(position()[1]))"))
    assert done.stdout == "10\n"
    assert done.stderr.splitlines()[0] == "bugbot: driving a private simulator (mat wander, seed 1)"
    assert "pybullet" not in done.stderr.lower()
    assert [path.name for path in Path().iterdir()] == ["a.py"]


def test_go_brings_the_names_and_connecting_again_starts_afresh():
    script = "import bugbot\nbugbot.go()\nturn(90)\nconnect()\nprint(clock(), heading(), position())"
    assert python(write("a.py", script, start="")).stdout == "0.0 0.0 (0.0, 0.0)\n"


def test_the_private_simulator_does_not_outlive_a_killed_script():
    with background([sys.executable, "-u", write("a.py", "print('ready')\ninput()")]) as script:
        read_until(script, "ready")
        [simulator] = psutil.Process(script.pid).children()
        script.kill()
        eventually(lambda: gone(simulator))


@pytest.mark.parametrize("runner", [python, lambda script: cli("run", script)], ids=["python", "run"])
def test_time_follows_the_robot_for_the_student_s_code_only(runner, tmp_path_factory, monkeypatch):
    library = tmp_path_factory.mktemp("library")
    write(library / "outside.py", "import time\ndef nap(): time.sleep(0.01)", start="")
    monkeypatch.setenv("PYTHONPATH", str(library))
    write("helper.py", "from time import sleep\ndef nap(): sleep(30)", start="")
    script = """
        from time import sleep, monotonic as now
        import helper, outside
        from bugbot import *
        connect()
        import time
        began = time.time(), now(), time.perf_counter()
        sleep(10); time.sleep(20); helper.nap(); outside.nap()
        print(clock(), time.time() - began[0], now() - began[1], time.perf_counter() - began[2])
        while time.time() < began[0] + 61: pass
        print(round(clock()))
    """
    assert runner(write("a.py", script, start="")).stdout == "60.0 60.0 60.0 60.0\n61\n"


@pytest.mark.parametrize("runner", [python, lambda script: cli("run", script)], ids=["python", "run"])
def test_datetime_follows_the_robot_for_the_student_s_code_only(runner, tmp_path_factory, monkeypatch):
    library = tmp_path_factory.mktemp("library")
    write(library / "outside.py", "import datetime\ndef now(): return datetime.datetime.now()", start="")
    monkeypatch.setenv("PYTHONPATH", str(library))
    monkeypatch.setenv("TZ", "UTC")
    script = """
        from datetime import datetime, timezone
        import outside, pickle
        from bugbot import *
        for _ in range(100): datetime.now()  # Python caches what a busy line looks up
        connect()
        clocks = lambda: [datetime.now(), datetime.now(tz=timezone.utc), datetime.utcnow(), datetime.today()]
        began, really_began = clocks(), outside.now()
        wait(1000)
        print(*(round((now - then).total_seconds()) for now, then in zip(clocks(), began)))
        while (datetime.now() - began[0]).seconds < 1001: pass
        print(round(clock()), (outside.now() - really_began).seconds < 1000)
        print(pickle.loads(pickle.dumps(began)) == began)
    """
    assert runner(write("a.py", script, start="")).stdout == "1000 1000 1000 1000\n1001 True\nTrue\n"


def test_robot_objects_keep_the_real_time():
    script = "import time, bugbot\nwith bugbot.Robot() as bot:\n time.sleep(0.01)\n print(bot.clock())"
    assert python(write("a.py", script, start="")).stdout == "0.0\n"


def test_the_argument_beats_the_variable_and_run_beats_both(monkeypatch):
    with serving(station(seed=11).ask) as first, serving(station(seed=22).ask) as second:
        monkeypatch.setenv("BUGBOT_ROBOT", first)
        assert "seed 11" in python(write("a.py", "")).stderr
        write("b.py", f"import bugbot\nbugbot.connect({second[6:]!r})\nbugbot.wait(1)", start="")
        assert "seed 22" in python("b.py").stderr
        assert "seed 22" in cli("run", "b.py").stderr
        assert "seed 11" in cli("run", "b.py", "--robot", first).stderr
        assert "private simulator (mat wander, seed 5)" in cli("run", "b.py", "--seed", 5).stderr


def test_a_robot_that_does_not_answer_is_an_error_and_never_the_simulator(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv("BUGBOT_ROBOT", f"127.0.0.1:{silent.getsockname()[1]}")
        done = python(write("a.py", "print('driving')"))
    assert (done.returncode, done.stdout) == (1, "")
    assert "did not answer" in done.stderr and "link.py" not in done.stderr


def test_scripts_find_a_running_simulator_and_survive_its_death():
    write("a.py", "forward(50, 5)")
    with background([*BUGBOT, "sim", "--seed", 7, "--speed", "max"]) as simulator:
        read_until(simulator, "ready")
        for _ in range(2):
            assert "your `bugbot sim` (mat wander, seed 7)" in python("a.py").stderr
        simulator.kill()
        simulator.wait()
    assert "private simulator" in python("a.py").stderr


def test_a_stranger_on_the_simulator_s_old_port_is_left_alone():
    stranger = station()
    with serving(stranger.ask) as address:
        places.write_private(places.running_simulator(), f"{address.rpartition(':')[2]} gone".encode())
        assert "private simulator" in python(write("a.py", "forward(50, 5)")).stderr
    assert stranger.core is None


def test_ctrl_c_stops_the_motors_even_if_the_script_lives_on():
    server = station()
    server.pace.speed = 1
    script = "forward(100)\ntry: wait(60)\nexcept KeyboardInterrupt: print('caught')\ninput()"
    with serving(server.ask) as address:
        environment = os.environ | {"BUGBOT_ROBOT": address}
        with background([sys.executable, "-u", write("a.py", script)], env=environment) as process:
            eventually(lambda: server.core and server.core.now > 0.5)
            process.send_signal(signal.SIGINT)
            read_until(process, "caught")
            server.core.step(2)
            assert server.core.read("velocity") == (0, 0)


def test_ctrl_c_shows_only_the_student_s_line():
    with background([sys.executable, "-u", write("a.py", "print('going')\nwhile True: wait(1)")]) as process:
        read_until(process, "going")
        time.sleep(0.1)
        process.send_signal(signal.SIGINT)
        assert [line.split(",")[0] for line in process.stdout if "File" in line] == ['  File "a.py"']


def test_a_missing_pybullet_gives_the_command_to_run():
    script = "import sys\nsys.modules['pybullet'] = None\n"
    for tail in ("import bugbot; bugbot.connect()", "from bugbot_classroom.cli import main; main()"):
        done = python(write("a.py", script + tail, start=""), "demo")
        assert "conda env create -f environment.yml" in done.stderr and 'pip install ".[sim]"' in done.stderr
        assert "bullet.py" not in done.stderr
