from PySide6.QtWidgets import QVBoxLayout, QWidget

from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, boxed, column, heading, row


def section(title: str, body: QWidget, *buttons: QWidget) -> QVBoxLayout:
    line = row(heading(title), STRETCH, *buttons, spacing=0)
    line.setContentsMargins(theme.GAP, 0, theme.TIGHT, 0)
    head = boxed(line)
    head.setFixedHeight(30)
    return column(head, body, spacing=0)
