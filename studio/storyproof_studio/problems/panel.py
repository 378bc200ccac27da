from functools import partial

from PySide6.QtCore import QModelIndex, Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QSplitter, QStackedWidget, QTreeView

from storyproof.drafting.parts import Ask
from storyproof.editing.fixes import apply_fix, keystroke_fix
from storyproof.model.content import Content, Place
from storyproof.model.findings import Finding, Fix
from storyproof.packs.schema import is_pack_table
from storyproof.runtime.playthrough import read_playthrough
from storyproof.validation.catalogue import catalogue
from storyproof_studio.document.document import Document
from storyproof_studio.problems.model import FIX, GO_ON, MESSAGE, PLAY, WHERE, FindingsModel, quick_fix
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import (
    STRETCH,
    EmptyState,
    boxed,
    chip,
    clear,
    column,
    label,
    scrolling,
)

_MOST_MEASURED, _ICON_ROOM = 100, 52
_NOT_PROVED = "No problems found. This kind of game is tried, not proved, so a player may still get stuck."
_STOPPED = "What was found so far stands. The rest is unknown until you go on, or change how the game plays."


class Problems(QStackedWidget):
    emptiness_changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        # A fix that was asked for before the checks had caught up with the typing.
        self._wanted: tuple[Content, Place] | None = None
        # Whether it has no findings to list and no failure to report.
        self.is_empty = True
        self.model = FindingsModel(self)
        self.list = QTreeView(rootIsDecorated=False, uniformRowHeights=True, headerHidden=True)
        self.list.setAccessibleName("Problems")
        self.list.setModel(self.model)
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(MESSAGE, QHeaderView.ResizeMode.Stretch)
        self.list.clicked.connect(self._clicked)
        self.list.activated.connect(self._go_to)
        self.list.selectionModel().currentRowChanged.connect(self._row_changed)
        self._message = label()
        self._explanation = label(role="muted")
        self._fixes = column(spacing=0)
        details = column(
            self._fixes, self._message, self._explanation, STRETCH, margin=theme.GAP, spacing=theme.TIGHT
        )
        self._details = scrolling(boxed(details))
        self._details.hide()
        self._split = QSplitter(childrenCollapsible=False)
        self._split.addWidget(self.list)
        self._split.addWidget(self._details)
        self._split.setSizes([600, 400])
        self._empty = EmptyState("")
        self.addWidget(self._empty)
        self.addWidget(self._split)
        document.checker.changed.connect(self._show_findings)
        document.proving.changed.connect(self._show_findings)
        self._show_findings()

    def take_focus(self) -> None:
        if self.model.findings:
            self.list.setFocus()
            if not self._current():
                self.list.setCurrentIndex(self.model.index(0, WHERE))
        else:
            self._document.notified.emit(self._empty.message.text())

    def fix_at(self, place: Place) -> None:
        """Applies the fix for that field, or else for its record, if the fix only adds something."""
        self._wanted = self._document.content, place
        self._fix_wanted()

    def _fix_wanted(self) -> None:
        document = self._document
        if self._wanted is None or not document.checker.is_current:
            return
        (content, place), self._wanted = self._wanted, None
        if content is not document.content:
            document.notified.emit("Nothing was fixed, because the story changed while it was being checked.")
            return
        fixable = [
            finding
            for finding in document.checker.findings
            if finding.fixes and place.entry.contains(finding.place)
        ]
        finding = min(fixable, key=lambda finding: not place.contains(finding.place), default=None)
        if finding is None:
            document.notified.emit("Nothing here has a ready fix.")
        elif fix := keystroke_fix(finding):
            self._apply(finding, fix)
        else:
            document.notified.emit(f"{finding.message} Pick its fix under Problems.")

    def _show_findings(self) -> None:
        checker = self._document.checker
        if self._wanted:
            QTimer.singleShot(0, self, self._fix_wanted)
        proving = self._document.proving
        self.model.stale_tiers = (() if checker.is_current else (1, 2)) + (() if proving.is_current else (3,))
        self.model.is_proof_stopped = proving.is_stopped
        findings = proving.findings()
        if findings != self.model.findings:
            current, scrolled = self._current(), self.list.verticalScrollBar().value()
            self.model.show(findings)
            if current in findings:
                self.list.setCurrentIndex(self.model.index(findings.index(current), WHERE))
            self.list.verticalScrollBar().setValue(scrolled)
            self._show_details()
        self.list.viewport().update()
        self._details.setEnabled(checker.is_current)
        if checker.failure:
            self._empty.message.setText(
                "It could not be checked. Your work is safe, and the next edit tries again."
            )
        elif checker.is_current:
            so_far = "" if proving.is_current and not proving.is_running else " so far"
            clean = f"No problems{so_far}. Anything wrong will show here as you write."
            self._empty.message.setText(clean if so_far or self._document.kind.is_proved else _NOT_PROVED)
        elif not self._empty.message.text():
            self._empty.message.setText("Checking…")
        self.setCurrentWidget(self._split if findings and not checker.failure else self._empty)
        if self.is_empty == bool(findings or checker.failure):
            self.is_empty = not self.is_empty
            self.emptiness_changed.emit()

    def _current(self) -> Finding | None:
        index = self.list.currentIndex()
        return self.model.findings[index.row()] if index.isValid() else None

    def _row_changed(self) -> None:
        # The columns are not resized during a click, because they would move under the pointer.
        if QApplication.mouseButtons() == Qt.MouseButton.NoButton:
            self._show_details()

    def _show_details(self) -> None:
        finding = self._current()
        self._details.setVisible(finding is not None)
        clear(self._fixes)
        if finding:
            self._message.setText(finding.message)
            is_stopped = self.model.action(finding) == GO_ON
            self._explanation.setText(_STOPPED if is_stopped else catalogue()[finding.code].explanation)
            for fix in finding.fixes:
                self._fixes.addWidget(
                    chip(fix.label, partial(self._apply, finding, fix), icon_name="auto-fix")
                )
            if finding.route:
                self._fixes.addWidget(chip(PLAY, partial(self._play, finding), icon_name="play-outline"))
            if finding.cause:
                words = "Go to the point of no return" if finding.route else "Go to the cause"
                self._fixes.addWidget(
                    chip(words, partial(self._reveal, finding.cause), icon_name="arrow-right")
                )
            if self._document.drafting.has_panel and finding.code != "undecided":
                ask = partial(self._document.drafting.wanted.emit, Ask(task="fix", finding=finding))
                self._fixes.addWidget(chip("Fix with AI", ask, icon_name="creation"))
            if finding.code == "undecided":
                words, mark = (GO_ON, "play-outline") if is_stopped else ("Give it ten minutes", "timer-sand")
                self._fixes.addWidget(chip(words, self._document.proving.try_harder, icon_name=mark))
        self._size_columns()

    def _size_columns(self) -> None:
        has_details = not self._details.isHidden()
        width = self.width() * (0.6 if has_details else 1)
        findings = self.model.findings
        places, actions = {finding.where for finding in findings}, set(map(self.model.action, findings))
        self.list.setColumnWidth(WHERE, self._width_for(places, min(width * 0.3, 280)))
        self.list.setColumnWidth(FIX, self._width_for(actions, min(width * 0.3, 230)))
        self.list.setColumnHidden(FIX, not any(actions) or (has_details and width < 500))

    def _width_for(self, texts: set[str], most: float) -> int:
        if len(texts) > _MOST_MEASURED:
            return round(most)
        widest = max(map(self.list.fontMetrics().horizontalAdvance, texts), default=0)
        return round(min(widest + _ICON_ROOM, most))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._size_columns()

    def _clicked(self, index: QModelIndex) -> None:
        finding = self.model.findings[index.row()]
        if index.column() == FIX and (fix := quick_fix(finding)):
            self._apply(finding, fix)
        elif index.column() == FIX and finding.route:
            self._play(finding)
        elif index.column() == FIX and self.model.action(finding) == GO_ON:
            self._document.proving.try_harder()
        else:
            self._show_details()
            self._go_to(index)

    def _go_to(self, index: QModelIndex) -> None:
        self._reveal(self.model.findings[index.row()].place)

    def _play(self, finding: Finding) -> None:
        self._document.playtest.load(read_playthrough(finding.route, finding.where), finding.message)

    def _reveal(self, place: Place) -> None:
        if is_pack_table(place.table) or self._document.content.at(place.entry) is not None:
            self._document.selection.reveal(place)

    def _apply(self, finding: Finding, fix: Fix) -> None:
        # A fix points into the content that its finding came from.
        if self._document.checker.is_current and self._document.edit(
            fix.label, apply_fix, finding.place, fix
        ):
            self._document.notified.emit(f"Done: {fix.label}.")
