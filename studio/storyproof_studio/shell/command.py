"""One thing that a menu, the toolbar or a key can do."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtGui import QKeySequence

# A command is enabled while this returns a true value. None stands for always.
Needs = Callable[[], object] | None


@dataclass(frozen=True)
class Command:
    id: str
    title: str
    run: Callable[[], object]
    keys: tuple[str | QKeySequence.StandardKey, ...] = ()
    icon: str = ""
    needs: Needs = None
    # Its keys work only in the kind's own editor, because elsewhere they edit text.
    is_editor_only: bool = False
    # In the toolbar it has no text beside its icon.
    is_icon_only: bool = False
