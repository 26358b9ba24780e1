"""Where the runs are played."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from bugbot.errors import BugBotError
from bugbot_classroom.running import launch

if TYPE_CHECKING:
    from multiprocessing.sharedctypes import Synchronized

T = TypeVar("T")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _ThisProcess(Executor):
    def submit(self, function: Callable[..., T], /, *arguments: Any, **keywords: Any) -> "Future[T]":
        future: Future[T] = Future()
        try:
            future.set_result(function(*arguments, **keywords))
        except Exception as error:
            future.set_exception(error)
        return future


@contextmanager
def local(count: int) -> Iterator[Executor]:
    if count == 1:
        yield _ThisProcess()
        return
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    # A forked worker starts warm. A spawned one must not import a student's random.py from this folder.
    os.environ["PYTHONSAFEPATH"] = "1"
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(count, context, _start_worker, (context.Value("i", 0), count))
    pool.submit(int).result()  # starts them now, before this process has any threads
    try:
        yield pool
    except BaseException:
        for worker in multiprocessing.active_children():  # their scripts end with them
            worker.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def cluster(address: str) -> Iterator[tuple[Executor, int]]:
    """A Dask cluster's workers, and how many runs they can play at once."""
    import distributed

    try:
        client: Any = distributed.Client(address, timeout=10, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError):
        raise BugBotError(
            f"No Dask scheduler answers at {address}. Check the address, and that it runs."
        ) from None
    with client:
        slots = sum(client.nthreads().values())
        if not slots:
            raise BugBotError(
                f"The scheduler at {address} has no workers. Start some with: dask worker {address}"
            )
        yield client.get_executor(pure=False), slots


def _start_worker(started: "Synchronized[int]", count: int) -> None:
    import multiprocessing

    def leave_with_the_grader() -> None:
        if grader := multiprocessing.parent_process():
            grader.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave_with_the_grader, daemon=True).start()
    if sys.platform == "linux" and count == usable_cores():
        # A script and its simulator take turns, and hand over a third faster when they share a core.
        with started.get_lock():
            os.sched_setaffinity(0, [sorted(os.sched_getaffinity(0))[started.value % count]])
            started.value += 1
    launch.booth()
