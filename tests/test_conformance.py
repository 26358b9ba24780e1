"""One suite for every kind of robot. The margins allow for a busy machine."""

import math
from types import SimpleNamespace

import pytest

from bugbot import BugBotError, Robot
from bugbot.errors import BusyError
from bugbot_server.recording import Box
from bugbot_sim.mat import Mat, Start
from helpers import serving, station
from rigs import BUILDS, daemon

# The wall is 31.5 cm ahead, and there is a box in the right of the view.
MAT = Mat(start=Start(y=85), boxes=[Box(71, 112, 8, 8)])


@pytest.fixture(params=["simulator", *BUILDS])
def robot(request):
    if request.param == "simulator":
        server = station(MAT)
        with serving(server.ask) as address:
            yield SimpleNamespace(address=address, truth=lambda: server.core.body.truth, build="simulator")
    else:
        with daemon(request.param, MAT) as served:
            served.truth, served.build = lambda: served.rig.body.truth, request.param
            yield served


def test_sensing_moving_and_zeroing(robot):
    with Robot(robot.address) as bot:
        with pytest.raises(BusyError):
            Robot(robot.address)
        assert bot.position() == pytest.approx((0, 0), abs=0.1)
        assert abs(math.remainder(bot.imu()[0], 360)) < 0.3
        grid = bot.tof_grid()
        assert [type(cm) for cm in grid] == [int] * 64
        assert grid[16] == pytest.approx(31.5, abs=3) and grid[23] == pytest.approx(19.5, abs=3)
        assert grid[3] == 400 and grid[59] == pytest.approx(7, abs=2.5)
        assert bot.distance() == pytest.approx(31, abs=3)

        before = bot.clock()
        bot.wait(0.3)
        assert bot.clock() - before >= 0.299

        bot.turn(-90, 100)
        assert bot.heading() == pytest.approx(270, abs=3) and robot.truth().heading == pytest.approx(
            -90, abs=4
        )
        bot.forward(80, distance=10)
        assert bot.position() == pytest.approx((-10, 0), abs=1.5) and robot.truth().x == pytest.approx(
            50, abs=2
        )
        bot.reset_heading()
        bot.reset_position()
        if robot.build == "two-wheel":
            with pytest.raises(BugBotError, match="cannot slide"):
                bot.left(50)
        else:
            bot.left(80, distance=5)
            assert bot.position() == pytest.approx((-5, 0), abs=1) and robot.truth().y == pytest.approx(
                80, abs=2
            )
        bot.backward(50)
        bot.wait(0.6)
        assert bot.velocity() == pytest.approx((0, -10), abs=4)
        assert not bot.bumped()


def test_bumping_and_the_other_parts(robot):
    with Robot(robot.address) as bot:
        bot.forward(100)
        while not bot.bumped():
            pass
        assert robot.truth().y == pytest.approx(116.5, abs=0.1)
        bot.wait(0.7)
        assert bot.bumped()
        bot.backward(50)
        bot.wait(0.8)
        assert not bot.bumped()

        if robot.build == "two-wheel":
            for use in (bot.battery, lambda: bot.led("red"), lambda: bot.servo(0, 90)):
                with pytest.raises(BugBotError, match="This robot has no"):
                    use()
            return
        bot.led(10, 20, 30)
        bot.servo(1, 180)
        bot.wait(0.3)
        assert 75 <= bot.battery() <= 100
    if robot.build == "bugbot":
        assert robot.chips.led.colour == (10, 20, 30) and robot.chips.pins[13] == pytest.approx(2 / 20)
    elif robot.build == "usb":
        assert robot.chips.colour == (10, 20, 30) and robot.chips.servos == {1: 180}
