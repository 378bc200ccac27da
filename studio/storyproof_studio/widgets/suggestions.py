"""The list of completions under a text box."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtWidgets import QListWidget, QWidget

from storyproof_studio.widgets import theme

_MOST_ROWS = 7


class Suggestions(QListWidget):
    """It lies over the window. `QCompleter`'s pop-up would take the keyboard, and swallow the next click."""

    def __init__(self, box: QWidget, words: list[str], beside: QRect, take: Callable[[str], None]) -> None:
        window = box.window()
        super().__init__(window)
        self.setProperty("role", "popup")
        self.setAccessibleName("Suggestions")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFont(box.font())
        self.addItems(words)
        self.ensurePolished()
        self.itemClicked.connect(lambda item: take(item.text()))
        width = min(max(self.sizeHintForColumn(0) + theme.WIDE, 160), 420)
        height = self.sizeHintForRow(0) * min(len(words), _MOST_ROWS) + 2
        spot = beside.translated(box.mapTo(window, QPoint()))
        below = spot.bottom() + theme.GAP
        top = below if below + height <= window.height() else spot.top() - theme.TIGHT - height
        self.setGeometry(min(spot.left(), window.width() - width), top, width, height)
        self.show()

    def step(self, by: int) -> None:
        self.setCurrentRow((self.currentRow() + by) % self.count() if self.currentRow() >= 0 else 0)

    @property
    def word(self) -> str:
        """The highlighted completion, or else the first."""
        return self.item(max(self.currentRow(), 0)).text()
