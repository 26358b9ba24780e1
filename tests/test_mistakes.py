from pathlib import Path

import pytest

from helpers import START, cli, failures, grade, write

MISTAKES = {
    "no_connect": ("from bugbot import *\nforward(50)", "Put connect() before the first command"),
    "no_import": ("connect()", "Start your program with: from bugbot import *"),
    "misspelt": (START + "foward(50)", "Did you mean forward?"),
    "dotted": ("import bugbot\nbugbot.conect()", "Did you mean connect?"),
    "rebound": (START + "heading = heading()\nprint(heading())", "replaced the heading() command"),
    "rebound_inside": (START + "def f():\n  heading = heading()\nf()", "replaced the heading() command"),
    "no_brackets": (START + "if distance < 10: stop()", "distance needs brackets"),
    "curly": (START + "led(\u201cred\u201d)", "Line 3 has a curly quote"),
    "no_break_space": (START + "x =\u00a01", "no-break space"),
    "milliseconds": (START + "for i in range(3): wait(250)", "write wait(0.25)"),
    "keyboard": (START + "speed = input('Speed? ')", "nobody is there"),
    "no_quotes": (START + "led(red)", 'Words need quotes round them: "red"'),
    "too_few": (START + "drive(50)", "It goes like this: drive(fwd, lat, rot=0)"),
    "text_speed": (START + "forward('60')", "Take the quotes away"),
    "bugbot": (START + "forward(50)", "Rename that file"),
    "random": (START + "import random\nrandom.random()", "Rename that file"),
}


@pytest.mark.parametrize("name", MISTAKES)
def test_run_explains_it_with_only_the_student_s_lines(name):
    source, hint = MISTAKES[name]
    done = cli("run", write(f"{name}.py", source, start=""))
    assert hint in done.stderr
    assert all(f'"{name}.py"' in line for line in done.stderr.splitlines() if 'File "' in line)
    assert done.returncode == (0 if name == "milliseconds" else 1)


def test_grade_explains_them_all_and_none_affects_another():
    results = grade(*(write(f"{name}.py", source, start="") for name, (source, _) in MISTAKES.items()))
    assert len(results) == len(MISTAKES)
    for result in results:
        assert result["outcome"] == "failed"
        assert MISTAKES[result["submission"][:-3]][1] in failures(result["runs"][0])


def test_a_program_that_never_waits_is_told_why_nothing_moved():
    assert "Add wait(1)" in cli("run", write("a.py", "forward(50)\nwhile not bumped: pass")).stderr
    assert "Add wait(1)" not in cli("run", write("a.py", "forward(50); wait(1)")).stderr


def test_a_neighbour_called_random_is_named():
    write("random.py", "", start="")
    write("a.py", "import random")
    assert "Your file random.py hides" in cli("run", "a.py").stderr
    assert "Your file random.py hides" in failures(grade("a.py")[0]["runs"][0])


def test_encodings_are_python_s_own():
    source = START + "print('caf\u00e9')"
    for encoding in ("utf-8-sig", "utf-16", "cp1252"):
        Path(f"{encoding}.py").write_bytes(source.replace("\n", "\r\n").encode(encoding))
    good, *bad = (result["runs"][0] for result in grade("utf-8-sig.py", "utf-16.py", "cp1252.py"))
    assert good["output"] == "caf\u00e9\n"
    assert all("pick UTF-8" in failures(run) for run in bad)
