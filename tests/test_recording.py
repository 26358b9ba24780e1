from pathlib import Path

import pytest

from bugbot.errors import BadFileError
from bugbot_server import recording as recordings
from bugbot_server import recording_file
from bugbot_server.body import Motion
from bugbot_server.recording import Recording
from helpers import play

EVERYTHING = """
    led("red"); forward(100); wait(4); tof_grid(); bot.session.note(["mark", "here"])
    show("score", 1); show("Q", {"near": [1, None]}); print("caf\u00e9")
"""


@pytest.mark.parametrize("name", ["run.json", "run.json.gz"])
def test_a_saved_recording_opens_whole(name):
    _, recording, _ = play(EVERYTHING, mat="empty")
    Path(name).write_bytes(recording_file.file_bytes(recording, name))
    assert recording_file.load(Path(name)) == recording


def test_a_file_of_format_1_opens_whole():
    recording = recording_file.load(Path(__file__).parent / "data" / "recording-1.json")
    assert (recording.version, recording.seconds, recording.text) == (1, 4, "caf\u00e9\n")
    assert (len(recording.poses), len(recording.frames), recording.mat.width) == (4 * 42, 64, 120)
    assert recording.contacts[0].end == 4 and recording.marks[0].name == "here"
    assert recording.tables[0].history == [(4, [1, None])] and recording.charts == {"score": [(4, 1)]}
    assert recording.lights == [(0, 255, 0, 0)] and recording.ending.kind == "finished"


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('{"version": 2, "poses": []}', "newer bugbot"),
        ('{"version": 1}', "not a bugbot recording"),
        ('{"version": 1, "poses": ["a"]}', "not a bugbot recording"),
        ("print(1)", "not a bugbot recording"),
    ],
)
def test_other_files_are_refused(content, words):
    Path("run.json").write_text(content)
    with pytest.raises(BadFileError, match=words):
        recording_file.load(Path("run.json"))


def test_a_run_without_end_fills_the_recording_and_no_more(monkeypatch):
    monkeypatch.setattr(recordings, "MAX_CELLS", 20)
    recording = Recording()
    for step in range(100):
        recording.add_pose(step * 3600, Motion())
        recording.add_output(step, "x" * 100_000)
        recording.add_point(step, f"chart {step}", 1)
        recording.add_table(step, "Q", ["a"], ["b"], [step])
    assert recording.full
    assert (len(recording.poses), len(recording.text), len(recording.charts)) == (4 * 24, 4_000_000, 32)
    assert len(recording.tables[0].history) < 20 and recording.tables[0].history[-1] == (99, [99])
