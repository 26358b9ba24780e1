import socket
import time

import msgpack
import pytest
import zmq
from hypothesis import given, settings
from hypothesis import strategies as st

from bugbot import Robot, protocol
from bugbot.errors import BusyError, NoAnswerError, NotConnectedError
from bugbot.link import SocketLink
from bugbot_server.listener import Listener
from helpers import serving, station


@pytest.fixture
def address():
    with serving(station().ask) as served:
        yield served


def raw(address, *frames, patience=20_000):
    with zmq.Context.instance().socket(zmq.REQ) as client:
        client.linger, client.rcvtimeo = 0, patience
        client.connect(address)
        client.send_multipart([each if isinstance(each, bytes) else msgpack.packb(each) for each in frames])
        return msgpack.unpackb(client.recv())


def test_the_documented_exchange_works_without_our_client(address):
    run = raw(address, {"v": 1, "hello": {}})["run"]
    reply = raw(address, {"v": 1, "run": run, "do": [["drive", 50, 0, 0], ["wait", 1]], "read": ["position"]})
    assert reply["clock"] == 1
    assert reply["read"]["position"][1] == pytest.approx(9, abs=1)


@pytest.mark.parametrize(
    ("frames", "words"),
    [
        ([b"\xc1"], "not a msgpack map"),
        ([b"\x91" * 5000], "not a msgpack map"),
        ([b"\xdd\xff\xff\xff\xff"], "not a msgpack map"),
        ([{"v": 2, "hello": {}}], "same version"),
        ([{"v": 1, "hello": {}}, b"more"], "one frame"),
        ([{"v": 1, "do": [["teleport", 0, 0]]}], "no command"),
        ([{"v": 1, "read": ["truth"]}], "no sensor"),
        ([{"v": 1, "do": [["drive", float("nan"), 0, 0]]}], "cannot be nan"),
        ([{"v": 1, "hello": {"mat": "../mats/empty.toml"}}, b""], "one frame"),
    ],
)
def test_a_bad_message_gets_an_error_and_the_server_carries_on(address, frames, words):
    assert words in raw(address, *frames)["message"]
    assert "run" in raw(address, {"v": 1, "hello": {}})


def test_an_oversized_message_is_dropped(address):
    with pytest.raises(zmq.Again):
        raw(address, bytes(protocol.MAX_BYTES + 1), patience=300)
    assert "run" in raw(address, {"v": 1, "hello": {}})


scalars = (
    st.none()
    | st.booleans()
    | st.integers(-5, 300)
    | st.floats()
    | st.text(max_size=3)
    | st.binary(max_size=2)
)
anything = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=5,
)
commands = st.builds(
    lambda name, rest: [name, *rest], st.sampled_from(list(protocol.COMMANDS)), st.lists(anything, max_size=4)
)


@settings(max_examples=300)
@given(
    st.fixed_dictionaries(
        {},
        optional={
            "do": st.lists(commands, max_size=2) | anything,
            "read": anything,
            "by": anything,
            "hello": anything,
        },
    )
)
def test_any_request_gets_a_reply(request):
    server = station()
    run = server.ask({"hello": {}})["run"]
    reply = protocol.unpack(protocol.pack(server.ask({**request, "run": run})))
    assert "error" in reply or "clock" in reply
    server.close()


def test_nothing_of_a_request_is_done_if_any_of_it_is_wrong():
    server = station()
    run = server.ask({"hello": {}})["run"]
    assert "error" in server.ask({"run": run, "do": [["drive", 100, 0, 0], ["wait", -1]]})
    assert server.ask({"run": run, "do": [["wait", 1]], "read": ["position"]})["read"] == {"position": (0, 0)}


def test_a_hello_cannot_name_a_file():
    from bugbot_server.station import Station
    from bugbot_sim.scene import Scene

    assert "no mat called" in Station(Scene().prepare).ask({"hello": {"mat": "../mats/empty"}})["message"]


def test_a_second_script_is_busy_until_the_first_falls_silent():
    server = station()
    server.takeover = 60
    with serving(server.ask) as address, Robot(address) as first:
        with pytest.raises(BusyError):
            Robot(address)
        server.takeover = 0.05
        time.sleep(0.1)
        with Robot(address), pytest.raises(NotConnectedError, match="another program took the robot"):
            first.wait(1)


@pytest.mark.parametrize("quick", [False, True])
def test_a_request_that_timed_out_is_never_delivered(quick):
    with socket.socket() as spare:
        spare.bind(("127.0.0.1", 0))
        port = spare.getsockname()[1]
    link = SocketLink(f"tcp://127.0.0.1:{port}", "It", deadline=0.2, quick=quick)
    with pytest.raises(NoAnswerError):
        link.ask({"v": 1, "do": [["drive", 100, 0, 0]]})
    listener = Listener(port, patience=0.5)
    assert not listener.answer(dict)
    listener.close()


def test_no_reply_is_lost_in_a_long_exchange(address):
    with Robot(address) as bot:
        for _ in range(5000):
            bot.wait(0.01)
        bot.wait(600)
        assert bot.clock() == pytest.approx(650)
