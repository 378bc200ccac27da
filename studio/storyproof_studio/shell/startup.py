"""What the welcome page needs. The editors are slow to import, so they follow once it shows."""

import importlib
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QKeySequence

from storyproof.registry import KINDS
from storyproof_studio.files.project_files import Files
from storyproof_studio.kind_protocol import MenuItems
from storyproof_studio.kind_registry import kind_module, starters
from storyproof_studio.shell.command import Command

_Key = QKeySequence.StandardKey

# These are imported one at a time, so that a click waits for one import at most.
_LATER = (
    "numpy",
    "storyproof_studio.document.draft_session",
    "storyproof_studio.document.document",
    "storyproof_studio.shell.workspace",
    *map(kind_module, KINDS),
    "storyproof_studio.shell.commands",
)
_STEP_MS = 50


def starting_commands(files: Files, set_up_model: Callable[[], None]) -> list[Command]:
    return [
        *(
            Command(
                starter.command_id,
                starter.menu_title,
                partial(files.new, starter),
                starter.keys,
                starter.icon,
            )
            for starter in starters().values()
        ),
        Command("open", "&Open…", files.choose_file, (_Key.Open,), "folder-open-outline"),
        Command("open_folder", "Open &folder…", files.choose_folder, ("Ctrl+Shift+O",)),
        Command("recover", "&Recover unsaved work…", files.recover),
        Command("model", "Set up a &model…", set_up_model),
    ]


def opening_items() -> MenuItems:
    """The top of the File menu."""
    return *(starter.command_id for starter in starters().values()), "open", "open_folder", None


def starting_menus() -> dict[str, MenuItems]:
    return {"&File": (*opening_items(), "recover", None), "&View": (), "&Draft": ("model",)}


def import_editors_soon(window: QObject, modules: tuple[str, ...] = _LATER) -> None:
    def step() -> None:
        importlib.import_module(modules[0])
        import_editors_soon(window, modules[1:])

    if modules:
        QTimer.singleShot(_STEP_MS, window, step)
