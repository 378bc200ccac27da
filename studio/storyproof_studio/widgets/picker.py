"""A box to type in, over a list that narrows: the command palette, and going to a node."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import shiboken6
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QFocusEvent, QIcon, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QLineEdit, QWidget

from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, boxed, column, discard, label, named, row
from storyproof_studio.widgets.tables import Table

MOST_LISTED = 60
_STEERING = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
_PASSING = (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason)


class Pick(NamedTuple):
    id: str
    title: str
    detail: str = ""
    icon: QIcon | None = None


class Picker(QWidget):
    """It lies over the window. A window of its own would get the keyboard late, and give it back late,
    and a fast typist's letters would land in the wrong text."""

    def __init__(
        self,
        parent: QWidget,
        name: str,
        hint: str,
        matching: Callable[[str], Sequence[Pick]],
        then: Callable[[str], object],
    ) -> None:
        super().__init__(window := parent.window())
        self._matching, self._then = matching, then
        self._was_in = window.focusWidget()
        self._is_open = True
        self._picks: Sequence[Pick] = ()
        self.box = named(QLineEdit(placeholderText=hint), name)
        self.box.setFont(theme.ui_font(1.15))
        self.list = Table("Matches", 2)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        self.list.header().setMaximumSectionSize(1000)
        self.list.setColumnWidth(0, 350)
        self._foot = label(role="muted", font=theme.ui_font(0.92))
        self._card = boxed(column(self.box, self.list, self._foot, margin=theme.GAP), "card")
        self._card.setFixedSize(640, 440)
        layout = column(row(STRETCH, self._card, STRETCH), STRETCH)
        layout.setContentsMargins(0, 70, 0, 0)
        self.setLayout(layout)
        self.setGeometry(window.rect())
        window.installEventFilter(self)
        self.box.textChanged.connect(self._fill)
        self.box.installEventFilter(self)
        self.list.itemClicked.connect(self._take)
        self._fill()
        self.show()
        window.activateWindow()
        # A text box keeps its selection when it loses the focus to a popup.
        self.box.setFocus(Qt.FocusReason.PopupFocusReason)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if watched is not self.box:
            if kind == QEvent.Type.Resize:
                self.setGeometry(self.window().rect())
        elif kind == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        elif kind == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            return self._steer(event)
        elif (
            kind == QEvent.Type.FocusOut and isinstance(event, QFocusEvent) and event.reason() not in _PASSING
        ):
            self._leave()
        return False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self._card.geometry().contains(event.position().toPoint()):
            self._leave()

    def _steer(self, event: QKeyEvent) -> bool:
        if event.key() in _STEERING:
            QApplication.sendEvent(self.list, event)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._take()
        elif event.key() == Qt.Key.Key_Escape:
            self._leave()
        else:
            return event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab)
        return True

    def _leave(self) -> None:
        if not self._is_open:
            return
        self._is_open = False
        self.window().removeEventFilter(self)
        if self.window().focusWidget() is self.box and self._was_in and shiboken6.isValid(self._was_in):
            self._was_in.setFocus(Qt.FocusReason.PopupFocusReason)
        discard(self)

    def _take(self) -> None:
        if self._picks:
            picked = self._picks[self.list.currentIndex().row()].id
            self._leave()
            self._then(picked)

    def _fill(self) -> None:
        self._picks = self._matching(self.box.text())
        self.list.clear()
        for pick in self._picks:
            item = self.list.add_row([pick.title, pick.detail], pick.icon, last_color=theme.MUTED)
            if self.list.currentItem() is None:
                self.list.setCurrentItem(item)
        self._foot.setText(
            ("↑ ↓ to choose · Enter to go · Esc to close") if self._picks else "Nothing matches."
        )


def best_matches(typed: str, titles: dict[str, str]) -> list[str]:
    """The keys of the titles that have every typed word, or else of those that are spelt nearly so."""
    from rapidfuzz import fuzz, process

    whole = " ".join(words := typed.casefold().split())
    found = folded = {key: title.casefold() for key, title in titles.items()}
    for word in words:
        found = {key: title for key, title in found.items() if word in title}
    if not found:
        near = process.extract(whole, folded, scorer=fuzz.partial_ratio, score_cutoff=72, limit=10)
        return [key for _, _, key in near]

    def rank(key: str) -> tuple[bool, bool, int]:
        return not found[key].startswith(whole), f" {whole}" not in f" {found[key]}", len(found[key])

    return (sorted(found, key=rank) if words else list(found))[:MOST_LISTED]
