"""Findings as rows."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from storyproof.model.findings import Finding, Fix
from storyproof.validation.traps import is_mark
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import tooltip
from storyproof_studio.widgets.icons import icon, severity_icon

WHERE, MESSAGE, FIX = range(3)
PLAY = "Play the route"
GO_ON = "Go on proving"
_ROOT = QModelIndex()
_Role = Qt.ItemDataRole


def quick_fix(finding: Finding) -> Fix | None:
    """The fix that one click or key applies. Accepting a trap is a decision, so it is never that fix."""
    return next((fix for fix in finding.fixes if not is_mark(fix)), None)


class FindingsModel(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.findings: list[Finding] = []
        # The tiers whose findings are about an earlier version.
        self.stale_tiers: tuple[int, ...] = ()
        self.is_proof_stopped = False

    def action(self, finding: Finding) -> str:
        """The words of the button in its row."""
        if finding.code == "undecided" and self.is_proof_stopped:
            return GO_ON
        return fix.label if (fix := quick_fix(finding)) else PLAY if finding.route else ""

    def show(self, findings: list[Finding]) -> None:
        self.beginResetModel()
        self.findings = findings
        self.endResetModel()

    def rowCount(self, parent: QModelIndex | QPersistentModelIndex = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.findings)

    def columnCount(self, parent: QModelIndex | QPersistentModelIndex = _ROOT) -> int:
        return 3

    def data(self, index: QModelIndex | QPersistentModelIndex, role: int = _Role.DisplayRole) -> Any:
        finding, column = self.findings[index.row()], index.column()
        words = (finding.where, finding.message, self.action(finding))[column]
        if role == _Role.DisplayRole:
            return words
        if role == _Role.ToolTipRole:
            return tooltip(words)
        if role == _Role.AccessibleTextRole:
            return f"{finding.severity}: {words}" if column == WHERE else words
        if role == _Role.ForegroundRole:
            return (
                theme.FAINT
                if finding.tier in self.stale_tiers
                else theme.ACCENT
                if column == FIX
                else theme.TEXT
            )
        if role == _Role.DecorationRole and column == WHERE:
            return severity_icon(finding.severity)
        if role == _Role.DecorationRole and column == FIX and words:
            return icon("auto-fix" if quick_fix(finding) else "play-outline", theme.ACCENT)
        return None
