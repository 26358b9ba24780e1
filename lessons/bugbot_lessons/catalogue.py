"""The lessons: one folder each in `course/`, named with its place in the course, such as `4-wander`."""

from pathlib import Path

from bugbot.errors import BadValueError
from bugbot.values import did_you_mean

FOLDER = Path(__file__).with_name("course")


def lessons() -> dict[str, Path]:
    """Each lesson's name and folder, in order."""
    folders = [(path.parent.name.partition("-"), path.parent) for path in FOLDER.glob("*-*/lesson.md")]
    return {name: folder for (_, _, name), folder in sorted(folders, key=lambda item: float(item[0][0]))}


def folder_of(name: str) -> Path:
    known = lessons()
    if name not in known:
        raise BadValueError(
            f"There is no lesson or task called {name}.{did_you_mean(name, known)} "
            f"There are: {', '.join(known)}."
        )
    return known[name]


def title_of(name: str) -> str:
    return (folder_of(name) / "lesson.md").read_text(encoding="utf-8").partition("\n")[0].lstrip("# ")


def handout(name: str, *, solution: bool) -> list[Path]:
    """The files of a lesson that a student gets."""
    held_back = {"task.toml"} if solution else {"task.toml", "solution.py", "answers.md"}
    return sorted(path for path in folder_of(name).iterdir() if path.is_file() and path.name not in held_back)


def programs_handed_out() -> list[Path]:
    return [path for path in FOLDER.glob("*/*.py") if path.name != "solution.py"]
