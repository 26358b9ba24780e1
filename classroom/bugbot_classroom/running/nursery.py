"""A clean, warm process that forks one child for each script. Forking takes a twentieth of starting Python.

It reads one order a line, and writes the child's process id and later its exit status.
"""

import gc
import json
import os
import select
import signal
import sys
from contextlib import suppress

from bugbot_classroom.running import child


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the grader decides what Ctrl-C ends
    gc.freeze()  # or the children's collector would copy every page
    for line in sys.stdin:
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
            child.run_and_vanish(child.Order(*json.loads(line)))
        os.write(1, b"%d\n" % pid)
        status = _await(pid, signals)
        signal.set_wakeup_fd(-1)
        os.close(signals)
        os.close(signal_sink)
        with suppress(BrokenPipeError):
            os.write(1, b"%d\n" % status)
    os._exit(0)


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
