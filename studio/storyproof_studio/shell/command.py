"""One thing that a menu, the toolbar or a key can do."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from PySide6.QtGui import QKeySequence

Needs = Literal[
    "nothing",
    "project",
    "nodes",
    "one node",
    # One node, outside the string table.
    "scene",
    "undo",
    "redo",
    "run",
    "clock",
    "adventure",
    "pack",
    "line",
    "not strings",
    "weeks",
    "back",
    "forward",
    "chapter",
    "chapters",
]


@dataclass(frozen=True)
class Command:
    id: str
    title: str
    run: Callable[[], object]
    keys: tuple[str | QKeySequence.StandardKey, ...] = ()
    icon: str = ""
    needs: Needs = "project"
    # Its keys work only in the graph and the outline, because elsewhere they edit text.
    on_cards: bool = False
    # The kind of workspace that it is for. Empty for all.
    kind: str = ""
