import io
import json
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bugbot_classroom.intake import roster, tree, work
from helpers import START, lesson_file

GOOD = START + "wait(2)\n"
USES_HELPER = "import helper\n" + START + "open('table.json')\n"


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def lay_out(files, folder="class"):
    for name, data in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_bytes(data.encode() if isinstance(data, str) else data)
    return Path(folder)


def rows(*paths):
    found = [entry.load() for entry in roster.find(list(map(Path, paths)))]
    return {each.student.name: each.problem or (each.script, sorted(each.files)) for each in found}


@pytest.fixture(params=["folder", "zip", "wrapped zip"])
def download(request):
    def make(files):
        if request.param == "folder":
            return lay_out(files)
        wrapper = "Year 9/" if request.param == "wrapped zip" else ""
        Path("class.zip").write_bytes(
            zipped({wrapper + name: data for name, data in files.items()} | {"__MACOSX/._x.py": "?"})
        )
        return "class.zip"

    return make


def notebook(*cells):
    return json.dumps(
        {"cells": [{"cell_type": kind, "source": text.splitlines(True)} for kind, text in cells]}
    )


def test_a_mixed_class(download):
    found = rows(
        download(
            {
                "Zoe\u0308 O'Neil.PY": GOOD,
                "\u674e\u96f7.py.txt": GOOD,
                "bob/files/main.py": USES_HELPER,
                "bob/files/helper.py": "x = 1",
                "bob/files/table.json": "[]",
                "bob/files/.ipynb_checkpoints/main-checkpoint.py": GOOD,
                "bob/__MACOSX/._main.py": "?",
                "cy.zip": zipped({"cy/a.ipynb": notebook(("code", GOOD))}),
                "dee/v1.py": GOOD,
                "dee/v2.py": GOOD + "stop()",
                "eve/essay.docx": "?",
                "fay.docx": "?",
                "gus.zip": "not a zip",
                ".DS_Store": "?",
                "README.txt": "?",
            }
        )
    )
    assert found.pop("Zo\u00eb O'Neil.PY") == ("Zo\u00eb O'Neil.py", ["Zo\u00eb O'Neil.py"])
    assert found.pop("\u674e\u96f7.py.txt")[0] == "\u674e\u96f7.py"
    assert found.pop("bob") == (
        "bob/files/main.py",
        ["bob/files/helper.py", "bob/files/main.py", "bob/files/table.json"],
    )
    assert found.pop("cy")[0] == "cy.zip/cy/a.py"
    assert "not clear which file is the work: dee/v1.py, dee/v2.py" in found.pop("dee")
    assert "No Python file" in found.pop("eve") and "No Python file" in found.pop("fay.docx")
    assert "not a zip file" in found.pop("gus")
    assert found == {}


def test_moodle_and_canvas_names(download):
    path = download(
        {
            "Ada Test_11_assignsubmission_file_/a.py": GOOD,
            "Ada Test_12_assignsubmission_file/a.py": GOOD,
            "Participant_13_assignsubmission_file_my_wander.py": GOOD,
            "Bo Test_14_assignsubmission_onlinetext_/onlinetext.html": "?",
            "testcy_LATE_21_9001_main.py": USES_HELPER,
            "testcy_LATE_21_9002_helper-1.py": "x = 1",
            "LATE_anon_22_9003_main.py": GOOD,
        }
    )
    students = {
        (each.student.name, each.student.system, each.student.id) for each in roster.find([Path(path)])
    }
    assert students == {
        ("Ada Test (11)", "moodle", "11"),
        ("Ada Test (12)", "moodle", "12"),
        ("Participant 13", "moodle", "13"),
        ("Bo Test", "moodle", "14"),
        ("testcy", "canvas", "21"),
        ("anon 22", "canvas", "22"),
    }
    assert rows(path)["testcy"] == ("main.py", ["helper-1.py", "helper.py", "main.py"])


def test_a_date_in_a_name_is_not_a_canvas_id():
    assert list(rows(lay_out({"ada_2027_01_a.py": GOOD, "bo_2027_01_a.py": GOOD}))) == [
        "ada_2027_01_a.py",
        "bo_2027_01_a.py",
    ]


def test_in_a_shared_folder_a_script_gets_its_helpers_and_nobody_else_s_work():
    nosy = USES_HELPER + "import bob, random\nopen('bob.py'), open('secret.txt'), open('grades.csv')"
    files = {
        "ada.py": nosy,
        "bob.py": GOOD,
        "random.py": "1",
        "helper.py": "",
        "table.json": "",
        "secret.txt": "",
        "grades.csv": "",
    }
    found = rows(lay_out(files))
    assert found["ada.py"] == ("ada.py", ["ada.py", "helper.py", "table.json"])
    assert set(found) == {"ada.py", "bob.py", "random.py", "secret.txt"}


def test_one_student_s_folder_is_one_row_and_namesakes_are_told_apart():
    files = {"main.py": USES_HELPER, "helper.py": "", "data/q.csv": "", "notes.txt": ""}
    assert rows(lay_out(files, "ada"), lay_out(files, "bo")) == dict.fromkeys(
        ["ada", "bo"], ("main.py", sorted(files))
    )
    assert list(rows("ada/main.py", "bo/main.py", "ada/main.py")) == ["main.py (ada)", "main.py (bo)"]


def test_an_untouched_starter_is_not_the_work():
    starter = lesson_file("wander", "starter.py").read_bytes()
    path = lay_out(
        {"ada/starter.py": starter.replace(b"\n", b"\r\n"), "ada/mine.py": GOOD, "bo/starter.py": starter}
    )
    assert [script for script, _ in rows(path).values()] == [
        "ada/mine.py",
        "bo/starter.py",
    ]


