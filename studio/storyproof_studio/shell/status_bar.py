"""The status bar: what just happened, and what the checks say."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QStatusBar, QStyle, QStyleOption, QToolButton

from storyproof.model.findings import tally
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import icon_button, label, tooltip
from storyproof_studio.widgets.icons import icon, severity_icon

if TYPE_CHECKING:
    from storyproof_studio.document.document import Document

_MESSAGE_MS = 8000


class StatusBar(QStatusBar):
    problems_wanted = Signal()

    def __init__(self) -> None:
        super().__init__(sizeGripEnabled=False)
        self._document: Document | None = None
        self._size = label(role="muted", wrap=False)
        self._size.setAccessibleName("The size of the project")
        self.verdict = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.verdict.setToolTip("Show the problems")
        self.verdict.clicked.connect(self.problems_wanted)
        self.setContentsMargins(theme.GAP, 0, theme.GAP, 0)
        self.addPermanentWidget(self._size)
        self.proof = label(wrap=False)
        self.proof.setAccessibleName("What has been proved")
        self._stop = icon_button(
            "close", "Stop proving", lambda: self._document.proving.cancel() if self._document else None
        )
        for widget in (self.verdict, self.proof, self._stop):
            self.addPermanentWidget(widget)
        self.messageChanged.connect(lambda message: self.setToolTip(tooltip(message)))

    def _room(self) -> QRect:
        return QRect(theme.GAP, 0, self._size.x() - theme.GAP - theme.WIDE, self.height())

    def message_as_shown(self) -> str:
        line = " ".join(self.currentMessage().split())
        return self.fontMetrics().elidedText(line, Qt.TextElideMode.ElideRight, self._room().width())

    def paintEvent(self, event: QPaintEvent) -> None:
        """Elides a long message, which Qt would cut off in the middle of a letter."""
        option = QStyleOption()
        option.initFrom(self)
        with QPainter(self) as painter:
            self.style().drawPrimitive(QStyle.PrimitiveElement.PE_PanelStatusBar, option, painter, self)
            painter.setPen(theme.MUTED)
            painter.drawText(self._room(), Qt.AlignmentFlag.AlignVCenter, self.message_as_shown())

    def attach(self, document: Document | None) -> None:
        self._document = document
        self.setVisible(document is not None)
        self.clearMessage()
        if document:
            document.notified.connect(lambda sentence: self.showMessage(sentence, _MESSAGE_MS))
            document.checker.changed.connect(self._show_verdict)
            document.proving.changed.connect(self._show_verdict)
            self.showMessage(f"{document.kind.first_steps} F1 shows more.", 2 * _MESSAGE_MS)
            self._show_verdict()
            document.changed.connect(self._show_size)
            document.selection.changed.connect(self._show_size)
            self._show_size()

    def _show_size(self) -> None:
        if document := self._document:
            self._size.setText(document.kind.size_text(document))

    def _show_verdict(self) -> None:
        if self._document is None:
            return
        checker, proving, is_proved = (
            self._document.checker,
            self._document.proving,
            self._document.kind.is_proved,
        )
        findings = proving.findings()
        self.proof.setText(_proof_text(self._document))
        self.proof.setEnabled(proving.is_current or proving.is_running)
        self._stop.setToolTip("Stop proving" if is_proved else "Stop these runs")
        self._stop.setVisible(proving.is_running)
        if checker.is_current and not findings and not is_proved:
            # A green tick would pass for a proof.
            self.verdict.setIcon(icon("eye-outline"))
            self.verdict.setText("No problems found")
        elif checker.is_current:
            worst = severity_icon(findings[0].severity) if findings else icon("check-circle", theme.GOOD)
            self.verdict.setIcon(worst)
            self.verdict.setText(tally(findings).capitalize())
        else:
            self.verdict.setIcon(icon("timer-sand") if checker.is_busy else severity_icon("warning"))
            self.verdict.setText("Checking…" if checker.is_busy else "Not checked")


def _proof_text(document: Document) -> str:
    if document.proving.is_running:
        return document.kind.progress_text(document)
    if report := document.proving.report:
        return report.summary
    verb = "proved" if document.kind.is_proved else "run"
    return f"Nothing is {verb} until the errors are mended" if document.checker.is_current else ""
