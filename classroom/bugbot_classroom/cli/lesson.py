from pathlib import Path

import click

from bugbot.errors import BadFileError


@click.command()
@click.argument("name", required=False)
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(file_okay=False, path_type=Path))
@click.option("--solution", is_flag=True, help="Also write solution.py and the answers to the challenges.")
def lesson(name: str | None, folder: Path | None, solution: bool) -> None:
    """List the lessons, or write one into a folder.

    DIR gets lesson.md and starter.py; by default it is named after the lesson.
    A file that is already there is never overwritten.
    """
    from bugbot_lessons import catalogue

    if name is None:
        for each in catalogue.lessons():
            click.echo(f"{each:14}{catalogue.title_of(each)}")
        click.echo("\nStart one with: bugbot lesson NAME")
        return
    sources = catalogue.handout(name, solution=solution)
    folder = folder or Path(name)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for source in sources:
            click.echo(_copy(source, folder / source.name))
    except OSError as error:
        raise BadFileError(f"Cannot write into {folder}: {error.strerror}. Choose another folder.") from None
    quoted = f'"{folder}"' if " " in str(folder) else folder
    click.echo(f"\nNow go into that folder, and read lesson.md:\n  cd {quoted}")


def _copy(source: Path, target: Path) -> str:
    try:
        with target.open("xb") as file:
            file.write(source.read_bytes())
    except FileExistsError:
        return f"kept  {target} (it was already there)"
    return f"wrote {target}"
