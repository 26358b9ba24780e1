"""A clean, warm, confined process that forks one child for each script, in a twentieth of Python's start-up.

Its first line says why it cannot confine, or is empty. Then it reads one order a line, and writes the
child's process id and later its exit status.
"""

import gc
import json
import os
import select
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from bugbot_classroom.running import child
from bugbot_classroom.running.order import Order, empty


def main() -> None:
    for ending in (signal.SIGINT, signal.SIGHUP):  # the grader decides what these end
        signal.signal(ending, signal.SIG_IGN)
    scratch = Path(sys.argv[1])
    _tidy_up_afterwards(scratch)
    os.chdir(scratch)
    os.environ.update(HOME=str(scratch), TMPDIR=str(scratch))
    os.environ.pop("PYTHONPATH", None)
    close_in, obstacle = _confine(scratch)
    gc.freeze()  # or the children's collector would copy every page
    with suppress(BrokenPipeError):
        os.write(1, obstacle.replace("\n", " ").encode() + b"\n")
        for line in sys.stdin:
            if line == "numpy\n":
                import numpy  # noqa: F401  (it seeds nothing until a script uses numpy.random)
            else:
                _run(Order(*json.loads(line)), close_in)
    os._exit(0)


def _tidy_up_afterwards(scratch: Path) -> None:
    """Carry on in a child. This process stays unconfined, to remove the folder however the grader ends."""
    if nursery := os.fork():
        os.closerange(0, 3)
        os.waitpid(nursery, 0)
        with suppress(OSError):
            empty(scratch)
            scratch.rmdir()
        os._exit(0)


def _confine(scratch: Path) -> tuple[Callable[[], None] | None, str]:
    if sys.platform != "linux":
        return None, "only Linux can confine a script"
    try:
        from bugbot_classroom.running.confinement import Walls

        return Walls(scratch).close_in, ""
    except Exception as error:  # each library has its own way to say that the kernel lacks something
        return None, f"it needs Landlock (Linux 5.13 or newer) and libseccomp, and got: {error}"


def _run(order: Order, close_in: Callable[[], None] | None) -> None:
    signals, signal_sink = os.pipe()
    os.set_blocking(signal_sink, False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    signal.set_wakeup_fd(signal_sink)
    pid = os.fork()
    if pid == 0:
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        os.closerange(3, signal_sink + 1)
        os.setsid()
        child.run_and_vanish(order, close_in)
    try:
        os.write(1, b"%d\n" % pid)
    finally:
        status = _await(pid, signals)
    signal.set_wakeup_fd(-1)
    os.close(signals)
    os.close(signal_sink)
    os.write(1, b"%d\n" % status)


def _await(pid: int, signals: int) -> int:
    """Wait for the child, or for the grader to go away; then end all that the child started."""
    while True:
        if sys.stdin in select.select([sys.stdin, signals], [], [])[0]:
            os.kill(pid, signal.SIGKILL)
        else:
            os.read(signals, 64)
        done, status = os.waitpid(pid, os.WNOHANG)
        if done:
            with suppress(OSError):
                os.killpg(pid, signal.SIGKILL)
            return os.waitstatus_to_exitcode(status)
