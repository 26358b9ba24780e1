"""Checks on what a student passes to a command, in words that a student understands."""

import math
import reprlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from bugbot.errors import BadValueError
from bugbot.protocol import MAX_CELLS, MAX_LABEL

COLOURS = {
    "red": (255, 0, 0),
    "green": (0, 255, 0),
    "blue": (0, 0, 255),
    "yellow": (255, 255, 0),
    "cyan": (0, 255, 255),
    "magenta": (255, 0, 255),
    "white": (255, 255, 255),
    "orange": (255, 128, 0),
    "purple": (128, 0, 255),
    "pink": (255, 105, 180),
    "off": (0, 0, 0),
}


def number(what: str, value: Any) -> float:
    """`value` as a float. Infinity passes, for the caller to clamp or refuse; NaN does not."""
    if type(value) is float and value == value:
        return value
    if isinstance(value, (str, bytes)):
        advice = "Use a number, such as 50."
        with suppress(ValueError):
            float(value)
            advice = "Take the quotes away, or turn the text into a number with float()."
        raise BadValueError(
            f"The {what} must be a number, but it is the text {reprlib.repr(value)}. {advice}"
        )
    try:
        result = float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf
    except (TypeError, ValueError):
        if callable(value):
            raise BadValueError(
                f"The {what} must be a number, but it is a function. Put () after its name to call it."
            ) from None
        result = math.nan
    if result != result:
        raise BadValueError(f"The {what} must be a number, such as 50, but it is {reprlib.repr(value)}.")
    return result


def clamped(what: str, value: Any, low: float, high: float) -> float:
    result = number(what, value)
    return low if result < low else high if result > high else result


def within(what: str, value: Any, low: float, high: float, unit: str = "") -> float:
    result = number(what, value)
    if not low <= result <= high:
        raise BadValueError(f"The {what} must be from {low:g} to {high:g}{unit}, but it is {result:g}.")
    return result


def speed(value: Any) -> float:
    return clamped("speed", value, 0.0, 100.0)


def moving_speed(value: Any) -> float:
    """The speed of a move that has to arrive somewhere."""
    if number("speed", value) < 1:
        raise BadValueError(f"At speed {value} the robot would never get there. Use a speed from 1 to 100.")
    return speed(value)


def colour(first: Any, green: Any, blue: Any) -> list[int]:
    if green is None and blue is None:
        if isinstance(first, (tuple, list)) and len(first) == 3:
            return colour(*first)
        name = first.strip().lower() if isinstance(first, str) else ""
        if name not in COLOURS:
            raise BadValueError(
                f"There is no colour {reprlib.repr(first)}.{did_you_mean(name, COLOURS)} "
                f"Use one of {', '.join(COLOURS)}, or three numbers such as led(255, 80, 0)."
            )
        return list(COLOURS[name])
    amounts = {"red": first, "green": green, "blue": blue}
    return [round(clamped(f"amount of {name}", amount, 0, 255)) for name, amount in amounts.items()]


def label(value: Any) -> str:
    return str(value)[:MAX_LABEL]


def table(value: Any) -> tuple[list[str], list[str], list[float | None]]:
    """Row names, column names and cells (row by row) of a dict or list of dicts, lists or numbers."""
    rows: dict[Any, dict[Any, Any]] = {}
    columns: dict[Any, None] = {}
    for name, row in _entries(value):
        rows[name] = dict(_entries(row)) if is_collection(row) else {"": row}
        columns.update(dict.fromkeys(rows[name]))
        if len(rows) * max(len(columns), 1) > MAX_CELLS:
            raise BadValueError(f"show() can draw up to {MAX_CELLS:,} numbers in a table. Show part of it.")
    cells = [_cell(row.get(column)) for row in rows.values() for column in columns]
    return [label(name) for name in rows], [label(name) for name in columns], cells


def is_collection(value: Any) -> bool:
    return isinstance(value, (dict, list, tuple, Mapping)) or getattr(value, "ndim", 0) > 0


def _entries(value: Any) -> Iterable[tuple[Any, Any]]:
    return value.items() if isinstance(value, (dict, Mapping)) else enumerate(value)


def _cell(value: Any) -> float | None:
    if type(value) is float and math.isfinite(value):
        return value
    if is_collection(value):
        raise BadValueError(
            "show() draws tables with rows and columns, but this one has a third level. "
            "Show one slice of it, or the best number of each cell."
        )
    if value is None or value != value:
        return None
    result = number("value in the table", value)
    return result if math.isfinite(result) else None


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence, with a space before it, that names the nearest choice; or nothing."""
    from difflib import get_close_matches  # slow to import, and only wanted after a mistake

    nearest = get_close_matches(word.lower(), list(choices), n=1, cutoff=0.7)
    return f" Did you mean {nearest[0]}?" if nearest else ""
