"""A draft under review."""

from dataclasses import replace

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QWidget

from storyproof.drafting.descriptions import added_texts, cost_text, verdict_text
from storyproof_studio.document.document import Document
from storyproof_studio.document.model_connection import ModelConnection
from storyproof_studio.drafts.cards import PartCard
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import (
    STRETCH,
    boxed,
    button,
    chip,
    clear,
    column,
    glyph,
    label,
    row,
    rule,
    scrolling,
    top_row,
)
from storyproof_studio.widgets.icons import SEVERITY_ICONS
from storyproof_studio.widgets.text_box import TextBox

_CARDS_A_PAGE, _MOST_FINDINGS = 30, 20


class DraftReview(QWidget):
    def __init__(self, document: Document, connection: ModelConnection) -> None:
        super().__init__()
        self._document, self._drafting, self._connection = document, document.drafting, connection
        self.cards: list[PartCard] = []
        self.verdict, self.cost = label(), label(role="muted", font=theme.ui_font(0.92))
        self._findings, self._cards = column(spacing=2), column(spacing=theme.TIGHT + 2)
        self._more = chip("Show more", self._add_cards, icon_name="chevron-down")
        self.note = TextBox("Note for another try", "A note for another try")
        self.note.confirmed.connect(self._retry)
        self.accept = button("Accept", self._accept, "check", primary=True)
        self.play = button("Playtest", self._play, "play-outline")
        page = column(self._findings, self._cards, self._more, self.cost, STRETCH, margin=theme.GAP)
        self._page = scrolling(boxed(page))
        ends = column(
            top_row(self.note, chip("Try again", self._retry, icon_name="refresh")),
            row(button("Discard", self._discard), STRETCH, self.play, self.accept),
            margin=theme.GAP,
        )
        notice = row(boxed(row(self.verdict, margin=theme.GAP), "notice"), margin=theme.GAP)
        self.setLayout(column(notice, self._page, rule(), ends, spacing=0))
        self._drafting.replaced.connect(self._show_parts)
        self._drafting.changed.connect(self._show_verdict)

    def _show_parts(self) -> None:
        clear(self._cards)
        self.cards = []
        self.note.show_text("")
        self._add_cards()
        self._page.verticalScrollBar().setValue(0)

    def _add_cards(self) -> None:
        parts = self._drafting.parts
        for index in range(len(self.cards), min(len(self.cards) + _CARDS_A_PAGE, len(parts))):
            self.cards.append(PartCard(self._drafting, index))
            self._cards.addWidget(self.cards[-1])
        self._more.setText(f"Show more: {len(parts) - len(self.cards):,} left")
        self._more.setVisible(len(self.cards) < len(parts))

    def _show_verdict(self) -> None:
        drafting, session = self._drafting, self._document.playtest
        if (proposal := drafting.proposal) is None:
            return
        judged = (
            verdict_text(proposal.verdict, proposal.task.ask.finding is not None)
            if proposal.patch or proposal.verdict.unreadable
            else "Nothing of it is kept."
        )
        stopped = (
            proposal.interruption
            and f"{proposal.interruption} Accept these lines, and ask again for the rest."
        )
        lines = (
            drafting.failure,
            stopped,
            drafting.refusal or (judged if drafting.is_current else "Checking…"),
        )
        self.verdict.setText("\n".join(filter(None, lines)))
        self.cost.setText(cost_text(proposal))
        kept = sum(part.is_kept for part in drafting.parts)
        self.accept.setText(
            "Accept" if kept == len(drafting.parts) else f"Accept {kept:,} of {len(drafting.parts):,}"
        )
        for answer_button in (self.accept, self.play):
            answer_button.setEnabled(drafting.can_accept)
        if drafting.is_current:
            clear(self._findings)
            added = added_texts(proposal)
            for finding, text in added[:_MOST_FINDINGS]:
                # Without this mark, a pack's name in Arabic would reverse the whole sentence.
                words = label(f"\N{LEFT-TO-RIGHT MARK}{text}")
                line = top_row(
                    glyph(SEVERITY_ICONS[finding.severity], theme.SEVERITY_COLORS[finding.severity], 15),
                    words,
                )
                line.setStretchFactor(words, 1)
                self._findings.addWidget(boxed(line))
            if added[_MOST_FINDINGS:]:
                self._findings.addWidget(label(f"And {len(added) - _MOST_FINDINGS:,} more.", "muted"))
            if session.draft and drafting.can_accept and self._document.checker.can_play:
                session.follow_draft(proposal.patch.apply(proposal.content))
            else:
                session.stop_draft()

    def _accept(self) -> None:
        document, proposal = self._document, self._drafting.proposal
        document.commit_requested.emit()
        if not (proposal and self._drafting.can_accept):
            return
        self._drafting.discard()
        document.playtest.draft = None
        document.apply(f"Accept the draft: {proposal.task.title.lower()}", proposal.patch)
        document.notified.emit("Accepted. Its lines are marked as AI-drafted until you edit or approve them.")
        document.kind.show_accepted_draft(document, proposal.patch)

    def _discard(self) -> None:
        self._document.playtest.stop_draft()
        self._drafting.discard()

    def _retry(self) -> None:
        assert self._drafting.proposal
        ask, note = self._drafting.proposal.task.ask, self.note.text().strip()
        shown = (
            slot.text[:160]
            for part in self._drafting.parts[:4]
            for slot in part.slots.values()
            if slot.sort in ("line", "prose")
        )
        earlier = (
            f"\nAn earlier draft had: {' / '.join(shown)[:700]}\nAbout that, the writer says: {note}"
            if note
            else ""
        )
        self._drafting.ask(replace(ask, prompt=ask.prompt + earlier), self._connection.connector())

    def _play(self) -> None:
        document, proposal = self._document, self._drafting.proposal
        assert proposal
        ask = proposal.task.ask
        pack_id = (ask.finding.pack if ask.finding else ask.pack if ask.task == "translate" else None) or ""
        document.kind.play_draft(self, document, proposal, pack_id)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            for card in self.cards:
                card.refresh()
