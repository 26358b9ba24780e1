"""The programs that we send to the robot."""

from pathlib import Path

import bugbot

_FOLDER = Path(__file__).with_name("onboard")


def reporter() -> bytes:
    return (_FOLDER / "report.py").read_bytes()


def preamble() -> bytes:
    names = [name for name in bugbot.__all__ if name.islower()]
    return f"_NAMES = {names}\n".encode() + (_FOLDER / "preamble.py").read_bytes()