@pytest.mark.parametrize("name", ["a.ipynb", "a.py"])
def test_a_notebook_s_code_cells_are_the_script(name):
    cells = (
        ("markdown", "# Hi"),
        ("code", "!pip install x\n%matplotlib inline\nx = 7"),
        ("code", "%%bash\nls -l"),
    )
    lay_out({name: notebook(*cells, ("code", "%%time\ny = x * 2"), ("code", "z = (y\n  %x)"))})
    names = {}
    exec(roster.find([Path("class", name)])[0].load().files["a.py"], names)
    assert (names["y"], names["z"]) == (14, 0)


def test_a_notebook_s_own_ways_are_understood():
    cell = "! pip install a \\\n  b\npip install c\nlen?\nfiles = !ls\n%time x = 7\ndisplay(x)"
    lay_out({"a.ipynb": notebook(("code", cell), ("code", "%%writefile made.txt\nhello"))})
    names = {}
    exec(roster.find([Path("class/a.ipynb")])[0].load().files["a.py"], names)
    assert names["x"] == 7 and Path("made.txt").read_text() == "hello"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a_2027_01_ada.py": GOOD, "a_2027_01_bo.py": GOOD}, ["a_2027_01_ada.py", "a_2027_01_bo.py"]),
        ({"a_2_11_ada.py": GOOD, "a_2_12_bo.py": GOOD}, ["a_2_11_ada.py", "a_2_12_bo.py"]),
        ({"ada_2027_01_a.py": GOOD, "bo.py": GOOD}, ["ada_2027_01_a.py", "bo.py"]),
        ({"testcy_21_91_main.py": USES_HELPER, "testcy_21_92_helper.py": ""}, ["testcy"]),
        ({"ada.py": GOOD, "bo.txt": "", "cy": ""}, ["ada.py", "bo.txt", "cy"]),
        ({"Readme Test.py": GOOD, "Test J.MD/a.py": GOOD}, ["Readme Test.py", "Test J.MD"]),
        ({"ada/main.py": GOOD, "ada/report.pdf": ""}, ["ada"]),
        ({"ada.py": "import shapely\n" + GOOD, "shapely.py": ""}, ["ada.py", "shapely.py"]),
        (
            {
                "a.py": "from lib import x\nopen('q/a.json')\n" + GOOD,
                "lib/x.py": "",
                "q/a.json": "",
                "b.py": GOOD,
            },
            ["a.py", "b.py"],
        ),
    ],
)
def test_nobody_vanishes_and_nobody_is_split(files, expected):
    assert list(rows(lay_out(files))) == expected


@pytest.mark.parametrize(
    ("others", "is_clear"),
    [
        ({"test_work.py": "import work"}, True),
        (
            {
                "plot.py": "import sqlite3; sqlite3.connect('a')",
                "scrap.py": "def (",
                "n.ipynb": "",
                "r.zip": "",
            },
            True,
        ),
        ({"work (1).py": GOOD}, True),
        ({"someone_else.py": GOOD}, False),
        ({"other.py": "from bugbot import connect as c\nc()"}, False),
    ],
)
def test_which_file_is_the_work(others, is_clear):
    lay_out({"work.py": GOOD, **others}, "class/ada")
    row = rows(lay_out({"bo.py": GOOD}))["ada"]
    assert row[0].startswith("ada/work") if is_clear else "not clear" in row


@pytest.mark.parametrize("other", [GOOD, "from bugbot import *\nconect()"])
def test_a_group_of_students_is_never_marked_as_one(other):
    lay_out(
        {"one/ada/main.py": GOOD, "one/bo/main.py": other, "two/cy/main.py": GOOD, "two/di/main.py": GOOD}
    )
    assert "If these are different students" in rows("class")["one"]
    assert list(rows("class/one", "class/two")) == ["ada", "bo", "cy", "di"]


def test_each_limit_costs_only_that_student_s_row():
    deep = GOOD
    for _ in range(work.MAX_ZIPS_DEEP + 1):
        deep = zipped({"inner.zip": deep})
    files = {
        "bomb.zip": zipped({"a.py": GOOD, "big": bytes(tree.MAX_BYTES + 1)}),
        "many.zip": zipped({f"{number}.txt": "" for number in range(work.MAX_FILES + 1)}),
        "deep.zip": deep,
        "tall.zip": zipped({"a/" * 500 + "a.py": GOOD}),
        "escape.zip": zipped({"../../a.py": GOOD, "/etc/b.txt": "", "..\\c.txt": ""}),
        "good.py": GOOD,
    }
    folder = lay_out(files)
    (folder / "link.py").symlink_to(lesson_file("wander", "solution.py"))
    found = rows(folder)
    assert (
        "over 50 MB" in found["bomb"]
        and "over 500 files" in found["many"]
        and "is a link" in found["link.py"]
    )
    assert "zips over 3 deep" in found["deep"] and "over 12 deep" in found["tall"]
    assert found["escape"][1] == ["escape.zip/a.py", "escape.zip/c.txt", "escape.zip/etc/b.txt"]
    assert found["good.py"][0] == "good.py"


def test_a_mac_s_unflagged_names_keep_their_accents():
    Path("class.zip").write_bytes(
        zipped({"Zoe??.py": GOOD, "b.py": GOOD}).replace(b"Zoe??", "Zoe\u0308".encode())
    )
    assert "Zo\u00eb.py" in rows("class.zip")


@given(st.data())
def test_a_damaged_zip_never_stops_the_batch(data):
    content = bytearray(zipped({"ada/a.py": GOOD, "bo.zip": zipped({"b.py": GOOD})}))
    for _ in range(3):
        content[data.draw(st.integers(0, len(content) - 1))] = data.draw(st.integers(0, 255))
    Path("class.zip").write_bytes(content)
    assert rows("class.zip")
