"""Lets a tester stand in for the game that hosts the story."""

from functools import partial

from PySide6.QtWidgets import QMenu, QToolButton

from storyproof.base.wording import quoted
from storyproof.kinds.story.schema import NODES, VARIABLES
from storyproof.model.content import Content
from storyproof.model.editor_state import node_title
from storyproof_studio.kinds.story.debugger.value_prompts import edit_variable
from storyproof_studio.kinds.story.session import StorySession
from storyproof_studio.widgets.controls import caption, icon_button


def host_button(session: StorySession) -> QToolButton:
    """It shows only in a story that has entry nodes, or variables that the game sets."""
    widget = icon_button("gamepad-variant-outline", "Act as the host game")
    widget.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    widget.setMenu(menu := QMenu(widget))
    judged: Content | None = None

    def fill() -> None:
        content, corner = session.content, widget.mapToGlobal(widget.rect().bottomLeft())
        menu.clear()
        for name in _variables(content):
            menu.addAction(
                caption(f"Set {name}…"), partial(edit_variable, widget.window(), session, name, corner)
            )
        menu.addSeparator()
        for title, key in sorted((node_title(content, key), key) for key in _entries(content)):
            menu.addAction(caption(f"Enter {quoted(title)}"), partial(session.enter, key))

    def follow() -> None:
        nonlocal judged
        if session.live_run and session.content is not judged:
            judged = session.content
            widget.setVisible(bool(_variables(judged) or _entries(judged)))

    menu.aboutToShow.connect(fill)
    session.changed.connect(follow)
    return widget


def _variables(content: Content) -> list[str]:
    return sorted(name for name, variable in content[VARIABLES].items() if variable.set_by_game)


def _entries(content: Content) -> list[str]:
    return [key for key, node in content[NODES].items() if node.entry]
