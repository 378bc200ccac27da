"""How each status of a line looks."""

from typing import NamedTuple

from PySide6.QtGui import QColor, QIcon

from storyproof.packs.string_table import Status
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.icons import icon


class StatusLook(NamedTuple):
    title: str
    icon_name: str
    color: QColor

    @property
    def icon(self) -> QIcon:
        return icon(self.icon_name, self.color)


STATUS_LOOKS: dict[Status, StatusLook] = {
    "missing": StatusLook("Missing", "circle-outline", theme.FAINT),
    "draft": StatusLook("Draft", "pencil-outline", theme.ACCENT),
    "stale": StatusLook("Stale", "history", theme.WARNING),
    "inherited": StatusLook("Inherited", "subdirectory-arrow-right", theme.MUTED),
    "translated": StatusLook("Translated", "check", theme.GOOD),
    "reviewed": StatusLook("Reviewed", "check-all", theme.GOOD),
    "obsolete": StatusLook("Obsolete", "archive-outline", theme.MUTED),
}
