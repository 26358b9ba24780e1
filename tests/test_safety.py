"""That the motors stop. `benchmarks/stopping.py` measures how soon."""

import contextlib
import os
import random
import signal
import sys
import threading
import time

import psutil
import pytest
import zmq

from bugbot import BugBotError, Robot, protocol
from bugbot.errors import NoAnswerError
from bugbot_server.live import LiveStation
from bugbot_sim.emulator.simple_chips import Drv8830
from bugbot_sim.scene import Scene
from helpers import background, eventually, write
from rigs import Network, daemon, motors_off


@contextlib.contextmanager
def driving(robot, script="turn_left(50); wait(60)", flags=(), address=None):
    command = [sys.executable, *flags, write("a.py", script)]
    with background(command, env=os.environ | {"BUGBOT_ROBOT": address or robot.address}) as process:
        try:
            eventually(lambda: robot.rig.powered)
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize("build", ["bugbot", "usb"])
def test_every_way_for_a_script_to_go_quiet(build):
    with daemon(build) as robot:
        for how in (signal.SIGKILL, signal.SIGSTOP):
            with driving(robot, "turn(3600)") as script:
                script.send_signal(how)
                motors_off(robot)
            time.sleep(0.6)
        with driving(robot, "turn_left(50)", ["-i"]) as script:
            motors_off(robot)
            assert script.poll() is None


@pytest.mark.parametrize(
    ("build", "how"),
    [
        *(("bugbot", how) for how in ("SIGKILL", "SIGSTOP", "SIGTERM", "SIGHUP")),
        ("two-wheel", "SIGKILL"),
        ("usb", "SIGKILL"),
    ],
)
def test_every_way_for_the_daemon_to_end(build, how):
    with daemon(build) as robot, driving(robot):
        robot.process.send_signal(getattr(signal, how))
        motors_off(robot)
        assert robot.process.wait(20) in (0, -signal.SIGKILL)


def test_a_daemon_that_loses_its_guardian_stops_and_says_so():
    with daemon() as robot, driving(robot):
        [guardian] = psutil.Process(robot.process.pid).children()
        guardian.kill()
        motors_off(robot)
        assert robot.process.wait(20) == 2 and "guards the motors" in robot.process.stdout.read()


def test_a_command_sent_into_a_dead_link_never_runs():
    with (
        daemon() as robot,
        contextlib.closing(Network(robot.address)) as network,
        Robot(network.address) as bot,
    ):
        bot.turn_left(50)
        network.cut = True
        with pytest.raises(NoAnswerError):
            bot.forward(100)
        motors_off(robot)
        stopped_at = robot.rig.switched_at
        network.cut = False
        time.sleep(0.3)

        network.cut = True
        threading.Timer(0.8, setattr, (network, "cut", False)).start()
        with pytest.raises(BugBotError, match="over half a second to reach the robot"):
            bot.forward(100)
        assert robot.rig.switched_at == stopped_at


def test_the_watchdog_needs_no_other_thread():
    body, drives = Scene().prepare({}).body, []
    body.lockstep, body.drive = False, lambda *speeds: drives.append(speeds)
    with contextlib.closing(LiveStation(body)) as live:
        live.ask({"run": live.ask({"hello": {}})["run"], "do": [["drive", 50, 0, 0]]})
        assert (50, 0, 0) in drives
        eventually(lambda: drives[-1] == (0, 0, 0))  # though nothing ticks and nothing is asked


def expect_a_stop(robot, bot, words):
    with pytest.raises(BugBotError, match=words):
        bot.wait(20)
    motors_off(robot)


def works_again(action):
    def attempt():
        with contextlib.suppress(BugBotError):
            action()
            return True

    eventually(attempt)


