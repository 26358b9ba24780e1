"""Picks a script's helper modules and saved tables out of a folder that it shares."""

import site
import sys
from importlib.machinery import PathFinder

from bugbot_classroom.intake import programs, tree
from bugbot_classroom.intake.syntax import Needs
from bugbot_classroom.intake.tree import File, Folder, Node

_SAVED_TABLES = (".json", ".npy", ".npz", ".pkl", ".pickle")


class SharedFolder:
    """A script here lies among other people's files, so it gets only what is plainly its own."""

    def __init__(self, entries: dict[str, Node], scripts: set[str], *, strangers: bool) -> None:
        self._entries = {name: node for name, node in entries.items() if name not in scripts}
        self._modules = {programs.stem(name): name for name in self._entries if programs.is_program(name)}
        self._modules |= {name: name for name, node in self._entries.items() if isinstance(node, Folder)}
        self._strangers = strangers
        self._helpers: dict[str, Needs | None] = {}

    def companions(self, script: str, file: Node) -> dict[str, Node]:
        found: dict[str, Node] = {}
        pending = [programs.needs_of(script, file)]
        while pending:
            needs = pending.pop()
            for module in sorted(needs.modules & self._modules.keys()):
                name = self._modules[module]
                if name not in found and name != script and (helper := self._helper(module)):
                    found[name] = self._entries[name]
                    pending.append(helper)
            for name in sorted(needs.names & self._entries.keys()):
                if _is_data(name, self._entries[name], programs.stem(script)):
                    found[name] = self._entries[name]
        return found

    def _helper(self, module: str) -> Needs | None:
        """What a module or package needs in turn. None if it drives a robot, and so is somebody's work."""
        if self._strangers and _is_installed(module):  # or one student's random.py would spoil every script
            return None
        if module not in self._helpers:
            name = self._modules[module]
            node = self._entries[name]
            parts = {name: node} if isinstance(node, File) else tree.inside(name, node)
            each = [
                programs.needs_of(part, file) for part, file in parts.items() if programs.is_program(part)
            ]
            modules, names = (
                {m for needs in each for m in needs.modules},
                {n for needs in each for n in needs.names},
            )
            usable = each and not any(needs.connects for needs in each)
            self._helpers[module] = Needs(modules, names) if usable else None
        return self._helpers[module]


def _is_data(name: str, node: Node, script: str) -> bool:
    if isinstance(node, Folder):
        inside = tree.inside(name, node).items()
        return all(isinstance(each, File) and _is_data(part, each, script) for part, each in inside)
    named_after_it = name.startswith(f"{script}_") and name.endswith((".csv", ".txt"))
    return (name.endswith(_SAVED_TABLES) or named_after_it) and not programs.is_program(name)


def _is_installed(module: str) -> bool:
    libraries = [*site.getsitepackages(), site.getusersitepackages()]
    return (
        module in (*sys.stdlib_module_names, "bugbot") or PathFinder.find_spec(module, libraries) is not None
    )
