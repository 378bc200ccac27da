"""Dialogs, all in plain text and one look."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLabel, QLayout, QPushButton, QWidget

from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, Part, button, column, label, row


class Dialog(QDialog):
    """`answer` is the words of the button that closed it. The last button is the default."""

    def __init__(
        self, parent: QWidget | None, title: str, *body: Part, answers: tuple[str, ...] = ("OK",)
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Storyproof")
        self.answer: str | None = None
        self.buttons: dict[str, QPushButton] = {
            words: button(words, lambda words=words: self._close_with(words))  # type: ignore[misc]
            for words in answers
        }
        self.buttons[answers[-1]].setDefault(True)
        self.title = label(title, font=theme.ui_font(1.2, bold=True))
        self.title.setMinimumWidth(460)
        layout = column(self.title, *body, margin=theme.WIDE, spacing=theme.PAD)
        layout.addSpacing(theme.TIGHT)
        layout.addLayout(row(STRETCH, *self.buttons.values()))
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)
        self.buttons[answers[-1]].setFocus()

    def ignore_typing(self) -> None:
        """Stops Space and Enter from answering a dialog that opens while the user is typing."""
        for answer_button in self.buttons.values():
            answer_button.setDefault(False)
        self.title.setFocus()

    def _close_with(self, answer: str) -> None:
        self.answer = answer
        self.accept()

    def ask(self) -> str | None:
        self.exec()
        self.deleteLater()
        return self.answer


def sentence(text: str) -> QLabel:
    words = label(text)
    words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return words


def tell(parent: QWidget, title: str, text: str, is_unasked: bool = False) -> None:
    dialog = Dialog(parent, title, sentence(text))
    if is_unasked:
        dialog.ignore_typing()
    dialog.ask()
