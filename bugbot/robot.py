"""`Robot`: the commands as methods, for programs that want an object."""

import atexit
import operator
import reprlib
import sys
from types import TracebackType

from bugbot import choose, protocol
from bugbot.commands import Commands
from bugbot.errors import BadValueError, NotConnectedError
from bugbot.link import Link
from bugbot.protocol import Message
from bugbot.session import Session


class Robot(Commands):
    """A connection to one robot. The arguments are those of `connect()`.

    with Robot("sim") as bot:
        bot.forward(60, distance=20)
    """

    __slots__ = ()

    def __init__(
        self, robot: str | Link | None = None, *, mat: str | None = None, seed: int | None = None
    ) -> None:
        super().__init__()
        self._session = open_session(robot, mat, seed)
        atexit.register(self.close)

    def close(self) -> None:
        """Stop the motors and let go of the robot."""
        atexit.unregister(self.close)
        session, self._session = self._session, None
        if session:
            session.close()

    def __enter__(self) -> "Robot":
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()


def open_session(robot: str | Link | None, mat: str | None, seed: int | None) -> Session:
    hello = {"mat": _checked_mat(mat), "seed": _checked_seed(seed)}
    if robot is None or isinstance(robot, str):
        hello["robot"] = robot and robot[:300]
        choice = choose.choose(robot)
    elif hasattr(robot, "ask"):
        choice = choose.Choice(robot)
    else:
        raise BadValueError(
            f'A robot\'s name goes in quotes, like connect("sim"), but this is {reprlib.repr(robot)}.'
        )
    try:
        return _greet(choice, hello)
    except NotConnectedError:
        if choice.expect is None:
            raise
        # The user's simulator is gone, and some other server now has its port.
        return _greet(choose.private_simulator(), hello)


def _greet(choice: choose.Choice, hello: Message) -> Session:
    try:
        session = Session(choice.link, {**hello, "expect": choice.expect})
    except BaseException:
        choice.link.close()
        raise
    if choice.description:
        print(choose.announcement(choice.description, session.about), file=sys.stderr)
    return session


def _checked_mat(mat: object) -> str | int | None:
    if mat is None or (isinstance(mat, str) and len(mat) <= protocol.MAX_LABEL):
        return mat
    raise BadValueError(f'The mat must be a name, such as "empty", but it is {reprlib.repr(mat)}.')


def _checked_seed(seed: int | None) -> int | None:
    if seed is None:
        return None
    if hasattr(seed, "__index__") and 0 <= seed <= protocol.MAX_SEED:
        return operator.index(seed)
    raise BadValueError(f"The seed must be a whole number from 0 to {protocol.MAX_SEED}, but it is {seed!r}.")
