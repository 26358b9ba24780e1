"""The class's overview, and a page for each student."""

from collections import Counter
from collections.abc import Callable, Iterator

from bugbot_classroom.grading.results import Marks, Result
from bugbot_classroom.intake.submission import Student
from bugbot_classroom.terminal import BEHAVIOUR_ONLY
from bugbot_classroom.viewer import pages


def student(result: Result, recordings: list[bytes]) -> Iterator[bytes]:
    scripts = pages.REPLAY if recordings else ()
    title = f"{result.submission}: {result.task}"
    return pages.render("student.html", title, scripts, recordings, result=result, caveat=BEHAVIOUR_ONLY)


def overview(marks: Marks, task: str, page_of: Callable[[Student], str]) -> Iterator[bytes]:
    outcomes, trips = Counter[str](), Counter[str]()
    for _, result in marks:
        outcomes[result.outcome] += 1
        trips.update(each.check.name for each in result.troubles() if 2 * each.runs > len(result.runs))
    facts = {
        "marks": marks,
        "outcomes": outcomes,
        "trips": trips,
        "page_of": page_of,
        "caveat": BEHAVIOUR_ONLY,
    }
    return pages.render("class.html", f"Marks for {task}", (), (), **facts)
