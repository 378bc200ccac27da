"""Runs the three tiers of checks after each edit: the checker first, then the prover."""

import contextlib
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, Signal

from storyproof.model.content import Content
from storyproof.model.findings import SEVERITIES, Finding
from storyproof.packs.findings import PackReport
from storyproof.validation.report import Report
from storyproof.validation.traps import merged
from storyproof.validation.validator import errors_in
from storyproof.workers.client import Worker, WorkerLost
from storyproof.workers.proving import DEFAULT_BUDGET, prove
from storyproof.workers.tasks import check_all
from storyproof.workers.testing import testing_of
from storyproof_studio.document.background_worker import BackgroundWorker

QUIET_MS = 120
_TRIES = 3
_PATIENT_BUDGET = 10 * DEFAULT_BUDGET


class Checker(QObject):
    """While `is_current` is false, `findings` still describe an earlier version of the content."""

    changed = Signal()

    def __init__(self, content: Content, parent: QObject) -> None:
        super().__init__(parent)
        self.content = content
        self.findings: list[Finding] = []
        self.packs = PackReport()
        self.is_current = False
        # Why the newest content could not be checked, if it could not.
        self.failure: str | None = None
        self.background = BackgroundWorker(self)
        self.background.done.connect(self._receive)
        self._quiet = QTimer(self, singleShot=True, interval=QUIET_MS)
        self._quiet.timeout.connect(self._ask)
        # The first check is delayed, because sending the content to the worker would slow the opening.
        self._quiet.start()

    @property
    def is_busy(self) -> bool:
        return not self.is_current and self.failure is None

    @property
    def can_play(self) -> bool:
        return self.is_current and not errors_in(self.findings)

    def submit(self, content: Content) -> None:
        was_busy = self.is_busy
        self.content, self.is_current, self.failure = content, False, None
        self.background.drop()
        self._quiet.start()
        if not was_busy:
            self.changed.emit()

    def close(self) -> None:
        self._quiet.stop()
        self.background.close()

    def _ask(self) -> None:
        content = self.content

        def work(worker: Worker, *_: object) -> object:
            for _try in range(_TRIES - 1):
                with contextlib.suppress(WorkerLost):
                    return worker.call(content, check_all())
            return worker.call(content, check_all())

        self.background.request(work)

    def _receive(self, answer: tuple[list[Finding], PackReport] | Exception) -> None:
        if isinstance(answer, Exception):
            self.failure = str(answer)
        else:
            (self.findings, self.packs), self.is_current = answer, True
        self.changed.emit()


class ProofRunner(QObject):
    """`report` is about the newest mechanics while `is_current`, though it may be unfinished."""

    changed = Signal()

    def __init__(self, checker: Checker, parent: QObject) -> None:
        super().__init__(parent)
        self._checker = checker
        self.report: Report | None = None
        self.is_current = False
        self.is_running = False
        self.is_stopped = False
        # The content that the report's sentences were worded from.
        self._worded_from: Content | None = None
        self._merged: list[Finding] = []
        self._merged_from: tuple[object, ...] = None, None, None
        self.background = BackgroundWorker(self)
        self.background.news.connect(self._on_progress)
        self.background.done.connect(self._finish)
        checker.changed.connect(self._catch_up)

    @property
    def is_finished(self) -> bool:
        """Whether the report is whole, and worded from the newest content."""
        is_idle = not self.background.is_busy and not self.is_stopped
        return self.is_current and is_idle and self._worded_from is self._checker.content

    def mechanics_changed(self) -> None:
        self.background.drop()
        was_current = self.is_current or self.is_running
        self.is_current = self.is_running = self.is_stopped = False
        if was_current:
            self.changed.emit()

    def cancel(self) -> None:
        if self.is_running:
            self.background.drop()
            so_far = self.report if self.is_current and self.report else Report([])
            self.is_running, self.is_stopped = False, True
            content = self._checker.content
            self._on_progress(testing_of(content).cut_short(so_far, content, "You stopped it."))

    def try_harder(self) -> None:
        if self._checker.can_play:
            self.is_stopped = False
            self.report = self.report and _without_undecided(self.report)
            self._start(_PATIENT_BUDGET, again=True)

    def findings(self) -> list[Finding]:
        """The findings of all three tiers, worst first, without the traps that Tier 2 has reported.

        It is the same list until a tier has news, since several panels ask for it at a keystroke.
        """
        checker = self._checker
        sources = checker.findings, checker.packs, self.report
        if any(new is not old for new, old in zip(sources, self._merged_from, strict=True)):
            proved = self.report.findings if self.report else []
            findings = [*merged(checker.findings, proved, keeps_repeats=False), *checker.packs.findings]
            self._merged = sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity))
            self._merged_from = sources
        return self._merged

    def _catch_up(self) -> None:
        checker = self._checker
        if checker.can_play:
            if (
                not self.background.is_busy
                and not self.is_stopped
                and checker.content is not self._worded_from
            ):
                self._start(DEFAULT_BUDGET, again=False)
        elif checker.is_current and not self.is_current and self.report:
            self.report = None
            self.changed.emit()

    def _start(self, budget: float, again: bool) -> None:
        """After an edit to prose alone, the prover only words its report again."""
        content = self._worded_from = self._checker.content

        def work(worker: Worker, news: Callable[[Report], None], is_dropped: Callable[[], bool]) -> Report:
            return prove(worker, content, budget, news, is_dropped, again)

        self.background.request(work)
        if again or not self.is_current:
            self.is_running = True
            self.changed.emit()

    def _on_progress(self, report: Report) -> None:
        self.report, self.is_current = _without_undecided(report) if self.is_running else report, True
        self.changed.emit()

    def _finish(self, report: Report) -> None:
        self.is_running = False
        self._on_progress(report)
        self._catch_up()


def _without_undecided(report: Report) -> Report:
    """Hides undecided questions, because the running prover may still decide them."""
    return replace(report, findings=[finding for finding in report.findings if finding.code != "undecided"])
