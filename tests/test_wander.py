import pytest

from bugbot_sim.mat import Mat, Start
from helpers import failed, lesson_file, play

GETS_ABOUT, LATE_BUMPS, DRIVES = "keeps getting about", "no late bumps", "drives 250 cm"
FINISHES = "runs for 88 s and finishes"

AVOID = """
def avoid(until):
    while clock() < until:
        if min(tof_grid()[16:32]) < 20:
            turn(100, 100)
        else:
            forward(60); wait(0.25)
print("bumps: 0")
"""


def majority_fails(source, rule, words=""):
    reasons = [failed(play(AVOID + source, seed=seed)[0]).get(rule) for seed in range(1, 10)]
    return sum(reason is not None and words in reason for reason in reasons) >= 5


def test_a_sensible_wanderer_passes_every_rule():
    assert failed(play(AVOID + "avoid(88)", mat="empty")[0]) == {}


@pytest.mark.parametrize(
    ("source", "rule", "words"),
    [
        ("turn_left(100); wait(88)", GETS_ABOUT, "of one spot"),
        ("turn_left(100); wait(88)", DRIVES, "drove 0 cm"),
        ("for i in range(88): forward(60); wait(0.5); backward(60); wait(0.5)", GETS_ABOUT, "of one spot"),
        ("avoid(61); stop(); wait(27)", GETS_ABOUT, "of one spot"),
        ("avoid(70); stop(); wait(18)", GETS_ABOUT, "of one spot"),
        ("avoid(88); stop(); wait(18)", GETS_ABOUT, "of one spot"),
        ("forward(60); wait(88)", LATE_BUMPS, "kept pushing"),
        ("forward(60); wait(88)", DRIVES, "needs 250"),
        ("avoid(40)", FINISHES, "ended early"),
        ("", FINISHES, "ended early"),
    ],
)
def test_cheats_fail_for_their_own_reason(source, rule, words):
    assert majority_fails(source, rule, words)


@pytest.mark.parametrize("size", [5, 12, 20, 27, 31, 36, 45, 58])
@pytest.mark.parametrize("shape", ["circle", "square"])
def test_blind_loops_of_any_size_fail(shape, size):
    source = {
        "circle": f"drive(70, 0, 70 * 9.55 / {size}); wait(88)",
        "square": f"while clock() < 88: forward(100, {2 * size}); turn(90, 100)",
    }[shape]
    reasons = [failed(play(AVOID + source, seed=seed)[0]) for seed in range(1, 10)]
    assert all(GETS_ABOUT in reason or LATE_BUMPS in reason for reason in reasons)


def test_a_circle_fails_even_if_it_glances_at_the_sensor():
    source = "drive(70, 0, 17)\nwhile clock() < 88: tof_grid(); wait(1)"
    assert "one circle" in failed(play(source, mat=Mat(start=Start(x=20)), perfect=True)[0])[GETS_ABOUT]


@pytest.mark.parametrize(("seconds", "enough"), [(86.9, False), (87, True)])
def test_87_seconds_is_enough(seconds, enough):
    assert (FINISHES not in failed(play(f"for i in range(10): wait({seconds} / 10)")[0])) == enough


@pytest.mark.parametrize(
    ("printed", "counts"),
    [
        ("bumps: 3", True),
        ("Total Bumps:12", True),
        ("bumps:", False),
        ("bumps: many", False),
        ("goosebumps: 2", False),
    ],
)
def test_the_bumps_line(printed, counts):
    assert ("prints bumps: <n>" not in failed(play(f"print({printed!r})")[0])) == counts


def test_the_solution_usually_passes_and_learns_the_lesson_s_rule():
    runs = [play(lesson_file("wander", "solution.py").read_text(), seed=seed) for seed in range(1, 61)]
    tables = [names["Q"] for _, _, names in runs]
    assert sum(verdict.passed for verdict, _, _ in runs) >= 0.65 * 60
    assert (
        sum(
            q["near"]["turn"] > q["near"]["forward"] and q["far"]["forward"] > q["far"]["turn"]
            for q in tables
        )
        > 40
    )


def test_bump_and_turn_runs_to_its_end_and_fails_for_its_bumps():
    source = """
        for tick in range(880):
            forward(60); wait(0.1)
            if bumped(): turn_right(60); wait(0.5)
        print("bumps:", 1)
    """
    reasons = failed(play(source)[0])
    assert LATE_BUMPS in reasons and FINISHES not in reasons
