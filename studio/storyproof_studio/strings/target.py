"""The translation's boxes: one, or one for each form of its plurals and selects."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from storyproof.packs import edits
from storyproof.packs.plural_forms import (
    Forms,
    Piece,
    blank_like,
    form_label,
    join_forms,
    placeholders_in,
    split_forms,
    with_all_forms,
)
from storyproof.packs.schema import PACKS
from storyproof.text.languages import is_right_to_left
from storyproof_studio.forms.spellcheck import SpellingHighlighter
from storyproof_studio.strings.view_state import StringsState
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import clear, label
from storyproof_studio.widgets.text_box import TextBox


class Target(QWidget):
    def __init__(self, view_state: StringsState) -> None:
        super().__init__()
        self.setAccessibleName("The line in this pack")
        self._view_state = view_state
        # Whether forms are shown as they are written, braces and all.
        self.is_raw = False
        self.boxes: list[TextBox] = []
        self._pieces: list[Piece] = []
        self._shape: object = None
        self._run: object = None
        self._last_used = 0
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setVerticalSpacing(theme.TIGHT)
        self._grid.setColumnStretch(1, 1)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def focusInEvent(self, event: QFocusEvent) -> None:
        """The widget accepts the focus only to keep its boxes' place in the tab order."""
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self.focusNextPrevChild(event.reason() == Qt.FocusReason.TabFocusReason)

    def refresh(self) -> None:
        view_state = self._view_state
        text, locale = view_state.entry.text, view_state.pack.locale
        printable = view_state.table.texts_in[view_state.pack_id].printable
        pieces = [text] if self.is_raw else split_forms(text) if text else blank_like(view_state.source)
        self._pieces = [
            piece if isinstance(piece, str) else with_all_forms(piece, locale, printable) for piece in pieces
        ]
        self._run = self, object()
        slots = [
            (index, selector)
            for index, piece in enumerate(self._pieces)
            for selector in (piece.cases if isinstance(piece, Forms) else [None])
        ]
        names = [self._name(*slot) for slot in slots]
        if (shape := (slots, names)) != self._shape:
            self._shape = shape
            self._build(slots, names)
        below = view_state.table.inherited(view_state.pack_id, view_state.key)
        for box, (index, selector) in zip(self.boxes, slots, strict=True):
            piece = self._pieces[index]
            box.set_right_to_left(is_right_to_left(locale))
            box.show_text(piece if isinstance(piece, str) else piece.cases[selector or ""] or "")
            whole = below[1].text if below else "Type the translation"
            box.setPlaceholderText(self._in_source(index, selector) if len(slots) > 1 else whole)

    def _locale(self) -> str:
        pack = self._view_state.content[PACKS].get(self._view_state.pack_id)
        return pack.locale if pack else ""

    def _in_source(self, index: int, selector: str | None) -> str:
        """What the source says in the same place, if it is built the same way."""
        pieces = split_forms(self._view_state.source)
        piece = pieces[index] if len(pieces) == len(self._pieces) else ""
        return (
            piece
            if isinstance(piece, str)
            else piece.cases.get(selector or "", piece.cases.get("other")) or ""
        )

    def _name(self, index: int, selector: str | None) -> str:
        piece = self._pieces[index]
        if isinstance(piece, Forms):
            return f"{piece.name}: {form_label(piece, selector or '', self._view_state.pack.locale)}"
        last = len(self._pieces) - 1
        return (
            "Translation" if not last else "Before" if not index else "After" if index == last else "Between"
        )

    def _build(self, slots: list[tuple[int, str | None]], names: list[str]) -> None:
        had_keys = self.isAncestorOf(self.window().focusWidget() or self.window())
        if had_keys:
            self.setFocus()
        clear(self._grid)
        self.boxes, self._last_used = [], 0
        before: QWidget = self
        for number, (slot, name) in enumerate(zip(slots, names, strict=True)):
            box = TextBox(name, lines=2 if len(slots) == 1 else 1, is_prose=True)
            box.setFont(theme.prose_font(1.1))
            SpellingHighlighter(box, self._view_state.document, self._locale)
            box.edited.connect(partial(self._typed, box, *slot))
            box.entered.connect(partial(setattr, self, "_last_used", number))
            if len(slots) > 1:
                words = label(name, "" if slot[1] else "muted", wrap=False)
                words.setContentsMargins(0, theme.TIGHT + 2, 0, 0)
                self._grid.addWidget(words, number, 0, Qt.AlignmentFlag.AlignTop)
            self._grid.addWidget(box, number, int(len(slots) > 1), 1, 1 if len(slots) > 1 else 2)
            QWidget.setTabOrder(before, box)
            self.boxes.append(before := box)
            box.show()
        if had_keys:
            self.take_focus()

    def _typed(self, box: TextBox, index: int, selector: str | None) -> None:
        piece = self._pieces[index]
        if isinstance(piece, Forms):
            piece.cases[selector or ""] = box.text() or None
        else:
            self._pieces[index] = box.text()
        self._view_state.edit(
            "Translate", edits.translate, self._view_state.key, join_forms(self._pieces), run=self._run
        )

    def take_focus(self) -> None:
        if self.boxes:
            self.boxes[self._last_used].setFocus()

    def insert(self, words: str) -> None:
        self.take_focus()
        self.boxes[self._last_used].insertPlainText(words)

    def next_placeholder(self) -> str | None:
        """The first of the source's that is not there yet, or else its first."""
        box, piece = self.boxes[self._last_used], self._piece_of(self._last_used)
        counted = f"{{{piece.name}}}" if isinstance(piece, Forms) and piece.style == "plural" else None
        wanted = ["#"] * bool(counted) + [
            placeholder for placeholder in placeholders_in(self._view_state.source) if placeholder != counted
        ]
        have = box.text() if isinstance(piece, Forms) else self._view_state.entry.text
        return next((form for form in wanted if form not in have), wanted[0] if wanted else None)

    def _piece_of(self, number: int) -> Piece:
        return [piece for piece in self._pieces for _ in (piece.cases if isinstance(piece, Forms) else [0])][
            number
        ]
