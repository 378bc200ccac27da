"""The dialog that reports a bug and offers to save."""

import sys
import traceback
from collections.abc import Callable
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, chip, row
from storyproof_studio.widgets.dialogs import Dialog, sentence

_APOLOGY = "This is a fault in Storyproof, not in your project. Your work is still here; do save it."


class CrashReporter(QObject):
    _raised = Signal(str)

    def __init__(self, window: QWidget, save: Callable[[], object], can_save: Callable[[], bool]) -> None:
        super().__init__(window)
        self._window, self._save, self._can_save = window, save, can_save
        self._dialog: Dialog | None = None
        # A painting error repeats with every frame, so an error that was dismissed is not shown again.
        self._ignored: set[str] = set()
        self._raised.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def report(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        """Suits `sys.excepthook`, on any thread."""
        details = "".join(traceback.format_exception(kind, error, trace))
        if sys.stderr:
            sys.stderr.write(details)
        self._raised.emit(details)

    def _show(self, details: str) -> None:
        if self._dialog or details in self._ignored:
            return
        box = QPlainTextEdit(details, readOnly=True)
        box.setFont(theme.code_font())
        box.setMinimumSize(620, 220)
        box.hide()
        toggle = row(
            chip("Details for a bug report", lambda: box.setVisible(box.isHidden()), icon_name="bug-outline"),
            STRETCH,
        )
        answers = ("Carry on", "Save") if self._can_save() else ("Carry on",)
        self._dialog = Dialog(
            self._window, "Something went wrong", sentence(_APOLOGY), toggle, box, answers=answers
        )
        self._dialog.ignore_typing()
        answer = self._dialog.ask()
        self._dialog = None
        if "paintEvent" in details:
            self._ignored.add(details)
        if answer == "Save":
            self._save()
