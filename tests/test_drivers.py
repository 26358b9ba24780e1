"""Exact bytes, against the datasheets."""

import ctypes
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bugbot.errors import BadFileError
from bugbot_server import profile as profiles
from bugbot_server.hardware import depth, extras, motors
from bugbot_server.hardware.odometry import Pmw3360
from bugbot_server.stall import Expectation
from bugbot_sim.emulator.bench import Bench
from bugbot_sim.emulator.wires import EmulatedBoard
from bugbot_sim.scene import Scene
from helpers import serving


class Tap:
    def __init__(self, answer=b""):
        self.sent, self.answer = [], answer

    def i2c(self, bus):
        return self

    def i2c_rdwr(self, write, read=None):
        self.sent.append((write.addr, *bytes(write)))
        if read:
            ctypes.memmove(read.buf, self.answer, read.len)


def test_drv8830_control_bytes_and_the_x_mix():
    tap = Tap()
    drive = motors.XDrive(profiles.Drv8830s(max_volts=5.06, reversed=(False, False, False, True)), tap)
    drive.drive(0, 100, 0)
    assert tap.sent == [(0x60, 0, 0xFD), (0x61, 0, 0xFE), (0x62, 0, 0xFE), (0x64, 0, 0xFE)]
    drive.drive(0.3, 0, 0.3)
    assert [sent[2] for sent in tap.sent[4:]] == [0x06 << 2 | 1, 0, 0x06 << 2 | 1, 0]


def test_ads1115_config_word_and_scale():
    tap = Tap(b"\x3e\x80")
    assert extras.Ads1115(profiles.Battery(), tap).read() == pytest.approx(4.0)
    assert tap.sent[0] == (0x48, 1, 0xC3, 0x83)


def test_the_lens_puts_zone_0_at_the_top_right():
    assert depth.zone_order(profiles.Depth())[:9] == [7, 6, 5, 4, 3, 2, 1, 0, 15]


@pytest.mark.parametrize("mounting", [{}, {"transpose": True}, {"flip_rows": True, "transpose": True}])
def test_depth_frames_come_out_in_order_with_unsure_zones_dropped(mounting):
    wiring = profiles.Depth(**mounting)
    bench = Bench(profiles.Profile(depth=wiring), Scene(perfect=True))
    bench.depth.unsure = {depth.zone_order(wiring)[60]}
    with serving(bench.ask) as address:
        sensor = depth.Vl53l5cx(wiring, EmulatedBoard(address))
        sensor.start()
        grid = sensor.read()
    expected = bench.rig.body.grid()
    assert grid == [*expected[:60], 400, *expected[61:]]


def test_a_turned_mirrored_odometry_sensor_with_its_srom():
    Path("srom.bin").write_bytes(bytes(4094))
    wiring = profiles.Odometry(turned=90, mirrored=True, srom="srom.bin")
    bench = Bench(profiles.Profile(odometry=wiring), Scene(perfect=True))
    with serving(bench.ask) as address:
        sensor = Pmw3360(wiring, EmulatedBoard(address))
        sensor.start()
        bench.rig.body.sensed.x, bench.rig.body.sensed.y = 1, 3
        bench.rig.core.now -= 0.01
        assert sensor.read() == pytest.approx((1, 3), abs=0.01)


speeds = st.sampled_from([(0, 0), (0, 20), (0, -20), (20, 0), (0, 12), (10, 10), (0, 3), (-6, 0)])


@given(
    st.lists(st.tuples(speeds, st.integers(1, 60)), max_size=8), st.floats(0.05, 0.16), st.floats(0.7, 1.4)
)
def test_a_free_robot_unlike_its_profile_never_feels_stalled(commands, lag, gain):
    expected, real = Expectation(0.1), Expectation(lag)
    for (right, forward), ticks in commands:
        expected.want(right, forward)
        real.want(gain * right, gain * forward)
        for _ in range(ticks):
            expected.advance(0.01)
            assert not expected.is_stalled(0.01, real.right, real.forward)
            real.advance(0.01)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[drv8830]\n[battery]\naddress = 0x60", "address 0x60 on I2C bus 1 is used for two things"),
        ("[depth]\n[servos]\npins = [2]", "pin 2 is used for two things"),
        ("[compas]", "Did you mean compass?"),
        (
            "[drv8830]\naddresses = [0xC0, 0xC2, 0xC4, 0xC8]",
            "drv8830, addresses 1: expected a whole number of at most",
        ),
        ("[h_bridge]\nleft = [1, 2]\nright = [2, 3]", "pin 2 is used for two things"),
    ],
)
def test_a_bad_profile_names_the_place(text, words):
    Path("robot.toml").write_text(text)
    with pytest.raises(BadFileError) as caught:
        profiles.find("robot.toml")
    assert words in str(caught.value)
