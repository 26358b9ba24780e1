"""Forty students in real time on `bugbot sim --share`, with pages open and three more misbehaving.

python benchmarks/shared_simulator.py
"""

import asyncio
import os
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import Process

import aiohttp
import psutil

from bugbot import Robot
from bugbot.pairing import Code
from bugbot.remote import RemoteLink

STUDENTS, SECONDS, RUNS = 40, 30, 500


def robot(code: Code) -> Robot:
    return Robot(RemoteLink(code.address, "The simulator", code.secret))


def wander(bot: Robot, seconds: float) -> None:
    while bot.clock() < seconds:
        (bot.turn_left if min(bot.tof_grid()[16:32]) < 20 else bot.forward)(60)
        bot.wait(0.25)
        bot.show("Q", [[bot.clock(), bot.bumped()]] * 3)


def student(code: Code) -> float:
    """Robot seconds to a real second."""
    with robot(code) as bot:
        began = time.monotonic()
        wander(bot, SECONDS)
        return bot.clock() / (time.monotonic() - began)


def misbehave(code: Code, how: str) -> None:
    bot = robot(code)
    bot.forward(50)
    bot.wait(0.5)
    if how == "vanishes":
        os._exit(0)
    give_up = time.monotonic() + SECONDS + 5
    while time.monotonic() < give_up:
        time.sleep(1) if how == "hangs" else bot.show("flood", [[time.monotonic()] * 70] * 70)


def keep_pages_open(addresses: list[str]) -> None:
    async def page(session: aiohttp.ClientSession, address: str) -> None:
        async with session.ws_connect(address + "/feed", max_msg_size=0) as socket:
            async for _ in socket:
                pass

    async def all_pages() -> None:
        async with aiohttp.ClientSession() as session:
            await asyncio.gather(*(page(session, address) for address in addresses))

    asyncio.run(all_pages())


def start(seats: int, speed: str) -> tuple["subprocess.Popen[str]", list[Code], str]:
    options = f"sim --share --host 127.0.0.1 --port 0 --no-browser --seats {seats} --speed {speed}".split()
    server = subprocess.Popen(
        [sys.executable, "-m", "bugbot_classroom", *options], stdout=subprocess.PIPE, text=True
    )
    codes = [Code.parse(server.stdout.readline().split()[4]) for _ in range(seats)]
    return server, codes, re.search(r"http\S+", server.stdout.readline())[0]


def pace() -> None:
    server, codes, wall = start(STUDENTS + 3, "1")
    pages = [wall]
    for code in codes:
        with robot(code) as bot:
            pages.append(bot.session.about["page"])
    others = [
        Process(target=misbehave, args=each)
        for each in zip(codes[STUDENTS:], ("hangs", "floods", "vanishes"), strict=True)
    ]
    others.append(Process(target=keep_pages_open, args=(pages,)))
    for other in others:
        other.start()
    with ThreadPoolExecutor(STUDENTS) as pool:
        paces = list(pool.map(student, codes[:STUDENTS]))
    print(f"{STUDENTS} students kept {min(paces):.3f} to {max(paces):.3f} times real time")
    for process in (*others, server):
        process.terminate()


def memory() -> None:
    server, codes, _ = start(5, "max")
    for run in range(1, RUNS + 1):
        with robot(codes[run % 5]) as bot:
            wander(bot, 88)
        if run in (50, RUNS):
            print(
                f"after {run} runs the server holds "
                f"{psutil.Process(server.pid).memory_info().rss / 1e6:.0f} MB"
            )
    server.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["BUGBOT_HOME"]:
        pace()
        memory()
