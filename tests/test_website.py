import asyncio
import contextlib
import json
import math

import aiohttp
import pytest

from bugbot_classroom.viewer.screen import Screen
from bugbot_classroom.viewer.website import Website
from helpers import eventually, play


@pytest.fixture
def screen():
    shown = Screen("test", None)
    shown.showing, shown.stops = (play("wait(1)")[1], None), []
    shown.on_stop = lambda: shown.stops.append(1)
    with contextlib.closing(Website()) as website:
        shown.address = website.add_screen(shown)
        yield shown


def visit(errand):
    async def go():
        async with aiohttp.ClientSession() as session:
            return await errand(session)

    return asyncio.run(go())


def test_nothing_is_served_without_the_token_or_to_another_site(screen):
    root = screen.address.rpartition("/")[0]

    async def errand(session):
        assert [(await session.get(root + path)).status for path in ("/", "/guess", "/guess/feed")] == [
            404,
            404,
            403,
        ]
        headers = (await session.get(screen.address, headers={"Origin": "http://other.example"})).headers
        assert headers["X-Frame-Options"] == "DENY" and "Access-Control-Allow-Origin" not in headers
        for origin in ("http://other.example", "null", "http://127.0.0.1:1"):
            with pytest.raises(aiohttp.WSServerHandshakeError):
                await session.ws_connect(screen.address + "/feed", origin=origin)

    visit(errand)
    assert not screen.stops and not screen.watched


def test_nonsense_is_ignored_and_a_page_that_leaves_takes_its_pause_with_it(screen):
    async def errand(session):
        async with session.ws_connect(screen.address + "/feed") as socket:
            assert json.loads((await socket.receive()).data)["news"]["seconds"] == pytest.approx(1)
            assert screen.speed == 1
            for message in ("[", '{"speed": -1}', '{"drive": [1e9, 0, 0]}', '{"speed": 0}', '{"stop": true}'):
                await socket.send_str(message)
            await asyncio.to_thread(eventually, lambda: screen.stops)
            assert screen.speed == 0

    assert screen.speed == math.inf
    visit(errand)
    eventually(lambda: screen.speed == math.inf)
