"""The one icon set, and how each kind of node looks."""

from dataclasses import dataclass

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


@dataclass(frozen=True)
class NodeStyle:
    title: str
    icon_name: str
    color: QColor
    # What one way out is called, if more can be added.
    way: str | None

    @property
    def icon(self) -> QIcon:
        return icon(self.icon_name, self.color)


NODE_STYLES = {
    "choice": NodeStyle("Player chooses", "directions-fork", theme.ACCENT, "choice"),
    "auto": NodeStyle("Goes straight on", "arrow-right-thin", theme.MUTED, "choice"),
    "random": NodeStyle("Chance decides", "dice-5-outline", theme.LOOP, "outcome"),
    "branch": NodeStyle("Conditions decide", "source-branch", theme.TEAL, "case"),
    "ending": NodeStyle("Ending", "flag-checkered", theme.WARNING, None),
}
OUTCOME_TITLES = {"win": "A win", "loss": "A loss", "neutral": "Neither win nor loss"}

# By the name of a world's table.
WORLD_ICONS = {
    "blueprints": "home-city-outline",
    "quests": "script-text-outline",
    "topics": "comment-text-outline",
    "factions": "account-group-outline",
    "abilities": "auto-fix",
    "delays": "timer-outline",
    "slots": "hanger",
    "crops": "barley",
    "weathers": "weather-partly-rainy",
    "needs": "food-apple-outline",
    "objectives": "flag-outline",
    "failures": "skull-outline",
    "incidents": "weather-lightning",
    "achievements": "trophy-outline",
    "terrains": "texture-box",
    "zones": "vector-square",
    "stats": "gauge",
    "resources": "cash",
    "statuses": "timer-sand",
    "globals": "counter",
    "placements": "map-marker-outline",
}
SIMULATION_ICONS = {
    "needs": "food-apple-outline",
    "attributes": "gauge",
    "flags": "toggle-switch-outline",
    "places": "map-marker-outline",
    "jobs": "briefcase-outline",
    "courses": "school-outline",
    "homes": "home-outline",
    "items": "shopping-outline",
    "activities": "run",
    "people": "account-outline",
    "events": "weather-lightning",
    "remarks": "format-quote-close",
    "goals": "flag-outline",
    "failures": "skull-outline",
    "achievements": "trophy-outline",
}
