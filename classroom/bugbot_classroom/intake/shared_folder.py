"""Picks a script's helper modules and saved tables out of a folder that it shares."""

import sys
from contextlib import suppress

from bugbot.mistakes import NEEDED_MODULES
from bugbot_classroom.intake import programs, tree
from bugbot_classroom.intake.programs import Needs
from bugbot_classroom.intake.tree import File, Folder, Node, UnusableError

_SAVED_TABLES = (".json", ".npy", ".npz", ".pkl", ".pickle")


class SharedFolder:
    """A folder in which a script lies among other people's files, so it gets only what is plainly its own."""

    def __init__(self, entries: dict[str, Node], scripts: set[str], *, strangers: bool) -> None:
        self._entries = {name: node for name, node in entries.items() if name not in scripts}
        self._modules = {programs.stem(name): name for name in self._entries if programs.is_program(name)}
        self._modules |= {name: name for name, node in self._entries.items() if isinstance(node, Folder)}
        if strangers:  # or one student's random.py would spoil every script that imports random
            for reserved in (*sys.stdlib_module_names, *NEEDED_MODULES):
                self._modules.pop(reserved, None)
        self._needs: dict[str, Needs | None] = {}

    def companions(self, script: str, file: Node) -> dict[str, Node]:
        found: dict[str, Node] = {}
        pending = [_needs_of(script, file)]
        while pending:
            needs = pending.pop()
            for name in sorted(self._modules[module] for module in needs.modules & self._modules.keys()):
                if name not in found and name != script and (helper := self._helper(name)):
                    found[name] = self._entries[name]
                    pending.append(helper)
            for name in sorted(needs.texts & self._entries.keys()):
                named_after_it = name.startswith(programs.stem(script) + "_") and name.endswith(
                    (".csv", ".txt")
                )
                is_a_table = name.endswith(_SAVED_TABLES) or named_after_it
                if is_a_table and isinstance(self._entries[name], File) and not programs.is_program(name):
                    found[name] = self._entries[name]
        return found

    def _helper(self, name: str) -> Needs | None:
        """What a module or package needs in turn. None if it drives a robot, and so is somebody's work."""
        if name not in self._needs:
            node = self._entries[name]
            parts = {name: node} if isinstance(node, File) else tree.inside(name, node)
            each = [_needs_of(part, file) for part, file in parts.items() if programs.is_program(part)]
            is_module = isinstance(node, File) or "__init__.py" in parts
            modules = {module for needs in each for module in needs.modules}
            texts = {text for needs in each for text in needs.texts}
            usable = is_module and not any(needs.connects for needs in each)
            self._needs[name] = Needs(modules, texts, False) if usable else None
        return self._needs[name]


def _needs_of(name: str, file: Node) -> Needs:
    with suppress(UnusableError):
        if isinstance(file, File):
            return programs.needs(programs.source(name, file.read()))
    return Needs(set(), set(), True)
