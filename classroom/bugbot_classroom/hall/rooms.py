"""Sets the desks and pages up: one for this user, or a seat for each student of a class."""

import hashlib
from contextlib import ExitStack, closing, suppress
from typing import NamedTuple

from bugbot import places
from bugbot.pairing import Code
from bugbot_classroom.hall.desk import Desk
from bugbot_classroom.viewer import pages
from bugbot_classroom.viewer.screen import Screen
from bugbot_classroom.viewer.website import Website
from bugbot_lessons.task import Task
from bugbot_server import recording_file
from bugbot_server.listener import Listener
from bugbot_server.sharing import Share
from bugbot_sim.scene import Scene


class Lesson(NamedTuple):
    scene: Scene
    task: Task | None
    speed: float | None


class Seat(NamedTuple):
    desk: Desk
    code: Code
    page: str


def for_one(stack: ExitStack, lesson: Lesson, port: int, page_port: int) -> tuple[Desk, str]:
    """The desk that this user's scripts will find, and its page."""
    screen = Screen("bugbot", lesson.speed, keys=True)
    desk = stack.enter_context(closing(Desk(Listener(port, patience=0), screen, lesson.scene, lesson.task)))
    desk.station.on_end = lambda core: recording_file.keep_as_the_last(core.recording)
    page = stack.enter_context(closing(Website(page_port))).add_screen(screen)
    notice = f"{desk.listener.port} {desk.station.identity}".encode()
    places.write_private(places.running_simulator(), notice)

    @stack.callback
    def withdraw() -> None:
        with suppress(OSError):
            if places.running_simulator().read_bytes() == notice:  # a newer simulator may have replaced it
                places.running_simulator().unlink()

    return desk, page


def for_a_class(
    stack: ExitStack, lesson: Lesson, teacher: Share, shares: list[Share], port: int, page_port: int
) -> tuple[list[Seat], str]:
    """The seats, on ports counting up from `port`, and the teacher's page."""
    website = stack.enter_context(closing(Website(page_port, teacher.interface, teacher.host)))
    seats = []
    for number, share in enumerate(shares, 1):
        listener = Listener(port and port + number - 1, patience=0, share=share)
        screen = Screen(f"Seat {number}", lesson.speed, keys=True, token=_token("page", share))
        desk = stack.enter_context(closing(Desk(listener, screen, lesson.scene, lesson.task)))
        desk.page = website.add_screen(screen)
        seats.append(Seat(desk, share.code(listener.port), desk.page))
    for share in (teacher, *shares):
        share.keep()
    codes = website.add_page(
        _token("codes", teacher), lambda: pages.whole("codes.html", "Pairing codes", seats=seats)
    )
    title = f"The class: {lesson.task.name}" if lesson.task else "The class"
    return seats, website.add_wall(
        _token("wall", teacher),
        [seat.desk.screen for seat in seats],
        lambda: pages.whole("wall.html", title, pages.WALL, seats=seats, codes=codes),
    )


def _token(purpose: str, share: Share) -> str:
    """It lasts as long as the pairing code, so bookmarks keep working, but does not give it away."""
    return hashlib.sha256(f"bugbot {purpose} {share.secret}".encode()).hexdigest()[:20]
