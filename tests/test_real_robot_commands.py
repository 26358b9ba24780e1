import contextlib
import json
import signal
from pathlib import Path

import pytest

from bugbot import Robot
from bugbot_classroom.workshop import calibrate, doctor
from bugbot_server import profile as profiles
from bugbot_server import tail
from bugbot_server.body import Build
from bugbot_server.recording import Recording
from bugbot_sim import mat as mats
from bugbot_sim.scene import Scene
from helpers import BUGBOT, background, cli, eventually, lesson_file, read_until, station, write
from rigs import daemon, motors_off
from stock_console import StockRobot


def test_emulate_needs_nothing_else_and_a_run_is_judged_from_the_robot_s_own_sensors():
    with background([*BUGBOT, "serve", "--emulate", "--mat", "wall", "--port", 0]) as process:
        address = read_until(process, r"at (tcp\S+)\. ")[1]
        done = cli(
            "run",
            lesson_file("wall", "solution.py"),
            "--task",
            "wall",
            "--robot",
            address,
            "--record",
            "a.json",
        )
    assert "wall: PASSED" in done.stderr and "own sensors" in done.stderr
    recording = json.loads(Path("a.json").read_text())
    assert recording["mat"] is None and recording["output"][0][1].startswith("The wall is")
    assert "There was no robot" in cli("run", write("a.py", ""), "--task", "wall", "--robot", address).stderr


def test_the_lessons_run_on_emulated_chips():
    short = lesson_file("wander", "solution.py").read_text().replace("< 88", "< 3")
    sail = """
        from bugbot.sailing import Boat
        boat = Boat("channel")
        boat.start()
        for _ in range(4): boat.steer("right")
    """
    with daemon(mat="channel") as robot:
        assert cli("run", write("b.py", sail), "--robot", robot.address).returncode == 0
        assert robot.rig.body.truth.heading % 360 == pytest.approx(23, abs=5)
        assert "bumps:" in cli("run", write("a.py", short, start=""), "--robot", robot.address).stdout


def test_a_copy_built_from_the_news_equals_the_recording():
    server, copy = station(), Recording()
    with Robot(server) as bot:
        following = tail.Tail(server.core.recording)
        for step in range(40):
            bot.forward(100), bot.led(step, 0, 0), bot.show("a", step), bot.show("Q", [[step // 3]])
            bot.wait(0.15), bot.tof_grid()
            tail.merge(copy, following.news())
        assert copy.to_json() == following.recording.to_json() and copy.contacts


def test_doctor_passes_a_good_robot_and_finds_miswiring():
    assert cli("doctor").returncode == 0
    wrong = Path(profiles.__file__).with_name("profiles").joinpath("bugbot.toml").read_text()
    wrong = wrong.replace("flip_rows = false", "flip_rows = true")
    Path("wrong.toml").write_text(wrong.replace("[false,", "[true,"))
    with daemon(told="wrong.toml") as robot:
        done = cli("doctor", "--robot", robot.address, "--drive")
    assert done.returncode == 1
    assert "Change flip_rows" in done.stdout and "check the motors' order" in done.stdout
    assert "ok   compass" in done.stdout


@pytest.mark.parametrize(
    ("bend", "words"),
    [
        (lambda grid: grid[8:] + [5] * 8, "Tilt the sensor up"),
        (lambda grid: [400] * 24 + grid[:40], "Tilt the sensor down"),
        (lambda grid: [grid[8 * (zone % 8) + zone // 8] for zone in range(64)], "Change transpose"),
    ],
)
def test_doctor_finds_a_badly_mounted_depth_sensor(bend, words):
    server = station()
    with Robot(server) as bot:
        straight = server.core.body.grid
        server.core.body.grid = lambda: bend(straight())
        [finding] = [finding for finding in doctor.examine_robot(bot, drive=True) if finding.state == "FIX"]
    assert words in finding.message


@pytest.mark.parametrize("missing", [(), ("odometry",)])
def test_calibration_recovers_how_the_robot_moves(missing):
    with Robot(station(build=Build(speed=14, spin=200, lag=0.15), veer=-6)) as bot:
        bot.session.about["missing"] = missing
        measured = calibrate.measure(bot)
    assert (measured.speed, measured.spin, measured.lag, measured.veer) == pytest.approx(
        (14, 200, 0.15, -6), rel=0.08
    )


def test_a_calibrated_profile_makes_the_simulator_move_like_the_robot():
    drive = write("a.py", "forward(100); wait(2); print(*position(), heading())")
    with background([*BUGBOT, "sim", "--seed", 8, "--mat", "empty"]) as simulator:
        read_until(simulator, "ready")
        assert cli("calibrate", "--profile", "bugbot", "--out", "frog.toml").returncode == 0
        original = cli("run", drive).stdout
    assert profiles.find("frog.toml").drv8830 == profiles.find("bugbot").drv8830
    copy = cli("run", drive, "--profile", "frog.toml", "--mat", "empty").stdout
    assert list(map(float, copy.split())) == pytest.approx(list(map(float, original.split())), abs=0.8)
    assert "already there" in cli("calibrate", "--out", "frog.toml").stderr


def test_no_board_and_no_port_are_explained():
    Path("far.toml").write_text("[drv8830]\nbus = 99")
    for arguments, words in (
        (["--profile", "far.toml"], "/dev/i2c-99"),
        (["--usb", "nowhere"], "plugged in"),
    ):
        done = cli("serve", *arguments, "--port", 0)
        assert done.returncode == 2 and words in done.stderr and "Traceback" not in done.stderr


@pytest.fixture
def stock():
    with contextlib.closing(
        StockRobot(Scene(mat=mats.find("empty"), perfect=True), Path("port").absolute())
    ) as robot:
        yield robot


def test_upload_adds_the_missing_names_and_keeps_the_student_s_line_numbers(stock):
    script = """
        forward(speed=100, distance=5); turn_left(); show("a", 1)
        while clock() < 1.5: pass
        stop()
        print(heading() < 330, round(position()[0]), type(imu()).__name__, distance() > 40)
        1 / 0
    """
    Path("a.py").write_bytes(write("a.py", script).read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    for _ in range(2):
        done = cli("upload", "a.py", "--usb", "port")
        assert (done.stdout, done.returncode) == ("True 0 tuple True\n", 1)
        assert '"a.py", line [8]' in done.stderr and "ZeroDivisionError" in done.stderr


def test_ctrl_c_stops_an_uploaded_script_that_only_reads_sensors(stock):
    script = write("a.py", "turn_left()\nprint('going')\nwhile not bumped(): pass")
    with background([*BUGBOT, "upload", script, "--usb", "port"]) as process:
        read_until(process, "going")
        eventually(lambda: stock.rig.body.truth.heading < -50)  # longer than the firmware's watchdog
        process.send_signal(signal.SIGINT)
        motors_off(stock)
        eventually(lambda: not stock._program.is_alive())
