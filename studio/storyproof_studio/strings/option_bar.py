"""The controls above the options of a variation, or of conditional words."""

import re
from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, chip, named, row
from storyproof_studio.widgets.text_box import TextBox

_STYLES = {
    "order": "In order, then the last",
    "cycle": "Round and round",
    "once": "Each once, then nothing",
    "shuffle": "Shuffled",
}


class OptionBar(QWidget):
    style_picked = Signal(str)
    test_typed = Signal(str)
    option_wanted = Signal()
    removal_wanted = Signal()

    def __init__(self, is_conditional: bool, names: Callable[[], list[str]]) -> None:
        """`names` gives the variables that a condition may use."""
        super().__init__()
        self._names = names
        self._test: TextBox | None = None
        self._style: QComboBox | None = None
        remove = chip(
            "Make it plain text", self.removal_wanted.emit, "Only its first words stay.", "format-clear"
        )
        self.controls: list[QWidget]
        if is_conditional:
            self._test = test = TextBox("Condition", "Such as coins > 2", completions=self._complete)
            test.setFont(theme.code_font())
            test.edited.connect(lambda: self.test_typed.emit(test.text()))
            self.controls = [test, remove]
            self.setLayout(row(test, remove, spacing=theme.TIGHT))
        else:
            self._style = style = named(QComboBox(), "How it varies")
            for name, title in _STYLES.items():
                style.addItem(title, name)
            style.activated.connect(lambda _: self.style_picked.emit(style.currentData()))
            add = chip("Add an option", self.option_wanted.emit)
            self.controls = [style, add, remove]
            self.setLayout(row(style, add, STRETCH, remove, spacing=theme.TIGHT))

    def show_options(self, style: str, test: str) -> None:
        if self._test:
            self._test.show_text(test)
        if self._style:
            self._style.setCurrentIndex(self._style.findData(style))

    def _complete(self, before: str) -> tuple[int, list[str]]:
        typed = re.split(r"\W", before)[-1]
        return len(before) - len(typed), [name for name in self._names() if typed and name.startswith(typed)]
