"""Asking a tester for a value: a variable's, or the total of a roll."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QCheckBox, QLineEdit, QMenu, QWidget

from storyproof.base.errors import StoryproofError
from storyproof.expressions.tokens import spell_value
from storyproof.kinds.story.schema import VARIABLES
from storyproof.runtime.game import GameState, with_value
from storyproof_studio.kinds.story.session import StorySession
from storyproof_studio.widgets.controls import STRETCH, boxed, caption, column, label, named, scrolling
from storyproof_studio.widgets.dialogs import Dialog

_TALLEST_LIST = 320


def edit_variable(parent: QWidget, session: StorySession, name: str, corner: QPoint) -> None:
    """A menu, if the variable's type needs one, opens at `corner`."""
    if not (run := session.live_run):
        return
    variable, now = session.content[VARIABLES][name], run.state.inner.variables[name]
    title = f"Set {name} {'as the game' if variable.set_by_game else 'by hand'}"
    value: int | str | tuple[str, ...] | None
    if variable.type == "int":
        value = ask_number(parent, title, now, partial(_objection, run.state, name))
    elif variable.type == "text":
        value = _ask_text(parent, title, now, lambda _: "")
    elif variable.type == "set":
        value = _ask_members(parent, title, variable.values or (), now)
    else:
        menu = QMenu(parent)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for option in variable.values or (True, False):
            menu.addAction(caption(spell_value(option)), partial(session.set_value, name, option))
        menu.popup(corner)
        return
    if value is not None:
        session.set_value(name, value)


def ask_number(parent: QWidget, title: str, now: int, objection: Callable[[int], str]) -> int | None:
    def judge(text: str) -> str:
        try:
            return objection(int(text))
        except ValueError:
            return "Type a whole number."

    text = _ask_text(parent, title, str(now), judge)
    return None if text is None else int(text)


def _ask_text(parent: QWidget, title: str, now: str, objection: Callable[[str], str]) -> str | None:
    box, problem = named(QLineEdit(now), "Value"), label(role="error")
    dialog = Dialog(parent, title, box, problem, answers=("Cancel", "Set"))

    def judge() -> None:
        problem.setText(objection(box.text()))
        dialog.buttons["Set"].setEnabled(not problem.text())

    box.textChanged.connect(judge)
    box.selectAll()
    box.setFocus()
    return box.text() if dialog.ask() == "Set" else None


def _ask_members(
    parent: QWidget, title: str, members: tuple[str, ...], held: tuple[str, ...]
) -> tuple[str, ...] | None:
    boxes = {member: QCheckBox(caption(member)) for member in members}
    for member, box in boxes.items():
        box.setChecked(member in held)
    listing = boxed(column(*boxes.values(), STRETCH))
    area = scrolling(listing)
    area.setFixedHeight(min(listing.sizeHint().height() + 4, _TALLEST_LIST))
    if Dialog(parent, title, area, answers=("Cancel", "Set")).ask() != "Set":
        return None
    return tuple(member for member, box in boxes.items() if box.isChecked())


def _objection(state: GameState, name: str, value: int) -> str:
    try:
        with_value(state, name, value)
    except StoryproofError as error:
        return str(error)
    return ""
