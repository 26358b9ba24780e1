import stat

import pytest
import zmq
from hypothesis import given
from hypothesis import strategies as st

from bugbot import BugBotError, Robot, pairing, places, protocol
from bugbot.errors import NotPairedError
from bugbot.pairing import Code, Pairings
from helpers import cli, python, write
from rigs import daemon

SHARE = ("--share", "--host", "127.0.0.1")


@given(st.text("0123456789ABCDEFGHJKMNPQRSTVWXYZ", min_size=16, max_size=16))
def test_a_code_survives_being_typed(secret):
    code = Code("frog.local", 5580, secret)
    place, typed = str(code).split("/")
    assert (
        Code.parse(f" {place}/{typed.lower().replace('0', 'o').replace('1', 'l').replace('-', ' ')}\n")
        == code
    )


def test_switching_robots_is_one_word():
    write("a.py", "print(battery())")
    with daemon(options=SHARE) as robot:
        assert cli("pair", robot.address, "--name", "Frog").returncode == 0
        assert stat.S_IMODE(places.pairings().stat().st_mode) == 0o600
        assert cli("run", "a.py", "--robot", "frog").stdout == "80\n"
        cli("use", "frog")
        assert python("a.py").stderr == "bugbot: driving frog (bugbot)\n"
        assert "* frog" in cli("use").stdout
        cli("use", "sim")
        assert python("a.py").stdout == "100\n"
        with Robot("frog") as bot:
            assert bot.battery() == 80
    assert "Did you mean frog?" in cli("use", "frogg").stderr


def test_without_the_code_nobody_gets_an_answer():
    with daemon(options=SHARE) as robot:
        code = Code.parse(robot.address)
        with pytest.raises(NotPairedError, match="It needs pairing"):
            Robot(code.address)
        assert "wrong or out of date" in cli("pair", code._replace(secret="0" * 16)).stderr
        assert Pairings.load().robots == {}
        with zmq.Context.instance().socket(zmq.REQ) as stranger:  # knows the server's key, but is not let in
            stranger.linger = 0
            stranger.curve_publickey, stranger.curve_secretkey = zmq.curve_keypair()
            stranger.curve_serverkey = pairing.keys(code.secret, "server").public
            stranger.connect(code.address)
            stranger.send(protocol.pack({"v": 1, "hello": {}}))
            assert not stranger.poll(500)


def test_a_restart_keeps_the_code_and_a_new_code_locks_out_the_old():
    secrets = []
    for more in ((), (), ("--new-code",)):
        with daemon("usb", options=(*SHARE, *more)) as robot:
            code = Code.parse(robot.address)
            secrets.append(code.secret)
            assert cli("pair", code._replace(secret=secrets[0])).returncode == (2 if more else 0)
    assert secrets[0] == secrets[1] != secrets[2]


def test_pairings_of_format_1_open_and_a_damaged_file_is_left_alone():
    stored = b'{"version": 1, "robots": {"frog": "a:1/X"}, "use": "frog", "shares": {"robot 5580": "Y"}}'
    places.write_private(places.pairings(), stored)
    assert Pairings.load() == ({"frog": "a:1/X"}, "frog", {"robot 5580": "Y"})
    places.pairings().write_bytes(stored[:30])
    with pytest.raises(BugBotError, match="damaged"):
        Robot()
    assert cli("use", "sim").returncode == 2 and places.pairings().read_bytes() == stored[:30]
