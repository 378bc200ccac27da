"""Beside the translation: memory, the glossary, the note and the length limit."""

import contextlib
import html
import threading
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QSpinBox, QWidget

from storyproof.packs import edits
from storyproof.packs.line_checks import shown_length
from storyproof.packs.phrases import inlined
from storyproof.packs.schema import PACKS
from storyproof.packs.search import Match, memory_matches
from storyproof.text.languages import is_right_to_left
from storyproof.text.placeholders import sketch
from storyproof_studio.strings.view_state import StringsState
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, Tile, chip, clear, column, heading, label, row
from storyproof_studio.widgets.prose import changes_html, directed, rich_label
from storyproof_studio.widgets.text_box import TextBox

_MOST_SHOWN = 400


class Aids(QWidget):
    _remembered = Signal(object, object)

    def __init__(
        self, view_state: StringsState, insert: Callable[[str], None], edit_glossary: Callable[[], None]
    ) -> None:
        super().__init__()
        self._view_state, self._insert = view_state, insert
        self.matches: list[Match] = []
        self._asked: object = None
        self._run: object = None
        self._memory, self._terms = column(spacing=theme.TIGHT), column(spacing=0)
        self.note = TextBox("Note", "A note for yourself or the reviewer", is_prose=True)
        self.note.edited.connect(self._noted)
        self.limit = QSpinBox(maximum=100_000)
        self.limit.setSpecialValueText("None")
        self.limit.setKeyboardTracking(False)
        self.limit.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.limit.setAccessibleName("Length limit")
        self.limit.setToolTip("The most letters that this line may have, in every pack. 0 for none.")
        self.limit.valueChanged.connect(self._limited)
        self._length = label(role="muted", wrap=False)
        self.setLayout(
            column(
                self.note,
                row(label("Length limit", "muted", wrap=False), self.limit, STRETCH, self._length),
                row(
                    heading("Glossary"),
                    STRETCH,
                    chip("Edit", edit_glossary, "Edit the glossary.", "pencil-outline"),
                ),
                self._terms,
                heading("Suggestions"),
                self._memory,
                STRETCH,
                margin=theme.GAP,
                spacing=theme.TIGHT + 2,
            )
        )
        self._pause = QTimer(self, singleShot=True, interval=60)
        self._pause.timeout.connect(self._remember)
        self._remembered.connect(self._show_matches)

    def show_line(self) -> None:
        view_state = self._view_state
        assert view_state.checks
        self._run = self, object()
        clear(self._terms)
        for term in (terms := view_state.checks.terms_in(view_state.source)):
            first = term.target.split(";")[0].strip()
            words = f"{term.source} → {term.target}"[:60]
            self._terms.addWidget(
                chip(words, partial(self._insert, first), term.note or "Insert it.", "book-outline")
            )
        if not terms:
            self._terms.addWidget(label("No term is in this line.", "muted"))
        self.matches, self._asked = [], object()
        clear(self._memory)
        self._pause.start()

    def refresh(self, origin: object) -> None:
        view_state = self._view_state
        assert view_state.row is not None
        if origin is not self:
            self.note.show_text(view_state.entry.note)
        self.limit.blockSignals(True)
        self.limit.setValue(view_state.table.max_length(view_state.row) or 0)
        self.limit.blockSignals(False)
        whole = inlined(view_state.entry.text, view_state.table.phrases_in(view_state.pack_id))
        self._length.setText(f"{shown_length(whole):,} letters")

    def use_match(self, number: int) -> None:
        if number < len(self.matches):
            self._view_state.edit(
                "Use a suggestion", edits.translate, self._view_state.key, self.matches[number].text
            )

    def _noted(self) -> None:
        self._view_state.edit(
            "Note", partial(edits.set_entry, note=self.note.text()), self._view_state.key, run=self._run
        )

    def _limited(self, limit: int) -> None:
        self._view_state.document.edit("Limit the length", edits.limit_length, [self._view_state.key], limit)

    def _remember(self) -> None:
        view_state, asked = self._view_state, self._asked
        if view_state.row is None:
            return
        question = view_state.content, view_state.pack_id, view_state.key, view_state.source

        def search() -> None:
            matches = memory_matches(*question)
            # The project may have been closed meanwhile.
            with contextlib.suppress(RuntimeError):
                self._remembered.emit(asked, matches)

        threading.Thread(target=search, daemon=True).start()

    def _show_matches(self, asked: object, matches: list[Match]) -> None:
        view_state = self._view_state
        if asked is not self._asked or view_state.row is None:
            return
        self.matches = matches
        for number, match in enumerate(matches):
            pack = view_state.content[PACKS].get(match.pack_id, view_state.pack)
            origin = "" if match.pack_id == view_state.pack_id else f" · {pack.name}"
            words = column(
                label(f"{match.likeness}% · Alt+{number + 1}{origin}", "muted", theme.ui_font(0.85)),
                rich_label(
                    directed(
                        html.escape(sketch(match.text, " | ")[:_MOST_SHOWN]), is_right_to_left(pack.locale)
                    )
                ),
                margin=theme.TIGHT + 2,
                spacing=0,
            )
            if match.source != view_state.source:
                changes = changes_html(
                    sketch(match.source, " | ")[:_MOST_SHOWN], sketch(view_state.source, " | ")[:_MOST_SHOWN]
                )
                words.addWidget(rich_label(changes, "muted", theme.ui_font(0.9)))
            self._memory.addWidget(Tile(f"Suggestion {number + 1}", words, partial(self.use_match, number)))
        if not matches:
            self._memory.addWidget(label("No translated line is like this one.", "muted"))
