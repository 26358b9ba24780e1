"""A copy of what the script prints, for the run's recording."""

import sys
from typing import Any, TextIO

from bugbot.protocol import MAX_TEXT

_MOST_UNSENT = 8_000_000  # more than a recording keeps


class Transcript:
    """Stands in for `sys.stdout`, and passes everything on to it."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._unsent: list[str] = []
        self._size = 0

    def write(self, text: str) -> int:
        written = self._stream.write(text)
        if self._size < _MOST_UNSENT:
            self._unsent.append(text)
            self._size += len(text)
        return written

    def writelines(self, lines: list[str]) -> None:
        for line in lines:
            self.write(line)

    def take(self) -> list[str]:
        """What was printed since the last call, in pieces that each fit a message."""
        if not self._unsent:
            return []
        unsent, self._unsent, self._size = self._unsent, [], 0
        text = "".join(unsent)
        return [text[start : start + MAX_TEXT] for start in range(0, len(text), MAX_TEXT)]

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def begin() -> Transcript | None:
    if sys.stdout is None:  # pythonw.exe
        return None
    if not isinstance(sys.stdout, Transcript):
        sys.stdout = Transcript(sys.stdout)
    return sys.stdout
