"""The motors, made safe: any failure stops them, and a stop is retried until it gets through."""

import threading

from bugbot.errors import PartError
from bugbot_server.hardware.motors import Motors
from bugbot_server.hardware.poller import cause

STOPPED = (0.0, 0.0, 0.0)


class Drive:
    """To a `Poller` it is a sensor, whose reading is that the motors are well."""

    def __init__(self, motors: Motors) -> None:
        self.wanted = STOPPED
        self._motors = motors
        self._lock = threading.RLock()
        self._in_force = False

    def set(self, fwd: float, lat: float, rot: float) -> None:
        with self._lock:
            # A stop is skipped only when it is known to be in force; anything else is always written.
            if (fwd, lat, rot) == self.wanted == STOPPED and self._in_force:
                return
            try:
                self.wanted, self._in_force = (fwd, lat, rot), False
                self._motors.drive(fwd, lat, rot)
                self._in_force = True
            except OSError as error:
                self._try_to_stop()
                raise PartError(f"The motors are not working: {cause(error)}.") from None

    def start(self) -> None:
        with self._lock:
            self.wanted = STOPPED
            self._motors.drive(*STOPPED)
            self._in_force = True

    def read(self) -> bool:
        with self._lock:
            try:
                if not self._in_force:
                    self.start()
                self._motors.check()
            except (OSError, PartError):
                self._try_to_stop()
                raise
        return True

    def _try_to_stop(self) -> None:
        try:
            self.start()
        except OSError:
            self._in_force = False
