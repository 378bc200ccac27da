"""Asking for a condition that is no part of the story."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from storyproof.editing.completion import completions, read_condition
from storyproof.expressions.conditions import Condition
from storyproof.model.content import Content
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import label
from storyproof_studio.widgets.dialogs import Dialog
from storyproof_studio.widgets.text_box import TextBox


def ask_condition(parent: QWidget, content: Content, question: str, verb: str) -> Condition | None:
    box = TextBox("Condition", "trust < 0", completions=lambda before: completions(content, before, False))
    box.setFont(theme.code_font())
    problem = label(role="error")
    # Room for the suggestions, which lie over the dialog.
    problem.setFixedHeight(110)
    problem.setAlignment(Qt.AlignmentFlag.AlignTop)
    dialog = Dialog(parent, question, box, problem, answers=("Cancel", verb))

    def judge() -> None:
        typed = read_condition(content, box.text())
        problem.setText(typed.problem)
        box.underline(typed.span if typed.problem else None)
        dialog.buttons[verb].setEnabled(typed.value is not None and not typed.problem)

    box.edited.connect(judge)
    box.confirmed.connect(dialog.buttons[verb].click)
    judge()
    box.setFocus()
    condition: Condition | None = read_condition(content, box.text()).value if dialog.ask() == verb else None
    return condition
