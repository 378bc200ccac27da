"""The icon set."""

from PySide6.QtGui import QColor, QIcon

from storyproof_studio.widgets import theme
from storyproof_studio.widgets.glyphs import Glyph, glyph_codes

_ICONS: dict[tuple[str, int], QIcon] = {}

SEVERITY_ICONS = {"error": "close-circle", "warning": "alert", "note": "information-outline"}


def icon(name: str, color: QColor = theme.MUTED) -> QIcon:
    """A Material Design icon. `color` is one of the theme's, and the icon follows it."""
    key = name, id(color)
    if key not in _ICONS:
        _ICONS[key] = QIcon(Glyph(name, color))
    return _ICONS[key]


def known_icon(name: str) -> str:
    """A campaign may name any icon, and one that does not exist gets a plain shape."""
    return name if name in glyph_codes() else "shape-outline"


def severity_icon(severity: str) -> QIcon:
    return icon(SEVERITY_ICONS[severity], theme.SEVERITY_COLORS[severity])
