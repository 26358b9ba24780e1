"""Keeps one sensor's latest reading, and knows whether it can be trusted."""

import math
import threading
from collections.abc import Callable
from time import monotonic
from typing import Generic, Protocol, TypeVar

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

_RETRY = 0.2
_RESTART = 2.0


class Sensor(Protocol[T_co]):
    def start(self) -> None:
        """Set the chip up. Called again after any failure."""

    def read(self) -> T_co | None:
        """None if there is nothing new."""


def cause(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"cannot open {error.filename}: {error.strerror}"
    if isinstance(error, OSError):
        return f"{error.strerror or error}. Check its wiring"
    return str(error).rstrip(".") or type(error).__name__


class Poller(Generic[T]):
    """Each has a thread of its own, so a slow or stuck sensor holds up nothing else."""

    def __init__(
        self,
        name: str,
        make: Callable[[], Sensor[T]],
        take: Callable[[T], None],
        *,
        every: float,
        stale_after: float,
    ) -> None:
        self._name, self._make, self._take = name, make, take
        self._every, self._stale_after = every, stale_after
        self._read_at = -math.inf
        self._failure = ""
        self._closing = threading.Event()
        self.failures = 0
        """Counts them, so that one cannot come and go unseen."""
        self.last_failure = ""
        self.tried = threading.Event()
        """Set once it has either worked or failed."""
        threading.Thread(target=self._run, name=name, daemon=True).start()

    @property
    def age(self) -> float:
        return monotonic() - self._read_at

    @property
    def fault(self) -> str:
        """Why the latest reading must not be used; empty if it is good."""
        if self._failure:
            return self._failure
        return self._sentence("it has no fresh reading") if self.age > self._stale_after else ""

    def close(self) -> None:
        self._closing.set()

    def _run(self) -> None:
        sensor = None
        while not self._closing.is_set():
            try:
                sensor = sensor or self._make()
                sensor.start()
                self._poll(sensor)
            except Exception as error:  # drivers from elsewhere raise all sorts
                self._failure = self.last_failure = self._sentence(cause(error))
                self.failures += 1
                self.tried.set()
                self._closing.wait(_RETRY)

    def _poll(self, sensor: Sensor[T]) -> None:
        started = monotonic()
        while not self._closing.wait(self._every):
            reading = sensor.read()
            if reading is not None:
                self._take(reading)
                self._read_at, self._failure = monotonic(), ""
                self.tried.set()
            elif min(self.age, monotonic() - started) > _RESTART:
                raise TimeoutError("it has stopped sending readings")

    def _sentence(self, why: str) -> str:
        return f"The {self._name} is not working: {why}."
