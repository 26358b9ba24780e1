"""Reads the TOML files that people write by hand: mats, tasks and robot profiles."""

import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import msgspec.inspect

from bugbot.errors import BadFileError
from bugbot.values import did_you_mean

MAX_BYTES = 1_000_000

T = TypeVar("T")

_PLAIN_WORDS = {
    "`float`": "a number",
    "`int`": "a whole number",
    "`str`": "text in quotes",
    "`bool`": "true or false",
    "`object`": "a [section]",
    "`array`": "a list in [brackets]",
    " | null`": "`",
}


class Settings(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A section of a file. `__post_init__` may raise ValueError to refuse what the types allow."""


def names_in(folder: Path) -> list[str]:
    return sorted(path.stem for path in folder.glob("*.toml"))


def built_in(name: str, folder: Path, noun: str) -> Path:
    names = names_in(folder)
    if name not in names:
        raise BadFileError(
            f"There is no {noun} called {name}.{did_you_mean(name, names)} The built-in ones are "
            f"{', '.join(names)}."
        )
    return folder / f"{name}.toml"


def locate(name: str, folder: Path, noun: str, beside: Path = Path()) -> Path:
    """The built-in file in `folder` with this name, or else the user's own, found from `beside`."""
    own = beside / name
    return (
        own
        if name not in names_in(folder) and (own.suffix or own.is_file())
        else built_in(name, folder, noun)
    )


def read(path: Path, kind: type[T], version: int) -> T:
    """The file as a `kind`, whose newest format is `version`; or an error that names the place."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_BYTES + 1)
        if len(text) > MAX_BYTES:
            raise BadFileError(f"{path} is over {MAX_BYTES // 10**6} MB, too big to be the right file.")
        content = msgspec.toml.decode(text)
    except OSError as error:
        raise BadFileError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeError:
        raise BadFileError(f"{path} is not UTF-8 text. Choose Save As and pick UTF-8.") from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadFileError(f"{path} is not valid TOML: {error}.{_typing_hint(text, str(error))}") from None
    if not content:
        raise BadFileError(f"{path} is empty. Check that it was saved.")
    found = content.get("version", 1)
    if isinstance(found, int) and found > version:
        raise BadFileError(f"{path} is written for a newer bugbot (version = {found}). Update bugbot.")
    try:
        _refuse_nan(content, "$")
        return msgspec.convert(content, kind)
    except msgspec.ValidationError as error:
        raise BadFileError(f"{path}: {_in_plain_words(str(error), kind)}") from None


def _refuse_nan(value: Any, place: str) -> None:
    if isinstance(value, float) and not math.isfinite(value):
        raise msgspec.ValidationError(f"Expected an ordinary number, got {value} - at `{place}`")
    if isinstance(value, dict):
        for key, item in value.items():
            _refuse_nan(item, f"{place}.{key}")
    elif isinstance(value, list):
        for index, item in enumerate(value):
            _refuse_nan(item, f"{place}[{index}]")


def _typing_hint(text: str, message: str) -> str:
    at = re.search(r"line (\d+)", message)
    line = text.split("\n")[int(at[1]) - 1] if at else ""
    if re.search("[\u201c\u201d\u2018\u2019]", line):
        return ' That line has a curly quote; type a straight one (").'
    if re.search("[\u00a0\u202f]", line):
        return " That line has a no-break space; type an ordinary one."
    if re.search(r"=\s*-?\d+,\d", line):
        return " Write decimals with a point, like 12.5."
    return f" The line is: {line.strip()[:80]}" if line.strip() else ""


def _in_plain_words(message: str, kind: type) -> str:
    problem, _, path = message.partition(" - at `$")
    # People count from 1: "$.box[0].width" is "box 1, width".
    place = re.sub(r"\[(\d+)\]", lambda index: f" {int(index[1]) + 1}", path.strip("`.")).replace(".", ", ")
    if unknown := re.fullmatch("Object contains unknown field `(.*)`", problem):
        problem = f"there is no key called {unknown[1]}.{did_you_mean(unknown[1], _words(kind))}"
    elif missing := re.fullmatch("Object missing required field `(.*)`", problem):
        problem = f"the key {missing[1]} is missing."
    elif invalid := re.fullmatch("Invalid (?:enum )?value '(.*)'", problem):
        problem = f"there is no such choice as {invalid[1]}.{did_you_mean(invalid[1], _words(kind))}"
    elif problem == "Expected `array`, got `object`":
        problem = "there can be several of these, so its heading needs [[double brackets]]."
    elif problem.startswith("Expected"):
        for jargon, plain in reversed(_PLAIN_WORDS.items()):
            problem = problem.replace(jargon, plain)
        problem = f"e{problem[1:]}.".replace(">=", "of at least").replace("<=", "of at most")
    return f"{place}: {problem}" if place else problem


def _words(kind: type) -> Iterator[str]:
    """Every key and choice that a file of this kind may hold."""
    pending: list[Any] = [msgspec.inspect.type_info(kind)]
    while pending:
        match pending.pop():
            case msgspec.inspect.StructType(fields=fields, tag=tag):
                yield from (field.encode_name for field in fields)
                yield from [tag] if isinstance(tag, str) else []
                pending += [field.type for field in fields]
            case msgspec.inspect.UnionType(types=types):
                pending += types
            case msgspec.inspect.CollectionType(item_type=item):
                pending.append(item)
            case msgspec.inspect.LiteralType(values=choices):
                yield from map(str, choices)
