"""What the welcome page needs. The editors are slow to import, so they follow once it shows."""

import importlib
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QKeySequence

from storyproof_studio.files.project_files import Files
from storyproof_studio.shell.command import Command

_Key = QKeySequence.StandardKey

# Every menu, in order, as it is until a project is first opened. None is a separator.
STARTING_MENUS: dict[str, tuple[str | None, ...]] = {
    "&File": ("new", "new_world", "new_simulation", "open", "open_folder", None, "recover", None),
    "&Edit": (),
    "&View": (),
    "&Write": (),
    "&Organise": (),
    "&Map": (),
    "&Play": (),
    "&Translate": (),
    "&Draft": ("model",),
}
# One at a time, so that a click waits for one at most.
_LATER = (
    "numpy",
    "storyproof_studio.document.draft_session",
    "storyproof_studio.document.document",
    "storyproof_studio.shell.workspace",
    "storyproof_studio.kinds.story.workspace",
    "storyproof_studio.kinds.world.workspace",
    "storyproof_studio.shell.commands",
)
_STEP_MS = 50


def starting_commands(files: Files, set_up_model: Callable[[], None]) -> list[Command]:
    return [
        Command("new", "&New story…", files.new, (_Key.New,), "plus", "nothing"),
        Command("new_world", "New &world…", files.new_world, icon="map-plus", needs="nothing"),
        Command(
            "new_simulation", "New si&mulation…", files.new_simulation, icon="calendar-plus", needs="nothing"
        ),
        Command("open", "&Open…", files.choose_file, (_Key.Open,), "folder-open-outline", "nothing"),
        Command("open_folder", "Open &folder…", files.choose_folder, ("Ctrl+Shift+O",), needs="nothing"),
        Command("recover", "&Recover unsaved work…", files.recover, needs="nothing"),
        Command("model", "Set up a &model…", set_up_model, needs="nothing"),
    ]


def import_editors_soon(window: QObject, modules: tuple[str, ...] = _LATER) -> None:
    def step() -> None:
        importlib.import_module(modules[0])
        import_editors_soon(window, modules[1:])

    if modules:
        QTimer.singleShot(_STEP_MS, window, step)
