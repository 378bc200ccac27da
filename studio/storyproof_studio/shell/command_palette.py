"""Getting about by keyboard: the command palette, and going to a node by its name."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QWidget

from storyproof.kinds.story.places import text_preview
from storyproof.kinds.story.schema import NODES
from storyproof.model.editor_state import node_title
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.icons import NODE_STYLES, icon
from storyproof_studio.widgets.picker import Pick, Picker, best_matches

if TYPE_CHECKING:
    from storyproof_studio.document.document import Document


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


def go_to_node(parent: QWidget, document: Document) -> None:
    content, nodes = document.content, document.content[NODES]
    lately = [key for key in document.visits.latest_first() if key in nodes]
    titles = {key: node_title(content, key) for key in (*lately, *sorted(nodes))}

    def matching(typed: str) -> list[Pick]:
        return [
            Pick(
                key,
                titles[key],
                text_preview(content, nodes[key].text_key),
                NODE_STYLES[nodes[key].kind].icon,
            )
            for key in best_matches(typed, titles)
        ]

    def go(key: str) -> None:
        # A change on disk may have taken it away meanwhile.
        if key in document.content[NODES]:
            document.selection.reveal(NODES.place(key, "text_key"))

    Picker(parent, "Go to node", "Type a node's name", matching, go)
