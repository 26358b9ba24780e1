"""Serves the pages, from a thread of its own. Nothing is served without the token in a page's address."""

import asyncio
import concurrent.futures
import os
import sys
import threading
import webbrowser
from collections.abc import Awaitable, Callable
from contextlib import suppress

from aiohttp import WSMsgType, web

from bugbot.errors import BugBotError
from bugbot_classroom.viewer import pages
from bugbot_classroom.viewer.screen import Screen, Viewer
from bugbot_server.listener import LOOPBACK

MAX_VIEWERS = 8
"""Of one screen at once."""
_UPDATE_EVERY = 1 / 20
_GLANCE_EVERY = 1 / 5
_MOST_PRESSES = 100  # a second
_PRIVATE = {"Cache-Control": "no-store", "X-Frame-Options": "DENY", "Referrer-Policy": "no-referrer"}


class Website:
    def __init__(self, port: int = 0, interface: str = LOOPBACK, host: str = LOOPBACK) -> None:
        self._pages: dict[str, Callable[[], bytes]] = {}
        self._feeds: dict[str, Callable[[web.WebSocketResponse], Awaitable[None]]] = {}
        self._closing = False
        self._talking = 0
        application = web.Application()
        application.add_routes([web.get("/{token}", self._page), web.get("/{token}/feed", self._feed)])
        self._runner = web.AppRunner(application, access_log=None, shutdown_timeout=0.1)
        self._loop = asyncio.new_event_loop()
        try:
            self._loop.run_until_complete(self._runner.setup())
            self._loop.run_until_complete(web.TCPSite(self._runner, interface, port).start())
        except OSError as error:
            why = os.strerror(error.errno or 0)
            raise BugBotError(
                f"Cannot serve the page on port {port}: {why}. Try another --page-port."
            ) from None
        self._root = f"http://{host}:{self._runner.addresses[0][1]}/"
        threading.Thread(target=self._loop.run_forever, daemon=True).start()

    def add_page(self, token: str, content: Callable[[], bytes]) -> str:
        """Returns its address."""
        self._pages[token] = content
        return self._root + token

    def add_screen(self, screen: Screen) -> str:
        async def feed(socket: web.WebSocketResponse) -> None:
            if screen.viewers >= MAX_VIEWERS:
                return
            screen.join(viewer := Viewer(screen))
            try:
                await self._converse(
                    socket, viewer.update, _UPDATE_EVERY, lambda text: screen.hear(viewer, text)
                )
            finally:
                screen.leave(viewer)

        self._feeds[screen.token] = feed
        return self.add_page(
            screen.token, lambda: pages.whole("watch.html", screen.title, pages.LIVE, keys=screen.keys)
        )

    def add_wall(self, token: str, screens: list[Screen], content: Callable[[], bytes]) -> str:
        async def feed(socket: web.WebSocketResponse) -> None:
            viewers = [Viewer(screen, glancing=True) for screen in screens]

            def updates() -> bytes | None:
                each = [
                    b'"%d":%b' % (seat, news) for seat, one in enumerate(viewers) if (news := one.update())
                ]
                return b"{%b}" % b",".join(each) if each else None

            await self._converse(socket, updates, _GLANCE_EVERY, lambda text: None)

        self._feeds[token] = feed
        return self.add_page(token, content)

    def close(self) -> None:
        """Gives each page a moment to take its last update."""

        async def wind_up() -> None:
            self._closing = True
            for _ in range(40):
                await asyncio.sleep(_UPDATE_EVERY if self._talking else 0)
            await self._runner.cleanup()

        with suppress(concurrent.futures.TimeoutError):
            asyncio.run_coroutine_threadsafe(wind_up(), self._loop).result(4)
        self._loop.call_soon_threadsafe(self._loop.stop)

    async def _page(self, request: web.Request) -> web.Response:
        content = self._pages.get(request.match_info["token"])
        if content is None:
            raise web.HTTPNotFound(
                text="This address is incomplete or out of date. Use the one that bugbot printed."
            )
        return web.Response(body=content(), content_type="text/html", charset="utf-8", headers=_PRIVATE)

    async def _feed(self, request: web.Request) -> web.WebSocketResponse:
        feed, ours = self._feeds.get(request.match_info["token"]), f"http://{request.host}"
        # Browsers let any site open a WebSocket to any other, but they do say which site is asking.
        if feed is None or request.headers.get("Origin", ours) != ours:
            raise web.HTTPForbidden
        socket = web.WebSocketResponse(max_msg_size=1000, compress=False, heartbeat=20, timeout=0.5)
        await socket.prepare(request)
        await feed(socket)
        return socket

    async def _converse(
        self,
        socket: web.WebSocketResponse,
        update: Callable[[], bytes | None],
        every: float,
        hear: Callable[[str], None],
    ) -> None:
        async def talk() -> None:
            with suppress(ConnectionError):
                while True:
                    is_the_last = self._closing
                    if news := update():
                        await socket.send_frame(news, WSMsgType.TEXT)  # a stalled page holds up only this
                    if is_the_last:
                        await socket.close()
                        return
                    await asyncio.sleep(every)

        talking = asyncio.create_task(talk())
        self._talking += 1
        try:
            async for message in socket:
                if message.type == WSMsgType.TEXT:
                    hear(message.data)
                await asyncio.sleep(1 / _MOST_PRESSES)
        finally:
            talking.cancel()
            self._talking -= 1


def open_in_browser(address: str) -> None:
    # With no screen, Python would start a text browser in the user's terminal.
    if sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & os.environ.keys():
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
