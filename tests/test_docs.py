import re
from pathlib import Path

import pytest

from bugbot_lessons import catalogue
from helpers import python

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(catalogue.FOLDER.glob("*/lesson.md"))]
PROGRAMS = {
    f"{page.parent.name}/{page.name}-{number}": code
    for page in PAGES
    for number, code in enumerate(
        re.findall(r"```python\n((?:from|import) .*?)```", page.read_text("utf-8"), re.S)
    )
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_every_whole_program_in_the_docs_runs(name):
    done = python("-c", PROGRAMS[name])
    assert done.returncode == 0, done.stderr


def test_every_link_leads_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page.name, target)