def test_each_failing_part_stops_the_robot_is_named_and_comes_back():
    with daemon() as robot, Robot(robot.address) as bot:
        chips = robot.chips

        def spin():
            bot.wait(0.3)
            bot.turn_left(50)

        spin()
        chips.depth.stalled = True
        expect_a_stop(robot, bot, "depth sensor is not working")
        with pytest.raises(BugBotError, match="no fresh reading"):
            bot.tof_grid()
        chips.depth.stalled = False
        works_again(bot.tof_grid)

        before = bot.heading()
        chips.compass.restart(0)
        expect_a_stop(robot, bot, "compass is not working: it restarted")
        works_again(bot.heading)
        assert bot.heading() == pytest.approx(before, abs=5) and before < 355

        spin()
        chips.odometry.connected = False
        expect_a_stop(robot, bot, "no PMW3360 answers")
        chips.odometry.connected = True
        works_again(bot.position)

        spin()
        chips.odometry.lifted = True
        expect_a_stop(robot, bot, "cannot see the mat")
        chips.odometry.lifted = False
        works_again(bot.position)

        spin()
        chips.motors[2].trip(Drv8830.OCP)
        expect_a_stop(robot, bot, "0x62 reports a short circuit")
        works_again(spin)

        chips.volts = 3.1
        expect_a_stop(robot, bot, "battery is flat")
        chips.volts = 3.25
        bot.wait(0.4)
        with pytest.raises(BugBotError, match="battery is flat"):
            bot.forward(50)
        assert not bot.bumped()


def test_a_stop_is_retried_until_a_dead_bus_comes_back():
    with daemon() as robot, Robot(robot.address) as bot:
        bot.turn_left(50)
        robot.chips.bus_errors = 1
        with pytest.raises(BugBotError, match="not working"):
            bot.wait(20)
        assert robot.rig.powered
        robot.chips.bus_errors = 0
        while robot.rig.powered:
            with contextlib.suppress(BugBotError):
                bot.wait(0.05)  # the script stays alive, so this is not the watchdog's doing


def test_glitches_and_delay_make_no_false_bump_and_no_false_heading():
    with daemon() as robot, contextlib.closing(Network(robot.address, delay=0.1)) as network:
        robot.chips.compass.glitches, robot.chips.bus_errors = 0.01, 0.005
        with Robot(network.address) as bot:
            for speeds in [
                (100, 0),
                (-100, 0),
                (0, 100),
                (-60, 0),
                (0, 0, 100),
                (60, 0),
                (0, -100),
                (0, 0, -100),
            ]:
                bot.drive(*speeds)
                bot.wait(0.3)
                assert not bot.bumped()
            bot.turn(30)
            for _ in range(5):
                assert bot.heading() == pytest.approx(robot.rig.body.truth.heading % 360, abs=2)


def test_pulling_the_usb_cable():
    with daemon("usb") as robot, Robot(robot.address) as bot:
        bot.forward(40)
        bot.wait(0.5)
        robot.chips.unplug()
        expect_a_stop(robot, bot, "not answering over USB")
        stopped_at = robot.rig.switched_at
        robot.chips.restart()
        robot.chips.plug_in()
        works_again(bot.tof_grid)
        assert not bot.bumped() and robot.rig.switched_at == stopped_at
        robot.chips.blind = True
        expect_a_stop(robot, bot, "no fresh reading")


def test_ten_thousand_malformed_messages_leave_the_daemon_serving():
    dice = random.Random(1)
    good = protocol.pack(
        {"v": 1, "run": "x", "do": [["drive", 1, 2, 3], ["wait", 1.5]], "read": ["grid"], "by": 2.0}
    )
    with daemon() as robot, zmq.Context.instance().socket(zmq.REQ) as client:
        client.linger, client.rcvtimeo = 0, 20_000
        client.connect(f"tcp://{robot.address}")
        for number in range(10_000):
            bent = bytearray(good if number % 4 else dice.randbytes(dice.randrange(1, 60)))
            bent[dice.randrange(len(bent))] = dice.randrange(256)
            client.send(bent)
            assert "error" in protocol.unpack(client.recv())
        with Robot(robot.address) as bot:
            assert bot.distance() > 40 and not robot.rig.switched_at
