"""A stock BugBot's console on a pseudo-terminal, from its protocol notes. CPython stands in for pocketpy."""

import builtins
import contextlib
import math
import os
import select
import threading
import time
import traceback
import tty
import types
from pathlib import Path

from bugbot_sim.emulator.rig import Rig


class Firmware:
    """The firmware's `bugbot` module: positional arguments only, and lists for several values."""

    def __init__(self, robot):
        self._robot, self._body = robot, robot.rig.body

    def drive(self, fwd, lat, rot=0, /):
        self._robot.check_stop()
        self._robot.power(fwd, lat, rot)

    def _go(self, fwd, lat, speed, distance):
        self.drive(fwd * speed, lat * speed)
        if distance is not None:
            start = self.position()
            while math.dist(start, self.position()) < distance:
                self.wait(0.01)
            self.stop()
            time.sleep(0.2)

    def forward(self, speed=50, distance=None, /):
        self._go(1, 0, speed, distance)

    def backward(self, speed=50, distance=None, /):
        self._go(-1, 0, speed, distance)

    def left(self, speed=50, distance=None, /):
        self._go(0, -1, speed, distance)

    def right(self, speed=50, distance=None, /):
        self._go(0, 1, speed, distance)

    def spin_left(self, speed=50, /):
        self.drive(0, 0, -speed)

    def spin_right(self, speed=50, /):
        self.drive(0, 0, speed)

    def turn(self, degrees, speed=30, /):
        start = self._body.sensed.heading
        self.drive(0, 0, math.copysign(speed, degrees))
        while abs(self._body.sensed.heading - start) < abs(degrees) - 2:
            self.wait(0.01)
        self.stop()
        time.sleep(0.2)

    def stop(self):
        self._robot.power(0, 0, 0)

    def wait(self, seconds, /):
        self._robot.check_stop()
        for left in range(int(seconds * 1000), 0, -10):
            time.sleep(min(left, 10) / 1000)
            self._robot.fed = time.monotonic()
            self._robot.check_stop()

    def clock(self):
        return time.monotonic() - self._robot.started

    def led(self, *colour):
        self._robot.colour = colour

    def servo(self, index, angle, /):
        self._robot.servos[index] = angle

    def tof_grid(self):
        with self._robot.lock:
            return [0] * 64 if self._robot.blind else self._body.grid()

    def distance(self):
        return min(self.tof_grid()[19:48:8])

    def heading(self):
        return (self._body.sensed.heading + 123) % 360  # absolute, so not zero at the start

    def position(self):
        place = complex(self._body.sensed.x, self._body.sensed.y) * math.e ** (-1j * math.radians(123))
        return [place.real, place.imag]

    def velocity(self):
        return [self._body.sensed.right, self._body.sensed.forward]

    def imu(self):
        return [self.heading(), 0.0, 0.0]

    def battery(self):
        return self._robot.battery

    def bumped(self):
        return False  # as in the published firmware


class StockRobot:
    def __init__(self, scene, port):
        self.rig, self.port, self.lock = Rig(scene), Path(port), threading.RLock()
        self.colour, self.servos, self.blind, self.battery = None, {}, False, 80
        self.fed = self.started = 0.0
        self._stop = self._over = False
        self._program, self._master, self._unread = None, None, b""
        self.restart()
        self.plug_in()
        self._threads = [threading.Thread(target=job) for job in (self._control, self._console)]
        for thread in self._threads:
            thread.start()

    def restart(self):
        firmware = Firmware(self)
        modules = {"bugbot": types.ModuleType("bugbot"), "time": types.SimpleNamespace(sleep=time.sleep)}
        vars(modules["bugbot"]).update(
            {name: getattr(firmware, name) for name in dir(firmware) if name[0] != "_"}
        )

        def only_small_modules(name, *_):
            if name not in ("bugbot", "time", "math", "random"):
                raise ImportError(f"No module named {name!r}")
            return modules.get(name) or __import__(name)

        def send(*parts, end="\n"):
            self._send(" ".join(map(str, parts)) + end)

        self._globals = {
            "__name__": "__main__",
            "__builtins__": vars(builtins) | {"__import__": only_small_modules, "print": send},
        }

    def plug_in(self):
        master, self._slave = os.openpty()
        tty.setraw(self._slave)
        os.set_blocking(master, False)
        self.port.symlink_to(os.ttyname(self._slave))
        self._master, self._unread = master, b""

    def unplug(self):
        with self.lock:
            master, self._master = self._master, None
            self.port.unlink()
            os.close(master)
            os.close(self._slave)

    def close(self):
        self._over = self._stop = True
        for thread in (*self._threads, *filter(None, [self._program])):
            thread.join()
        if self._master:
            self.unplug()

    def power(self, fwd, lat, rot):
        with self.lock:
            self.rig.catch_up()
            self.fed = time.monotonic()
            self.rig.power(fwd, lat, rot, powered=bool(fwd or lat or rot))

    def check_stop(self):
        if self._stop:
            raise RuntimeError("BugBot: script stopped")

    def _control(self):
        while not self._over:
            time.sleep(0.004)
            with self.lock:
                self.rig.catch_up()
                if time.monotonic() - self.fed > 0.5:
                    self.rig.power(0, 0, 0, powered=False)

    def _send(self, text):
        with self.lock, contextlib.suppress(OSError, TypeError):
            os.write(self._master, text.encode())

    def _receive(self, enough):
        while not (self._over or enough()):
            try:
                if select.select([self._master], [], [], 0.02)[0]:
                    self._unread += os.read(self._master, 4096)
            except (OSError, TypeError):
                time.sleep(0.02)

    def _console(self):
        while not self._over:
            self._receive(lambda: b"\n" in self._unread)
            line, _, self._unread = self._unread.partition(b"\n")
            if line == b"BUGBOT HELLO":
                self._send("BUGBOT 0.9 CONTRACT 1\n")
            elif line == b"BUGBOT STOP":
                self._stop = True
                self.power(0, 0, 0)
                self._send("BUGBOT STOPPED\n")
            elif line.startswith(b"BUGBOT RUN "):
                size = int(line.split()[2])
                self._receive(lambda size=size: len(self._unread) >= size)
                source, self._unread = self._unread[:size], self._unread[size:]
                self._stop = True
                if self._program:
                    self._program.join()
                self._stop = self._over
                self._program = threading.Thread(target=self._run, args=(source,))
                self._program.start()

    def _run(self, source):
        self.started = time.monotonic()
        self._send("BUGBOT RUNNING\n")
        try:
            exec(compile(source.decode(), "<program>", "exec"), self._globals)
            self._send("BUGBOT DONE\n")
        except Exception as error:
            lines = [
                line
                for frame, line in traceback.walk_tb(error.__traceback__)
                if frame.f_globals is self._globals
            ]
            self._send(
                f'BUGBOT ERROR Traceback:\n  File "<program>", line {lines[:1]}\n'
                f"{type(error).__name__}: {error}\n"
            )
        self.power(0, 0, 0)
