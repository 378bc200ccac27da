"""The translation's boxes: one, or one for each form and each option that it has."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from storyproof.packs import edits
from storyproof.packs.plural_forms import (
    NO_CONDITION,
    Forms,
    Options,
    Piece,
    blank_like,
    form_label,
    forms_of,
    in_forms,
    join_forms,
    placeholders_in,
    split_forms,
    with_all_forms,
)
from storyproof.packs.schema import PACKS
from storyproof.text.languages import is_right_to_left
from storyproof.text.placeholders import syntax_spans
from storyproof_studio.forms.spellcheck import SpellingHighlighter
from storyproof_studio.strings.option_bar import OptionBar
from storyproof_studio.strings.view_state import StringsState
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import clear, icon_button, label
from storyproof_studio.widgets.text_box import TextBox


class _Slot(NamedTuple):
    """Where the words of one box belong."""

    piece: int
    # A form's selector or an option's index. Plain text has neither.
    part: str | int | None = None


def _parts(piece: Piece) -> dict[str | int | None, str]:
    if isinstance(piece, Forms):
        return {selector: text or "" for selector, text in piece.cases.items()}
    return {None: piece} if isinstance(piece, str) else dict(enumerate(piece.texts))


class Target(QWidget):
    def __init__(self, view_state: StringsState) -> None:
        super().__init__()
        self.setAccessibleName("The line in this pack")
        self._view_state = view_state
        # Whether forms are shown as they are written, braces and all.
        self.is_raw = False
        self.boxes: list[TextBox] = []
        self._pieces: list[Piece] = []
        self._slots: list[_Slot] = []
        self._bars: dict[int, OptionBar] = {}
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
        variables = view_state.table.texts_in[view_state.pack_id].variables
        pieces = [text] if self.is_raw else split_forms(text) if text else blank_like(view_state.source)
        self._pieces = [
            with_all_forms(piece, locale, variables) if isinstance(piece, Forms) else piece
            for piece in pieces
        ]
        self._show_pieces()

    def _show_pieces(self) -> None:
        view_state = self._view_state
        self._run = self, object()
        self._slots = slots = [
            _Slot(index, part) for index, piece in enumerate(self._pieces) for part in _parts(piece)
        ]
        names = list(map(self._name, slots))
        if (shape := (slots, names)) != self._shape:
            self._shape = shape
            self._build(names)
        below = view_state.table.inherited(view_state.pack_id, view_state.key)
        for box, slot in zip(self.boxes, slots, strict=True):
            box.set_right_to_left(is_right_to_left(view_state.pack.locale))
            box.show_text(_parts(self._pieces[slot.piece])[slot.part])
            whole = below[1].text if below else "Type the translation"
            box.setPlaceholderText(self._in_source(slot) if len(slots) > 1 else whole)
        for index, bar in self._bars.items():
            options = self._options(index)
            bar.show_options(options.style, "" if options.test == NO_CONDITION else options.test)

    def _options(self, index: int) -> Options:
        options = self._pieces[index]
        assert isinstance(options, Options)
        return options

    def _locale(self) -> str:
        pack = self._view_state.content[PACKS].get(self._view_state.pack_id)
        return pack.locale if pack else ""

    def _in_source(self, slot: _Slot) -> str:
        """What the source says in the same place, if it is built the same way."""
        pieces = split_forms(self._view_state.source)
        parts = _parts(pieces[slot.piece]) if len(pieces) == len(self._pieces) else {}
        return parts.get(slot.part, parts.get("other", ""))

    def _name(self, slot: _Slot) -> str:
        index, piece = slot.piece, self._pieces[slot.piece]
        if isinstance(piece, Forms):
            return f"{piece.name}: {form_label(piece, str(slot.part), self._view_state.pack.locale)}"
        if isinstance(piece, Options):
            number = int(slot.part or 0)
            return ("If so", "If not")[number] if piece.style == "if" else f"Option {number + 1}"
        last = len(self._pieces) - 1
        return (
            "Translation" if not last else "Before" if not index else "After" if index == last else "Between"
        )

    def _build(self, names: list[str]) -> None:
        had_keys = self.isAncestorOf(self.window().focusWidget() or self.window())
        if had_keys:
            self.setFocus()
        clear(self._grid)
        self.boxes, self._bars, self._last_used = [], {}, 0
        is_split, removers = len(names) > 1, list[QWidget]()
        for number, (slot, name) in enumerate(zip(self._slots, names, strict=True)):
            piece = self._pieces[slot.piece]
            if isinstance(piece, Options) and slot.part == 0:
                self._add_bar(slot.piece, number + len(self._bars))
            row = number + len(self._bars)
            box = TextBox(name, lines=1 if is_split else 2, is_prose=True)
            box.setFont(theme.prose_font(1.1))
            SpellingHighlighter(box, self._view_state.document, self._locale)
            box.edited.connect(partial(self._typed, box, slot))
            box.entered.connect(partial(setattr, self, "_last_used", number))
            if is_split:
                self._add_label(name, row, is_muted=slot.part is None)
            is_removable = isinstance(piece, Options) and piece.style != "if" and len(piece.texts) > 1
            self._grid.addWidget(box, row, int(is_split), 1, 3 - is_split - is_removable)
            if is_removable:
                remove = icon_button("close", f"Remove {name.lower()}", partial(self._remove_option, slot))
                removers.append(remove)
                self._grid.addWidget(remove, row, 2, Qt.AlignmentFlag.AlignTop)
            self.boxes.append(box)
            box.show()
        # Tab goes through the words first, since the other controls are seldom needed.
        controls = (control for bar in self._bars.values() for control in bar.controls)
        for first, second in pairwise([self, *self.boxes, *controls, *removers]):
            QWidget.setTabOrder(first, second)
        if had_keys:
            self.take_focus()

    def _add_label(self, name: str, row: int, is_muted: bool) -> None:
        words = label(name, "muted" if is_muted else "", wrap=False)
        words.setContentsMargins(0, theme.TIGHT + 2, 0, 0)
        self._grid.addWidget(words, row, 0, Qt.AlignmentFlag.AlignTop)

    def _add_bar(self, index: int, row: int) -> None:
        is_conditional = self._options(index).style == "if"
        bar = self._bars[index] = OptionBar(is_conditional, self._condition_words)
        bar.style_picked.connect(partial(self._restyle, index))
        bar.test_typed.connect(partial(self._retest, index))
        bar.option_wanted.connect(partial(self._add_option, index))
        bar.removal_wanted.connect(partial(self._remove_options, index))
        self._add_label("Condition" if is_conditional else "Variation", row, is_muted=True)
        self._grid.addWidget(bar, row, 1, 1, 2)
        bar.show()

    def _condition_words(self) -> list[str]:
        return list(self._view_state.table.texts_in[self._view_state.pack_id].variables)

    def _store(self, title: str = "Translate") -> None:
        self._view_state.edit(
            title, edits.translate, self._view_state.key, join_forms(self._pieces), run=self._run
        )

    def _typed(self, box: TextBox, slot: _Slot) -> None:
        piece = self._pieces[slot.piece]
        if isinstance(piece, Forms):
            piece.cases[str(slot.part)] = box.text() or None
        elif isinstance(piece, Options):
            piece.texts[int(slot.part or 0)] = box.text()
        else:
            self._pieces[slot.piece] = box.text()
        self._store()

    def _retest(self, index: int, test: str) -> None:
        self._options(index).test = test
        self._store()

    def _reshaped(self, title: str, focus: _Slot | None = None) -> None:
        """Each such change is an undo step of its own."""
        self._show_pieces()
        self._store(title)
        self._run = self, object()
        if focus:
            self._last_used = self._slots.index(focus)
            self.take_focus()

    def _restyle(self, index: int, style: str) -> None:
        self._options(index).style = style
        self._reshaped("Change a variation")

    def _add_option(self, index: int) -> None:
        texts = self._options(index).texts
        texts.append("")
        self._reshaped("Add an option", _Slot(index, len(texts) - 1))

    def _remove_option(self, slot: _Slot) -> None:
        number = int(slot.part or 0)
        del self._options(slot.piece).texts[number]
        self._reshaped("Remove an option", _Slot(slot.piece, max(number - 1, 0)))

    def _remove_options(self, index: int) -> None:
        """The first words that it has stay, as plain text."""
        words = next(filter(None, self._options(index).texts), "")
        before, after = self._pieces[index - 1], self._pieces[index + 1]
        self._pieces[index - 1 : index + 2] = [f"{before}{words}{after}"]
        self._reshaped("Remove options", _Slot(index - 1))

    def add_options(self, style: str, test: str = "") -> None:
        """The selected words become the first option."""
        index = self._insert_piece(lambda words: Options(style, [words, ""], test))
        self._reshaped("Add options", _Slot(index, int(bool(self._options(index).texts[0]))))
        if style == "if" and not test:
            self._bars[index].controls[0].setFocus()

    def add_forms(self, name: str) -> None:
        """For the selected words, or else the whole line, unless that would hide its options' boxes."""
        view_state = self._view_state
        locale, variables = view_state.pack.locale, view_state.table.texts_in[view_state.pack_id].variables
        if not (self._bars or self.has_selection()):
            whole = in_forms(view_state.entry.text, name, locale, variables)
            view_state.edit("Add forms", edits.translate, view_state.key, whole)
            return
        index = self._insert_piece(
            lambda words: with_all_forms(forms_of(words, name, locale, variables), locale, variables)
        )
        self._reshaped("Add forms", _Slot(index, next(iter(_parts(self._pieces[index])))))

    def _insert_piece(self, make: Callable[[str], Piece]) -> int:
        """Makes it of the selected words. From inside a form or an option, it goes after that one's piece."""
        box, index = self.boxes[self._last_used], self._slots[self._last_used].piece
        start, end = box.selected_span() or (box.cursor_index(), box.cursor_index())
        if not isinstance(self._pieces[index], str):
            index, start, end = index + 1, 0, 0
        text = str(self._pieces[index])
        for first, last in syntax_spans(text):
            start, end = first if first < start < last else start, last if first < end < last else end
        self._pieces[index : index + 1] = [text[:start], make(text[start:end]), text[end:]]
        self.is_raw = False
        return index + 1

    def has_selection(self) -> bool:
        return self.boxes[self._last_used].selected_span() is not None

    def take_focus(self) -> None:
        if self.boxes:
            self.boxes[self._last_used].setFocus()

    def insert(self, words: str) -> None:
        self.take_focus()
        self.boxes[self._last_used].insertPlainText(words)

    def next_placeholder(self) -> str | None:
        """The first of the source's that is not there yet, or else its first."""
        box, piece = self.boxes[self._last_used], self._pieces[self._slots[self._last_used].piece]
        counted = f"{{{piece.name}}}" if isinstance(piece, Forms) and piece.style == "plural" else None
        wanted = ["#"] * bool(counted) + [
            placeholder for placeholder in placeholders_in(self._view_state.source) if placeholder != counted
        ]
        have = self._view_state.entry.text if isinstance(piece, str) else box.text()
        return next((form for form in wanted if form not in have), wanted[0] if wanted else None)
