"""Turns an exception into the student's own lines and, for the usual mistakes, a hint."""

import inspect
import re
import sys
import sysconfig
import traceback
import unicodedata
from pathlib import Path
from typing import Any, NamedTuple

import bugbot
from bugbot.errors import BugBotError
from bugbot.values import COLOURS, did_you_mean

_LOOKALIKES = {
    **dict.fromkeys("\u201c\u201d\u201e", 'a straight quote (")'),
    **dict.fromkeys("\u2018\u2019\u201a", "a straight quote (')"),
    **dict.fromkeys("\u2013\u2014\u2212", "a minus sign (-)"),
    **dict.fromkeys("\u00a0\u202f\u200b", "an ordinary space"),
}
_NEEDED_MODULES = ("bugbot", "random", "zmq", "msgpack", "numpy")
SAVE_AS_UTF8 = "Python cannot read this file's text. In your editor, choose Save As and pick UTF-8."


class Explanation(NamedTuple):
    summary: str
    """One line: the error, and where."""
    text: str
    """The student's lines of the traceback, the error and the hint."""
    hint: str


def explain(error: BaseException, hint: str = "") -> Explanation:
    own = [(frame, line) for frame, line in traceback.walk_tb(error.__traceback__) if _is_own(frame)]
    stack = traceback.StackSummary.extract(iter(own))
    for entry in stack:
        _ = entry.line  # read while the file's full name is still there
        entry.filename = Path(entry.filename).name
    names = {**own[-1][0].f_globals, **own[-1][0].f_locals} if own else {}
    hint = hint or _hint(error, (stack[-1].line or "") if stack else "", names)

    line = stack[-1].lineno if stack else None
    if isinstance(error, SyntaxError):
        error.filename, line = Path(error.filename or "").name, error.lineno
        headline = f"{type(error).__name__}: {error.msg}"
        ending = "".join(traceback.format_exception_only(error)).rstrip()
    else:
        kind = "BugBotError" if isinstance(error, BugBotError) else type(error).__name__
        headline = ending = f"{kind}: {error}" if str(error) else kind
    lines = ["Traceback (most recent call last):\n", *stack.format()] if stack else []
    text = "".join(lines) + ending + (f"\nHint: {hint}" if hint else "")
    return Explanation(headline.splitlines()[0] + (f" (line {line})" if line else ""), text, hint)


def shadowed_module(folder: Path) -> Explanation | None:
    """The complaint to make if a file in `folder` hides a module that robot programs need."""
    for name in _NEEDED_MODULES:
        if (folder / f"{name}.py").is_file():
            summary = f"Your file {name}.py hides the real {name} module."
            hint = _rename_hint(name)
            return Explanation(summary, f"{summary}\nHint: {hint}", hint)
    return None


def _is_own(frame: Any) -> bool:
    file = str(frame.f_globals.get("__file__", "<compiled>"))
    ours = str(frame.f_globals.get("__name__")).partition(".")[0]
    if ours == "__main__":
        return not frame.f_code.co_filename.startswith("<frozen")
    libraries = tuple(sysconfig.get_path(kind) for kind in ("stdlib", "purelib", "platlib"))
    return not (ours.startswith("bugbot") or file.startswith(("<", *libraries)) or "site-packages" in file)


def _hint(error: BaseException, line: str, names: dict[str, Any]) -> str:
    if isinstance(error, SyntaxError):
        return _syntax_hint(error)
    if isinstance(error, EOFError) and "reading a line" in str(error):
        return (
            "input() waits for someone to type, and nobody is there when a program is marked. "
            "Put the value in the program instead."
        )
    if isinstance(error, MemoryError):
        return "The program ran out of memory. Look for a list that keeps growing in a loop."
    if isinstance(error, NameError):
        return _name_hint(error, line, names)
    if isinstance(error, TypeError):
        return _type_hint(str(error), line, names)
    if isinstance(error, (AttributeError, ImportError)):
        return _module_hint(error)
    return ""


def _syntax_hint(error: SyntaxError) -> str:
    if re.search("utf-8|null bytes|encoding", error.msg, re.IGNORECASE):
        return SAVE_AS_UTF8
    for character in error.text or "":
        if character in _LOOKALIKES:
            name = unicodedata.name(character).lower()
            what = f"a curly quote ({character})" if "quotation" in name else f"a {name}"
            return (
                f"Line {error.lineno} has {what}, which word processors and web pages put in. "
                f"Delete it and type {_LOOKALIKES[character]} instead."
            )
    return ""


def _name_hint(error: NameError, line: str, names: dict[str, Any]) -> str:
    quoted = re.search(r"'(\w+)'", str(error))
    name = quoted[1] if quoted else ""
    if name in bugbot.__all__:
        if isinstance(error, UnboundLocalError):
            return _rebound_hint(name)
        return f"{name} is a robot command. Start your program with: from bugbot import *"
    if name == "sleep":
        return "To let time pass, use wait(seconds)."
    if name in COLOURS or re.search(rf"(connect|Boat)\((mat ?= ?)?{name}\b", line):
        return f'Words need quotes round them: "{name}"'
    if name in sys.stdlib_module_names:
        return f"Put this at the top of your program: import {name}"
    guess = did_you_mean(name, [*bugbot.__all__, *names])
    return f"Nothing is called {name}.{guess}" if guess else ""


def _type_hint(message: str, line: str, names: dict[str, Any]) -> str:
    if (misused := re.match(r"Commands\.(\w+)\(\)", message)) and misused[1] in bugbot.__all__:
        values = inspect.signature(getattr(bugbot, misused[1])).parameters.values()
        plain = ", ".join(str(each.replace(annotation=each.empty)) for each in values)
        return f"It goes like this: {misused[1]}({plain})"
    for name, bracket in re.findall(r"(?<![\w.])(\w+)\s*(\(?)", line):
        if name not in bugbot.__all__:
            continue
        if "not callable" in message and bracket and not callable(names.get(name)):
            return _rebound_hint(name)
        if "'method'" in message and not bracket:
            return f"{name} needs brackets to do its job: {name}()"
    return ""


def _module_hint(error: AttributeError | ImportError) -> str:
    quoted: list[str] = re.findall(r"'([\w.]+)'", str(error))
    for name in quoted:
        if name in sys.stdlib_module_names and Path(sys.path[0], f"{name}.py").is_file():
            return _rename_hint(name)
    if len(quoted) >= 2 and {"bugbot", "Robot"} & set(quoted[:2]):
        wrong = quoted[0] if isinstance(error, ImportError) else quoted[1]
        return f"The robot has no command {wrong}.{did_you_mean(wrong, bugbot.__all__)}"
    if isinstance(error, ModuleNotFoundError) and did_you_mean(error.name or "", ["bugbot"]):
        return "The library is called bugbot, all in small letters."
    return ""


def _rebound_hint(name: str) -> str:
    return (
        f"A line like `{name} = ...` replaced the {name}() command with a value. "
        f"Give your variable another name, such as my_{name}."
    )


def _rename_hint(name: str) -> str:
    return f"`import {name}` finds your own {name}.py first. Rename that file, for example to my_{name}.py."
