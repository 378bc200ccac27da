"""Small controls. Qt guesses that text is HTML or has shortcuts in it; here a writer's text stays text."""

import html
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from storyproof_studio.widgets import theme
from storyproof_studio.widgets.icons import icon

# In a row or a column, the part that takes up the slack.
STRETCH = None
Part = QWidget | QLayout | None


def label(text: str = "", role: str = "", font: QFont | None = None, wrap: bool = True) -> QLabel:
    widget = QLabel(text)
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setWordWrap(wrap)
    widget.setProperty("role", role)
    if wrap:
        # Without a minimum, one long word would stop its panel from shrinking.
        widget.setMinimumWidth(40)
    if font:
        widget.setFont(font)
    return widget


def heading(text: str) -> QLabel:
    return label(text.upper(), "heading", theme.ui_font(0.85, bold=True), wrap=False)


def tooltip(text: str) -> str:
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


def caption(text: str) -> str:
    """For a button, menu or tab, where & would mark a shortcut."""
    return text.replace("&", "&&")


def button(
    text: str, clicked: Callable[[], object], icon_name: str = "", primary: bool = False
) -> QPushButton:
    widget = QPushButton(caption(text))
    widget.setProperty("role", "primary" if primary else "")
    widget.setAutoDefault(False)
    if icon_name:
        widget.setIcon(icon(icon_name, theme.ON_ACCENT if primary else theme.MUTED))
    widget.clicked.connect(lambda: clicked())
    return widget


def icon_button(icon_name: str, name: str, clicked: Callable[[], object] | None = None) -> QToolButton:
    widget = QToolButton()
    widget.setIcon(icon(icon_name))
    widget.setIconSize(QSize(17, 17))
    widget.setToolTip(name)
    widget.setAccessibleName(name)
    if clicked:
        widget.clicked.connect(lambda: clicked())
    return widget


def chip(text: str, clicked: Callable[[], object], tip: str = "", icon_name: str = "plus") -> QToolButton:
    """A quiet button that adds something."""
    widget = QToolButton()
    widget.setText(caption(text))
    widget.setIcon(icon(icon_name, theme.ACCENT))
    widget.setIconSize(QSize(14, 14))
    widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    widget.setProperty("role", "chip")
    widget.setFont(theme.ui_font(0.92))
    widget.setToolTip(tooltip(tip))
    widget.clicked.connect(lambda: clicked())
    return widget


def menu_chip(text: str, offers: Callable[[], list[tuple[str, Callable[[], object]]]]) -> QToolButton:
    """A chip that opens a menu of what can be added just then."""

    def show() -> None:
        menu = QMenu(widget.window())
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for words, add in offers():
            menu.addAction(caption(words), add)
        menu.popup(widget.mapToGlobal(widget.rect().bottomLeft()))

    widget = chip(text, show)
    return widget


def glyph(icon_name: str, color: QColor = theme.MUTED, size: int = 18) -> QWidget:
    """An icon that cannot be clicked. A label's pixmap would not follow the theme."""
    widget = QToolButton()
    widget.setIcon(icon(icon_name, color))
    widget.setIconSize(QSize(size, size))
    widget.setFixedSize(size + 4, size + 4)
    widget.setStyleSheet("padding: 0; border: none")
    widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    widget.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    return widget


def _fill(layout: QBoxLayout, parts: tuple[Part, ...], margin: int, spacing: int) -> None:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)


def row(*parts: Part, margin: int = 0, spacing: int = theme.GAP) -> QHBoxLayout:
    _fill(layout := QHBoxLayout(), parts, margin, spacing)
    return layout


def top_row(first: QWidget, *rest: QWidget) -> QHBoxLayout:
    """A row whose parts stay level at the top when one of them grows."""
    layout = row(first, *rest, spacing=theme.TIGHT)
    for widget in (first, *rest):
        layout.setAlignment(widget, Qt.AlignmentFlag.AlignTop)
        layout.setStretchFactor(widget, not isinstance(widget, QToolButton | QLabel))
    return layout


def column(*parts: Part, margin: int = 0, spacing: int = theme.GAP) -> QVBoxLayout:
    _fill(layout := QVBoxLayout(), parts, margin, spacing)
    return layout


def boxed(layout: QLayout, role: str = "") -> QFrame:
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


def rule() -> QFrame:
    line = QFrame()
    line.setProperty("role", "rule")
    line.setFixedHeight(1)
    return line


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


def discard(widget: QWidget) -> None:
    widget.hide()
    widget.deleteLater()


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            discard(widget)


class Tile(QPushButton):
    """A button whose words can wrap."""

    def __init__(self, name: str, layout: QLayout, clicked: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("role", "tile")
        self.setAccessibleName(name)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setLayout(layout)
        self._layout = layout
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        for child in self.findChildren(QWidget):
            child.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.clicked.connect(lambda: clicked())

    def sizeHint(self) -> QSize:
        return self._layout.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._layout.minimumSize()


class EmptyState(QWidget):
    """What an empty panel shows: what to do next."""

    def __init__(self, icon_name: str, text: str = "", *buttons: QWidget) -> None:
        super().__init__()
        self.message = label(text, "muted")
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        mark = row(STRETCH, *([glyph(icon_name, theme.FAINT, 32)] if icon_name else []), STRETCH)
        actions = (row(STRETCH, widget, STRETCH) for widget in buttons)
        self.setLayout(column(STRETCH, mark, self.message, *actions, STRETCH, margin=theme.PAD))


W = TypeVar("W", bound=QWidget)


def named(widget: W, name: str) -> W:
    """Sets the widget's name for screen readers."""
    widget.setAccessibleName(name)
    return widget
