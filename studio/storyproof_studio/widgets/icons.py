"""The one icon set, and how each kind of node looks."""

from dataclasses import dataclass

import qtawesome
from PySide6.QtGui import QColor, QIcon

from storyproof_studio.widgets import theme

_ICONS: dict[tuple[str, int], QIcon] = {}

SEVERITY_ICONS = {"error": "close-circle", "warning": "alert", "note": "information-outline"}


def icon(name: str, color: QColor = theme.MUTED) -> QIcon:
    """A Material Design icon. `color` is one of the theme's, and the icon follows it."""
    key = name, id(color)
    if key not in _ICONS:
        _ICONS[key] = qtawesome.icon(f"mdi6.{name}", color=color, color_disabled=theme.FAINT)
    return _ICONS[key]


def severity_icon(severity: str) -> QIcon:
    return icon(SEVERITY_ICONS[severity], theme.SEVERITY_COLORS[severity])


@dataclass(frozen=True)
class KindLook:
    title: str
    icon_name: str
    color: QColor
    # What one way out is called, if more can be added.
    way: str | None

    @property
    def icon(self) -> QIcon:
        return icon(self.icon_name, self.color)


KIND_LOOKS = {
    "choice": KindLook("Player chooses", "directions-fork", theme.ACCENT, "choice"),
    "auto": KindLook("Goes straight on", "arrow-right-thin", theme.MUTED, "choice"),
    "random": KindLook("Chance decides", "dice-5-outline", theme.LOOP, "outcome"),
    "branch": KindLook("Conditions decide", "source-branch", theme.TEAL, "case"),
    "ending": KindLook("Ending", "flag-checkered", theme.WARNING, None),
}
OUTCOME_TITLES = {"win": "A win", "loss": "A loss", "neutral": "Neither win nor loss"}
