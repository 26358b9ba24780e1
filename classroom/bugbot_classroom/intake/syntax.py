"""Reads a student's program, without running it, to see what it needs."""

import ast
import re
import warnings
from typing import NamedTuple

_MOST_PARSED = 1_000_000
_WAYS_IN = ("connect", "go", "Robot")


class Needs(NamedTuple):
    modules: set[str]
    """That it imports."""
    names: set[str]
    """Each part of every text in it that could be a path."""
    connects: bool = False


def needs(program: bytes) -> Needs:
    tree = parsed(program)
    if tree is None:  # Python will refuse it, but it may well be the work
        return Needs(set(), set(), bool(re.search(b"bugbot|connect", program.replace(b"\0", b""))))
    modules, names, called = set[str](), set[str](), set[str]()
    for node in ast.walk(tree):
        match node:
            case ast.Import(names=aliases):
                modules |= {alias.name for alias in aliases}
            case ast.ImportFrom(module=module, names=aliases):
                modules |= {module or "", *(alias.name for alias in aliases)}
            case ast.Constant(value=str(text)):
                names.update(text.split("/"))
            case ast.Call(func=ast.Name(id=name)):
                called.add(name)
            case ast.Call(func=ast.Attribute(attr=name)):
                called.add(f".{name}")
    modules = {part for module in modules for part in module.split(".")}
    # With a dot or under another name, it counts only if it can be bugbot's: sqlite3 has a connect() too.
    connects = any(
        way in called or ("bugbot" in modules and (f".{way}" in called or way in modules)) for way in _WAYS_IN
    )
    return Needs(modules, names, connects)


def parsed(program: str | bytes) -> ast.AST | None:
    if len(program) > _MOST_PARSED:
        return None
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return ast.parse(program)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None
