"""The glossary, a pack's own phrases, and find and replace."""

from collections.abc import Iterable, Mapping, Sequence

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QWidget

from storyproof.base.errors import EditError
from storyproof.base.wording import counted, differing, quoted
from storyproof.editing.fields import set_field
from storyproof.model.patch import Patch
from storyproof.packs.edits import set_phrases
from storyproof.packs.schema import PACKS, Term
from storyproof.packs.search import replace_all
from storyproof_studio.strings.view_state import StringsState
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, boxed, column, heading, label, named, row, scrolling
from storyproof_studio.widgets.dialogs import Dialog
from storyproof_studio.widgets.tables import Table

_TERM_FIELDS = ("In the source", "In this pack", "Note")
_HOW = (
    "A line with the term is checked for its translation. Give only the stem of a word that is inflected, "
    "or several with semicolons between them. Empty a term to remove it."
)
_PHRASES_HOW = (
    "These are for case forms, and other words that the source does not need. A phrase named to_them might "
    "say {hero, select, felix {to him} other {to her}}, and any line of this pack can print it as {to_them}. "
    "Empty a name to remove its phrase."
)
_MOST_LISTED = 100


class _Rows(QWidget):
    """Rows of fields, with an empty one always at the end."""

    def __init__(self, fields: Mapping[str, int], rows: Iterable[Sequence[str]]) -> None:
        """`fields` has each column's name and its share of the width."""
        super().__init__()
        self._fields, self._grid, self._rows = fields, QGridLayout(), list[list[QLineEdit]]()
        self._grid.setSpacing(theme.TIGHT)
        for number, (name, share) in enumerate(fields.items()):
            self._grid.addWidget(heading(name), 0, number)
            self._grid.setColumnStretch(number, share)
        for words in (*rows, [""] * len(fields)):
            self._add(words)
        page = scrolling(boxed(column(self._grid, STRETCH)))
        page.setFixedSize(680, 380)
        self.setLayout(column(page))

    def _add(self, words: Sequence[str]) -> None:
        boxes = [named(QLineEdit(text), name) for text, name in zip(words, self._fields, strict=True)]
        self._rows.append(boxes)
        for number, box in enumerate(boxes):
            box.setCursorPosition(0)
            self._grid.addWidget(box, len(self._rows), number)
        boxes[0].textEdited.connect(
            lambda: self._add([""] * len(boxes)) if self._rows[-1][0].text() else None
        )

    def take_focus(self) -> None:
        self._rows[-1][0].setFocus()

    def typed(self) -> list[list[str]]:
        """Without the rows whose first field is empty."""
        return [[box.text() for box in boxes] for boxes in self._rows if boxes[0].text().strip()]


def edit_glossary(parent: QWidget, view_state: StringsState) -> None:
    known = ((term.source, term.target, term.note or "") for term in view_state.pack.glossary or ())
    rows = _Rows(dict.fromkeys(_TERM_FIELDS, 1), known)
    title = f"The glossary of {quoted(view_state.pack.name)}"
    dialog = Dialog(parent, title, label(_HOW, "muted"), rows, answers=("Cancel", "OK"))
    rows.take_focus()
    # Escape is easily pressed, and the change can be undone.
    if dialog.ask() != "Cancel":
        terms = tuple(
            Term(source=source.strip(), target=target.strip(), note=note.strip() or None)
            for source, target, note in rows.typed()
        )
        view_state.document.edit(
            "Glossary", set_field, PACKS.place(view_state.pack_id, "glossary"), terms or None
        )


def edit_phrases(parent: QWidget, view_state: StringsState) -> None:
    typed, problem = list((view_state.pack.phrases or {}).items()), ""
    title = f"The phrases of {quoted(view_state.pack.name)}"
    while True:
        rows = _Rows({"Name": 1, "Words": 3}, typed)
        body = label(_PHRASES_HOW, "muted"), rows, *([label(problem, "error")] if problem else [])
        dialog = Dialog(parent, title, *body, answers=("Cancel", "OK"))
        rows.take_focus()
        if dialog.ask() == "Cancel":
            return
        typed = [(name.strip(), words) for name, words in rows.typed()]
        try:
            view_state.edit("Phrases", set_phrases, typed)
            return
        except EditError as error:
            problem = str(error)


def find_and_replace(parent: QWidget, view_state: StringsState) -> None:
    old = named(QLineEdit(view_state.filter.text, placeholderText="Find"), "Find")
    new = named(QLineEdit(placeholderText="Replace with"), "Replace with")
    match_case, whole_words = QCheckBox("Match case"), QCheckBox("Whole words")
    summary, results = label(role="muted"), Table("Replacements", 2)
    results.setFixedSize(680, 240)
    keys = [view_state.table.lines[row].key for row in view_state.rows]
    body = row(old, new), row(match_case, whole_words, STRETCH), results, summary
    dialog = Dialog(
        parent, f"Replace in {quoted(view_state.pack.name)}", *body, answers=("Cancel", "Replace all")
    )

    def make() -> Patch:
        return replace_all(
            view_state.content,
            view_state.pack_id,
            keys,
            old.text(),
            new.text(),
            match_case.isChecked(),
            whole_words.isChecked(),
        )

    def show() -> None:
        entries = make().entries
        results.clear()
        for _, key, before, after in entries[:_MOST_LISTED]:
            scene = view_state.table.scene(view_state.table.row_of[key])
            results.add_row([scene, "\u200e{}\u200e → {}".format(*differing(before.text, after.text, 40))])
        listed = counted(len(keys), "listed line")
        summary.setText(f"{len(entries):,} of the {listed} would change. Placeholders are left alone.")
        dialog.buttons["Replace all"].setEnabled(bool(entries))

    pause = QTimer(dialog, singleShot=True, interval=0 if len(keys) < 5000 else 300)
    pause.timeout.connect(show)
    for signal in (old.textChanged, new.textChanged, match_case.toggled, whole_words.toggled):
        signal.connect(lambda _: show() if not pause.interval() else pause.start())
    show()
    old.setFocus()
    if dialog.ask() == "Replace all":
        view_state.document.apply("Replace", patch := make(), view_state)
        view_state.document.notified.emit(f"Replaced in {counted(len(patch.entries), 'line')}.")
