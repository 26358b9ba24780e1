"""One viewer for live runs, replays and reports. Its page is in `web/`, and needs no build step."""
