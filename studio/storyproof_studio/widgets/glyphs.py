"""Icons drawn from the Material Design font that QtAwesome ships. Importing QtAwesome itself, with its
twelve fonts, would take a third of the studio's time to start."""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QIconEngine, QPainter, QPixmap, QPixmapCache

from storyproof_studio.widgets import theme

_FILL = 0.875


def _font_file(pattern: str) -> Path:
    package = find_spec("qtawesome")
    assert package and package.origin
    return next(Path(package.origin).with_name("fonts").glob(f"materialdesignicons6-{pattern}"))


@cache
def glyph_codes() -> dict[str, str]:
    return dict(json.loads(_font_file("*charmap*.json").read_bytes()))


@cache
def _family() -> str:
    font = QFontDatabase.addApplicationFontFromData(_font_file("*.ttf").read_bytes())
    return QFontDatabase.applicationFontFamilies(font)[0]


class Glyph(QIconEngine):
    """It holds the colour itself, and so follows the theme."""

    def __init__(self, name: str, color: QColor) -> None:
        super().__init__()
        self._name, self._color = name, color
        self._letter = chr(int(glyph_codes()[name], 16))

    def clone(self) -> "Glyph":
        return Glyph(self._name, self._color)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        font = QFont(_family())
        font.setPixelSize(max(round(_FILL * rect.height()), 1))
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
        painter.save()
        painter.setFont(font)
        painter.setPen(theme.FAINT if mode == QIcon.Mode.Disabled else self._color)
        painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, self._letter)
        painter.restore()

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        # The buttons that lie over a canvas ask for theirs at every frame.
        color = theme.FAINT if mode == QIcon.Mode.Disabled else self._color
        key, picture = f"glyph {self._name} {size.width()} {size.height()} {color.rgba()}", QPixmap()
        if QPixmapCache.find(key, picture):
            return picture
        picture = QPixmap(size.expandedTo(QSize(1, 1)))
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            self.paint(painter, picture.rect(), mode, state)
        QPixmapCache.insert(key, picture)
        return picture
