"""Inside the script's process: set the stage, run the script, and report how it ended."""

import atexit
import json
import math
import os
import random
import sys
import threading
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from bugbot import choose, mistakes, protocol, robot_time, script, transcript
from bugbot.link import SocketLink
from bugbot.mistakes import Explanation
from bugbot_classroom.running.order import STARTED, Order

_WALLED_IN = (
    "While it is marked, a program can use only its own files and its robot: "
    "no other folders, no network and no other programs."
)
_NOT_HANDED_IN = (
    "Hand the file in with the program, in a folder or zip of their own, and open it by its name alone."
)


class HostLink(SocketLink):
    """The host watches the limits, so a slow answer is no error while the host lives."""

    def __init__(self, address: str) -> None:
        super().__init__(address, "bugbot", deadline=math.inf, quick=True)
        self._parent = os.getppid()

    def close(self) -> None:
        """It stays open, for the script's next connect()."""

    def _may_answer(self) -> bool:
        if os.getppid() != self._parent:
            os._exit(1)
        return True


def main() -> None:
    sys.exit(run(Order(*json.loads(sys.argv[1]))))


def run_and_vanish(order: Order, close_in: Callable[[], None] | None) -> NoReturn:
    """For a forked process: what Python does at exit, without the slow tidying of memory."""
    status = 1
    try:
        status = run(order, close_in)
        atexit._run_exitfuncs()
        sys.stdout.flush()
    finally:
        os._exit(status)


def run(order: Order, close_in: Callable[[], None] | None = None) -> int:
    """`close_in` confines this process, for good."""
    path = Path(order.script)
    report = os.open(order.report, os.O_WRONLY | os.O_APPEND | getattr(os, "O_BINARY", 0))
    module = types.ModuleType("__main__")
    module.__file__ = str(path)
    choose.imposed = HostLink(order.address)
    if order.output:
        os.chdir(path.parent)
        _detach(order.output)
    else:
        sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]  # it may be killed
        transcript.begin()
    sys.modules["__main__"], sys.argv = module, [str(path)]
    sys.path.insert(0, str(path.parent))
    if order.seed is not None:
        _seed_chance(order.seed, marked=bool(order.output))
        robot_time.pretend(vars(module))

    if close_in:
        choose.imposed.ask({"v": protocol.VERSION})  # opens the one socket that the script will ever have
        close_in()

    os.write(report, STARTED)
    trouble = mistakes.shadowed_module(path.parent) or _execute(path, vars(module), marked=bool(order.output))
    script.robot.end(trouble.text if trouble else None)
    if trouble is None:
        return 0
    scratch = str(Path(order.report).parent)  # its name differs from run to run, and a mark must not
    os.write(
        report,
        json.dumps(
            [part.replace(str(path.parent), ".").replace(scratch, "..")[-20_000:] for part in trouble]
        ).encode(),
    )
    print(trouble.text, file=sys.stderr)
    return 1


def _execute(path: Path, names: dict[str, Any], *, marked: bool) -> Explanation | None:
    in_threads: list[BaseException] = []
    threading.excepthook = lambda failure: in_threads.append(failure.exc_value or SystemExit())
    try:
        exec(_compile(path), names)
        threading._shutdown()  # type: ignore[attr-defined]  # waits for the script's threads, as Python would
        if crashes := [error for error in in_threads if not isinstance(error, SystemExit)]:
            raise crashes[0]
    except SystemExit as leaving:
        return mistakes.explain(leaving) if leaving.code else None
    except BaseException as error:
        refused = marked and isinstance(error, PermissionError)
        absent = marked and isinstance(error, FileNotFoundError)
        return mistakes.explain(error, _WALLED_IN if refused else _NOT_HANDED_IN if absent else "")
    return None


def _compile(path: Path) -> types.CodeType:
    try:
        return compile(path.read_bytes(), path, "exec")
    except ValueError as error:  # what Python 3.10 makes of UTF-16
        raise SyntaxError(str(error)) from None


def _detach(output: str) -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    file = os.open(output, os.O_WRONLY | os.O_APPEND)
    for source, standard in ((nowhere, 0), (file, 1), (nowhere, 2)):
        os.dup2(source, standard)
    sys.stdin = os.fdopen(0, closefd=False)
    # __stdout__ keeps it open for a script that wraps its buffer in a stream of its own.
    sys.stdout = sys.__stdout__ = os.fdopen(  # type: ignore[misc]
        1, "w", buffering=1, encoding="utf-8", errors="replace", newline="\n", closefd=False
    )


def _seed_chance(seed: int, *, marked: bool) -> None:
    """Also covers generators that the script makes or reseeds with no seed of its own."""
    source = random.Random(f"script {seed}")
    plain_seed = random.Random.seed

    def seed_from_source(self: random.Random, a: Any = None, version: int = 2) -> None:
        plain_seed(self, source.getrandbits(128) if a is None else a, version)

    random.seed(seed)
    random.Random.seed = seed_from_source  # type: ignore[method-assign]
    random.seed = types.MethodType(seed_from_source, random.random.__self__)  # type: ignore[attr-defined]
    # NumPy draws its seeds from here, so it is seeded without the cost of importing it.
    random._urandom = source.randbytes  # type: ignore[attr-defined]
    if marked:  # anywhere else, a library may need it to be secret
        os.urandom = source.randbytes
