"""Real daemons over emulated robots, and a network link that can be slowed or cut."""

import asyncio
import contextlib
import threading
import time
from pathlib import Path
from types import SimpleNamespace

from bugbot_server import profile as profiles
from bugbot_sim import mat as mats
from bugbot_sim.emulator.bench import Bench
from bugbot_sim.scene import Scene
from helpers import BUGBOT, background, eventually, read_until, serving
from stock_console import StockRobot

BUILDS = ["bugbot", "two-wheel", "usb"]


@contextlib.contextmanager
def daemon(build="bugbot", mat="empty", seed=1, told=None, options=()):
    """`told` is the profile that the daemon is given, if it differs from how the robot is wired."""
    scene = Scene(mat=mats.find(mat) if isinstance(mat, str) else mat, seed=seed)
    with contextlib.ExitStack() as stack:
        if build == "usb":
            chips = stack.enter_context(contextlib.closing(StockRobot(scene, Path("port").absolute())))
            arguments = ["--usb", chips.port]
        else:
            chips = Bench(profiles.find(build), scene)
            wires = stack.enter_context(serving(chips.ask))
            arguments = ["--emulate", "--profile", told or build, "--bench", wires]
        process = stack.enter_context(background([*BUGBOT, "serve", *arguments, "--port", 0, *options]))
        address = read_until(process, r"(?:at tcp://|bugbot pair )(\S+?)(?:\. | --)")[1]
        yield SimpleNamespace(address=address, process=process, chips=chips, rig=chips.rig)


def motors_off(robot):
    """Wait until they have been off for longer than any pause between two programs."""
    eventually(lambda: not robot.rig.powered and time.monotonic() - robot.rig.switched_at > 0.1)


class Network:
    """Carries TCP to `address`, `delay` seconds late each way. While `cut`, it holds everything back."""

    def __init__(self, address, delay=0.0):
        self.cut, self.delay = False, delay
        self._port = int(address.rpartition(":")[2])
        self._loop = asyncio.new_event_loop()
        server = self._loop.run_until_complete(asyncio.start_server(self._join, "127.0.0.1", 0))
        self._server, self.address = server, f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
        self._thread = threading.Thread(target=self._loop.run_forever)
        self._thread.start()

    def close(self):
        async def wind_up():
            self._server.close()
            others = asyncio.all_tasks() - {asyncio.current_task()}
            for task in others:
                task.cancel()
            await asyncio.gather(*others, return_exceptions=True)

        asyncio.run_coroutine_threadsafe(wind_up(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _join(self, reader, writer):
        with contextlib.suppress(OSError, asyncio.CancelledError):
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._port)
            await asyncio.gather(self._carry(reader, far_writer), self._carry(far_reader, writer))

    async def _carry(self, reader, writer):
        try:
            while data := await reader.read(65536):
                await asyncio.sleep(self.delay)
                while self.cut:
                    await asyncio.sleep(0.01)
                writer.write(data)
        finally:
            await asyncio.sleep(0.05)  # lets the far end read what was held back
            writer.close()
