"""The AI draft that is being made or reviewed. The model and the checks run in the background."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from storyproof.drafting.drafter import Drafter, Proposal, TargetChanged
from storyproof.drafting.messages import Model
from storyproof.drafting.parts import Ask, Part
from storyproof.drafting.task import DraftTask
from storyproof.drafting.tasks import task_for
from storyproof.drafting.verdict import Judge
from storyproof.model.content import Content
from storyproof.workers.client import Stopped, Worker
from storyproof_studio.document.background_worker import BackgroundWorker

_QUIET_MS = 300
_MOST_SHOWN = 4000


class DraftSession(QObject):
    """The verdict in `proposal` applies to the newest content only while `is_current` is true."""

    changed = Signal()
    # The draft was replaced or discarded.
    replaced = Signal()
    streamed = Signal()
    # An `Ask`, for the panel to offer. Nothing is sent until the writer says so there.
    wanted = Signal(object)

    def __init__(self, content: Content, parent: QObject) -> None:
        super().__init__(parent)
        self._content = content
        self.proposal: Proposal | None = None
        self.parts: list[Part] = []
        self.is_asking = self.is_current = self.has_panel = False
        # What is being done, and the answer so far.
        self.stage, self.share, self.stream = "", 0.0, ""
        # `failure` says why there is no draft. `refusal` says why the draft can no longer be accepted.
        self.failure = self.refusal = ""
        self._is_stopping = False
        self._background: BackgroundWorker | None = None
        self._judge: Judge | None = None
        self._quiet = QTimer(self, singleShot=True, interval=_QUIET_MS)
        self._quiet.timeout.connect(self._review)

    @property
    def is_busy(self) -> bool:
        return self._quiet.isActive() or bool(self._background and self._background.is_busy)

    @property
    def can_accept(self) -> bool:
        return bool(
            self.is_current and self.proposal and self.proposal.patch and self.proposal.verdict.is_acceptable
        )

    def ask(self, ask: Ask, connect: Callable[[], Model]) -> None:
        """Requests a draft. A draft under review stays until the new one arrives."""
        content = self._content
        self._quiet.stop()
        self.is_asking, self._is_stopping, self.is_current = True, False, False
        self.failure, self.stage, self.share, self.stream = "", "Gathering the context", 0.0, ""
        self._request(lambda drafter: drafter.draft(connect(), task_for(content, ask)))
        self.changed.emit()

    def stop(self) -> None:
        self._is_stopping, self.stage = True, "Stopping"
        self.streamed.emit()

    def change_part(self, index: int, part: Part) -> None:
        self.parts[index] = part
        self._review_soon()

    def follow(self, content: Content) -> None:
        self._content = content
        if self.proposal and not self.is_asking:
            self._review_soon()

    def discard(self) -> None:
        self._quiet.stop()
        if self._background:
            self._background.drop()
        self.proposal, self.parts, self.is_asking, self.is_current = None, [], False, False
        self.failure = self.refusal = ""
        self.replaced.emit()
        self.changed.emit()

    def close(self) -> None:
        self._quiet.stop()
        if self._background:
            self._background.close()

    def _review_soon(self) -> None:
        if self._background:
            self._background.drop()
        self.is_current = False
        self._quiet.start()
        self.changed.emit()

    def _review(self) -> None:
        assert self.proposal
        task: DraftTask = self.proposal.task
        content, parts = self._content, list(self.parts)
        self._is_stopping = False
        self._request(lambda drafter: drafter.review(task, content, parts))

    def _request(self, job: Callable[[Drafter], Proposal]) -> None:
        if self._background is None:
            self._background = BackgroundWorker(self)
            self._judge = Judge(self._background.worker)
            self._background.news.connect(self._on_progress)
            self._background.done.connect(self._receive)
        judge = self._judge
        assert judge

        def work(_: Worker, news: Callable[[Any], None], is_dropped: Callable[[], bool]) -> Proposal | None:
            try:
                return job(
                    Drafter(
                        judge, lambda: self._is_stopping or is_dropped(), lambda *stage: news(stage), news
                    )
                )
            except Stopped:
                return None

        self._background.request(work)

    def _on_progress(self, news: str | tuple[str, float]) -> None:
        if isinstance(news, str):
            self.stream = (self.stream + news)[-_MOST_SHOWN:]
        elif not self._is_stopping:
            self.stage, self.share = news
            self.stream = self.stream if self.stage.startswith("Checking") else ""
        self.streamed.emit()

    def _receive(self, result: Proposal | Exception | None) -> None:
        was_asking, self.is_asking = self.is_asking, False
        if isinstance(result, Proposal):
            old, self.refusal, self.is_current = self.proposal, "", True
            if was_asking or old is None:
                self.proposal, self.parts = result, list(result.parts)
                self.replaced.emit()
            else:
                self.proposal = replace(
                    old,
                    parts=result.parts,
                    content=result.content,
                    patch=result.patch,
                    verdict=result.verdict,
                )
        elif was_asking:
            self.failure = f"{result or 'You stopped it.'} Nothing was changed."
        else:
            self.refusal = (
                str(result) if isinstance(result, TargetChanged) else f"It could not be checked. {result}"
            )
        if (
            was_asking
            and self.proposal
            and (self.proposal is not result or self.proposal.content is not self._content)
        ):
            self._review_soon()
        self.changed.emit()
