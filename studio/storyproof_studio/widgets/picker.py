"""A box to type in, over a list that narrows: the command palette, and going to a node."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QIcon, QKeyEvent
from PySide6.QtWidgets import QApplication, QDialog, QHeaderView, QLineEdit, QWidget

from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import boxed, column, label, named
from storyproof_studio.widgets.tables import Table

MOST_LISTED = 60
_STEERING = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class Pick(NamedTuple):
    id: str
    title: str
    detail: str = ""
    icon: QIcon | None = None


class Picker(QDialog):
    def __init__(
        self, parent: QWidget, name: str, hint: str, matching: Callable[[str], Sequence[Pick]]
    ) -> None:
        super().__init__(parent, Qt.WindowType.Dialog | Qt.WindowType.FramelessWindowHint)
        self.setWindowTitle(name)
        self._matching = matching
        self._picks: Sequence[Pick] = ()
        self.box = named(QLineEdit(placeholderText=hint), name)
        self.box.setFont(theme.ui_font(1.15))
        self.list = Table("Matches", 2)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        self.list.header().setMaximumSectionSize(1000)
        self.list.setColumnWidth(0, 350)
        self._foot = label(role="muted", font=theme.ui_font(0.92))
        self.setLayout(column(boxed(column(self.box, self.list, self._foot, margin=theme.GAP), "card")))
        self.setFixedSize(640, 440)
        window = parent.window()
        self.move(window.mapToGlobal(QPoint((window.width() - self.width()) // 2, 70)))
        self.box.textChanged.connect(self._fill)
        self.box.returnPressed.connect(self._take)
        self.box.installEventFilter(self)
        self.list.itemClicked.connect(self._take)
        self._fill()

    def ask(self) -> str | None:
        picked = self._picks[self.list.currentIndex().row()].id if self.exec() else None
        self.deleteLater()
        return picked

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent) and event.key() in _STEERING:
            return QApplication.sendEvent(self.list, event)
        return False

    def _take(self) -> None:
        if self._picks:
            self.accept()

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
