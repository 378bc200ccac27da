"""The glossary, and find and replace."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QWidget

from storyproof.base.wording import counted, differing, quoted
from storyproof.editing.fields import set_field
from storyproof.model.patch import Patch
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
_MOST_LISTED = 100


def edit_glossary(parent: QWidget, view_state: StringsState) -> None:
    grid, rows = QGridLayout(), list[list[QLineEdit]]()
    grid.setSpacing(theme.TIGHT)

    def add_row(*words: str) -> None:
        rows.append([named(QLineEdit(text), name) for text, name in zip(words, _TERM_FIELDS, strict=True)])
        for number, box in enumerate(rows[-1]):
            box.setCursorPosition(0)
            grid.addWidget(box, len(rows), number)
        rows[-1][0].textEdited.connect(lambda: add_row("", "", "") if rows[-1][0].text() else None)

    for number, name in enumerate(_TERM_FIELDS):
        grid.addWidget(heading(name), 0, number)
    for term in (*(view_state.pack.glossary or ()), Term(source="", target="")):
        add_row(term.source, term.target, term.note or "")
    page = scrolling(boxed(column(grid, STRETCH)))
    page.setFixedSize(680, 380)
    dialog = Dialog(
        parent,
        f"The glossary of {quoted(view_state.pack.name)}",
        label(_HOW, "muted"),
        page,
        answers=("Cancel", "OK"),
    )
    rows[-1][0].setFocus()
    # Escape is easily pressed, and the change can be undone.
    if dialog.ask() != "Cancel":
        typed = ([box.text().strip() for box in boxes] for boxes in rows)
        terms = tuple(
            Term(source=source, target=target, note=note or None) for source, target, note in typed if source
        )
        view_state.document.edit(
            "Glossary", set_field, PACKS.place(view_state.pack_id, "glossary"), terms or None
        )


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
