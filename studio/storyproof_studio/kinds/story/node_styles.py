"""The title, icon and colour of each kind of node."""

from dataclasses import dataclass

from PySide6.QtGui import QColor, QIcon

from storyproof_studio.widgets import theme
from storyproof_studio.widgets.icons import icon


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
    "return": NodeStyle("Returns to its caller", "keyboard-return", theme.HEAT, None),
}
OUTCOME_TITLES = {"win": "A win", "loss": "A loss", "neutral": "Neither win nor loss"}

NON_ENDING_KINDS = [kind for kind in NODE_STYLES if kind != "ending"]
