"""Small and large jobs, to see that time and memory grow no faster than the job. About five minutes.

python benchmarks/scaling.py
"""

import os
import tempfile
import timeit
from pathlib import Path

import gymnasium

from bugbot_lessons import catalogue
from timing import BUGBOT, Timed, make_class, timed

WANDER = "(turn_left if min(tof_grid()[16:32]) < 20 else forward)(60)"


def run(seconds: int, pause: str = "wait(0.25)", mat: str = "wander") -> Timed:
    Path("script.py").write_text(
        f"from bugbot import *\nconnect()\nwhile clock() < {seconds}: {WANDER}; {pause}"
    )
    return timed(BUGBOT, "run", "script.py", "--mat", mat, weigh=True)


def row(job: str, result: Timed) -> None:
    memory = f"{result.megabytes:.0f} MB" if result.megabytes else ""
    print(f"| {job} | {result.seconds:.2f} s | {memory} |", flush=True)


def main() -> None:
    print("| job, as a whole process | time | largest process |\n|---|---|---|")
    row("`bugbot --help`", timed(BUGBOT, "--help"))
    row("a run of 88 s", run(88))
    row("a run of an hour", run(3600))
    row("a run of ten hours", run(36_000))
    row("88 s of polling with no `wait`", run(88, "pass"))
    Path("big.toml").write_text("width = 700\nlength = 700\n[random_boxes]\ncount = 200")
    row("an hour among 200 boxes", run(3600, mat="big.toml"))
    for lesson in ("open-sea", "channel"):
        solution = catalogue.folder_of(lesson) / "solution.py"
        row(f"grading `{lesson}`", timed(BUGBOT, "grade", solution, "--task", lesson, weigh=True))
    for students in (30, 300):
        folder = make_class(Path(f"class{students}"), students)
        command = BUGBOT, "grade", folder, "--task", "wander", "--runs", 9, "--out", f"marks{students}"
        row(f"{students} students x 9 runs, with reports", timed(*command, weigh=True))
    row("the same 300 again, unchanged", timed(*command, weigh=True))
    for name in ("Wander", "OpenSea", "Channel"):
        with gymnasium.make(f"bugbot_lessons:BugBot/{name}-v0") as env:
            env.reset(seed=1)
            print(
                f"| a reset of `{name}-v0`, in process | {timeit.timeit(env.reset, number=100) * 10:.1f} "
                "ms | |"
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["BUGBOT_HOME"] = folder
        os.chdir(folder)
        main()
