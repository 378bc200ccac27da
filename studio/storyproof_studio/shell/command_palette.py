"""The command palette."""

from collections.abc import Iterator

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from storyproof_studio.widgets import theme
from storyproof_studio.widgets.icons import icon
from storyproof_studio.widgets.picker import Pick, Picker, best_matches


def run_from_palette(window: QMainWindow) -> None:
    """Lists what the menus can do just now, so a command needs nothing more to be in it."""
    actions = dict(_menu_actions(window.menuBar().actions(), ()))
    paths = {" › ".join(path): path for path in actions}

    def pick(key: str) -> Pick:
        *menus, title = paths[key]
        action = actions[paths[key]]
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        picture = icon("chevron-right", theme.FAINT) if action.icon().isNull() else action.icon()
        return Pick(key, title, " · ".join(filter(None, (" › ".join(menus), keys))), picture)

    def matching(typed: str) -> list[Pick]:
        titles = {key: " ".join(reversed(path)) for key, path in paths.items()}
        return [pick(key) for key in (best_matches(typed, titles) if typed.strip() else titles)]

    Picker(window, "Command", "Type what you want to do", matching, lambda key: actions[paths[key]].trigger())


def _menu_actions(actions: list[QAction], path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], QAction]]:
    for action in actions:
        if action.isVisible() and action.isEnabled() and not action.isSeparator():
            words = action.text().replace("&&", "\0").replace("&", "").replace("\0", "&")
            if isinstance(menu := action.menu(), QMenu):
                yield from _menu_actions(menu.actions(), (*path, words))
            else:
                yield (*path, words), action
