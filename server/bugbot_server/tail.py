"""Follows a recording as it grows, for someone who keeps a copy of it elsewhere."""

from typing import Any

from msgspec import structs

from bugbot_server.recording import Recording, Table

_TRACKS = ("poses", "frame_times", "frames", "marks", "lights", "output")


class Tail:
    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self._sent: dict[object, int] = {}

    def news(self) -> Recording:
        """The recording, less what earlier calls returned. Safe while another thread adds to it."""
        whole = self.recording
        # The last contact may have grown since it was sent, so it goes again.
        self._sent["contacts"] = max(0, self._sent.get("contacts", 0) - 1)
        return structs.replace(
            whole,
            **{track: self._unsent(track, getattr(whole, track)) for track in (*_TRACKS, "contacts")},
            charts={
                name: self._unsent(("chart", name), points) for name, points in list(whole.charts.items())
            },
            tables=[
                Table(table.name, table.rows, table.columns, history)
                for index, table in enumerate(whole.tables[:])
                if (history := self._unsent(index, table.history))
            ],
        )

    def _unsent(self, key: object, track: Any) -> Any:
        sent = self._sent.get(key, 0)
        unsent = track[sent:]
        self._sent[key] = sent + len(unsent)
        return unsent


def merge(copy: Recording, news: Recording) -> None:
    """Bring a copy up to date."""
    for track in _TRACKS:
        getattr(copy, track).extend(iter(getattr(news, track)))
    if copy.contacts and news.contacts:
        copy.contacts.pop()
    copy.contacts += news.contacts
    for name, points in news.charts.items():
        copy.charts.setdefault(name, []).extend(points)
    for table in news.tables:
        for time, cells in table.history:
            copy.add_table(time, table.name, table.rows, table.columns, cells)
    for fact in ("robot", "build", "seed", "mat", "connected", "seconds", "longest_wait", "full", "ending"):
        setattr(copy, fact, getattr(news, fact))
