"""`bugbot run --watch`: a live page for one run."""

import sys
import time

from bugbot_classroom.running.host import Host
from bugbot_classroom.running.stage import Stage
from bugbot_classroom.viewer.screen import STOPPED, Screen
from bugbot_classroom.viewer.website import Website, open_in_browser
from bugbot_lessons.task import Task
from bugbot_server.recording import Recording

_BROWSER_START = 8.0


class Watching:
    def __init__(self, title: str, task: Task | None, speed: float | None, *, browser: bool) -> None:
        self._screen = Screen(title, speed or 1.0)
        self._task, self._browser = task, browser
        self._website = Website()

    def begin(self, host: Host, stage: Stage) -> None:
        """Returns once the page is open, so that the start is not missed, or after a few seconds."""
        screen = self._screen

        def keep_up() -> None:
            stage.station.pace.speed = screen.speed
            if stage.recording:
                screen.showing, screen.driving = (stage.recording, self._task), True
            if stage.station.core:
                screen.glimpse_from(stage.station.core)

        host.on_turn = keep_up
        stage.watched = True
        screen.on_stop = lambda: host.stop(STOPPED)
        address = self._website.add_screen(screen)
        print(f"bugbot: watch at {address}", file=sys.stderr, flush=True)
        if self._browser:
            open_in_browser(address)
        give_up = time.monotonic() + _BROWSER_START
        while not screen.viewers and time.monotonic() < give_up:
            time.sleep(0.05)

    def end(self, recording: Recording) -> None:
        self._screen.showing, self._screen.driving = (recording, self._task), False

    def close(self) -> None:
        self._website.close()
