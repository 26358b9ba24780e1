"""Builds the autograder zip. It carries this very bugbot, less the solutions, so that its marks match."""

import importlib
import io
import zipfile
from importlib import metadata
from pathlib import Path

import msgspec

from bugbot_classroom import PACKAGES
from bugbot_classroom.grading.job import Plan
from bugbot_lessons import catalogue


class Assignment(msgspec.Struct):
    plan: Plan
    points: float


def build(plan: Plan, points: float) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as bundle:
        for name in ("setup.sh", "run_autograder"):
            script = zipfile.ZipInfo(name)
            script.create_system, script.external_attr = 3, 0o100755 << 16  # Unix, and executable
            bundle.writestr(script, Path(__file__).with_name(name).read_text())
        bundle.writestr("assignment.json", msgspec.json.encode(Assignment(plan, points)))
        needed = [line for line in metadata.requires("bugbot") or () if "extra ==" not in line]
        bundle.writestr("requirements.txt", "\n".join([*needed, "pybullet", ""]))
        handed_out = catalogue.programs_handed_out()
        for package in PACKAGES:
            folder = Path(importlib.import_module(package).__path__[0])
            for path in sorted(folder.rglob("*")):
                wanted = path in handed_out or not (
                    path.is_relative_to(catalogue.FOLDER) or path.suffix == ".pyc"
                )
                if path.is_file() and wanted:
                    bundle.writestr(f"lib/{path.relative_to(folder.parent).as_posix()}", path.read_bytes())
    return content.getvalue()
