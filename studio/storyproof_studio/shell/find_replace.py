"""Find and replace over the project, with a preview from which lines can be left out."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, QTimer
from PySide6.QtWidgets import QCheckBox, QLineEdit, QTreeView, QWidget

from storyproof.base.wording import counted, humanized
from storyproof.editing.find_replace import Hit, find_everywhere, replace_hits
from storyproof.model.content import STRINGS, Place
from storyproof.model.text_keys import text_keys
from storyproof.text.words import Search
from storyproof_studio.document.document import Document
from storyproof_studio.widgets.controls import STRETCH, label, named, row, tooltip
from storyproof_studio.widgets.dialogs import Dialog
from storyproof_studio.widgets.jobs import attempt
from storyproof_studio.widgets.prose import changes_html, rich_label

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_COLUMNS = ("Where", "Now", "Afterwards")
_LEAD = 22


class _Hits(QAbstractTableModel):
    """A row's text is made only when it is shown, because a common word has tens of thousands of hits."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.search, self.new = Search(""), ""
        self.hits: list[Hit] = []
        self.left_out: set[Place] = set()

    def show(self, search: Search, new: str) -> None:
        self.beginResetModel()
        if search != self.search:
            self.hits, self.left_out = find_everywhere(self._document.content, search), set()
        self.search, self.new = search, new
        self.endResetModel()

    def field_of(self, hit: Hit) -> Place:
        """The place of the field in which the writer sees the hit."""
        table, key = hit.place.table, hit.place.key
        for user in self._document.texts.users(key) if table == STRINGS.name else ():
            used = text_keys(self._document.content.at(user))
            return user.at(*next(path for path, text_key in used if text_key == key))
        return self._document.kind.field_showing(hit.place)

    def rowCount(self, parent: _Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.hits)

    def columnCount(self, parent: _Index = QModelIndex()) -> int:  # noqa: B008
        return len(_COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        return _COLUMNS[section] if role == _Role.DisplayRole else None

    def flags(self, index: _Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsUserCheckable

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> Any:
        hit = self.hits[index.row()]
        if role == _Role.CheckStateRole and index.column() == 0:
            return Qt.CheckState.Unchecked if hit.place in self.left_out else Qt.CheckState.Checked
        if role == _Role.ToolTipRole and index.column() == 0:
            return tooltip(self._where(hit))
        if role != _Role.DisplayRole:
            return None
        if index.column() == 0:
            return self._where(hit)
        is_changed = index.column() == 2 and hit.place not in self.left_out
        text = self.search.replaced(hit.text, self.new) if is_changed else hit.text
        start = hit.text.rfind(" ", 0, max(self.search.spans(hit.text)[0][0] - _LEAD // 2, 0)) + 1
        start = max(start, self.search.spans(hit.text)[0][0] - _LEAD)
        return "…" * bool(start) + " ".join(text[start : start + 200].split())

    def setData(self, index: _Index, value: Any, role: int = _Role.EditRole) -> bool:
        self.left_out ^= {self.hits[index.row()].place}
        self.dataChanged.emit(self.index(index.row(), 0), self.index(index.row(), 2))
        return True

    def _where(self, hit: Hit) -> str:
        place = self.field_of(hit) if hit.place.table == STRINGS.name else hit.place
        where = self._document.kind.location_text(self._document.content, place)
        is_aside = hit.place.table != STRINGS.name and hit.place.path
        return f"{where} › {humanized(str(hit.place.path[-1])).lower()}" if is_aside else where


def replace_in_project(parent: QWidget, document: Document) -> None:
    old = named(QLineEdit(placeholderText="Find"), "Find")
    new = named(QLineEdit(placeholderText="Replace with"), "Replace with")
    match_case, whole_words = QCheckBox("Match case"), QCheckBox("Whole words")
    model, results = (
        _Hits(document),
        named(QTreeView(rootIsDecorated=False, uniformRowHeights=True), "Matches"),
    )
    results.setModel(model)
    results.setFixedSize(860, 300)
    results.setAllColumnsShowFocus(True)
    results.setColumnWidth(0, 220)
    results.setColumnWidth(1, 310)
    summary, preview = label(role="muted"), named(rich_label(), "Preview")
    preview.setFixedSize(860, 4 * preview.fontMetrics().height())
    preview.setAlignment(Qt.AlignmentFlag.AlignTop)
    body = row(old, new), row(match_case, whole_words, STRETCH), results, preview, summary
    dialog = Dialog(parent, "Find and replace", *body, answers=("Close", "Go there", "Replace"))

    def wanted() -> Search:
        return Search(old.text(), match_case.isChecked(), whole_words.isChecked())

    def sum_up() -> None:
        count = len(model.hits) - len(model.left_out)
        found = (
            f"{count:,} of {counted(len(model.hits), 'text')} will change. Untick one to leave it as it is."
        )
        scope = "It looks in texts, titles and notes. Placeholders and translations are left alone."
        summary.setText(found if model.hits else "Nothing has those words." if old.text() else scope)
        dialog.buttons["Replace"].setEnabled(bool(count))
        dialog.buttons["Go there"].setEnabled(bool(model.hits))
        preview.setText(_preview(model, results.currentIndex().row()))

    def show() -> None:
        at = results.currentIndex().row() if wanted() == model.search else 0
        model.show(wanted(), new.text())
        results.setCurrentIndex(model.index(at, 0))
        sum_up()

    def typed() -> None:
        # Enter must not replace by a preview that is out of date.
        dialog.buttons["Replace"].setEnabled(False)
        pause.start() if len(document.content[STRINGS]) > 5000 else show()

    pause = QTimer(dialog, singleShot=True, interval=200)
    pause.timeout.connect(show)
    for signal in (old.textChanged, new.textChanged, match_case.toggled, whole_words.toggled):
        signal.connect(lambda _: typed())
    model.dataChanged.connect(lambda *_: sum_up())
    results.selectionModel().currentChanged.connect(lambda *_: sum_up())
    results.doubleClicked.connect(lambda _: dialog.buttons["Go there"].click())
    sum_up()
    old.setFocus()
    answer = dialog.ask()
    if answer == "Go there":
        document.selection.reveal(model.field_of(model.hits[results.currentIndex().row()]))
    elif answer == "Replace":
        _replace(parent, document, model)


def _preview(model: _Hits, number: int) -> str:
    if not 0 <= number < len(model.hits):
        return ""
    text = model.hits[number].text
    start = text.rfind(" ", 0, max(model.search.spans(text)[0][0] - 100, 0)) + 1
    part = " ".join(text[start : start + 380].split())
    return changes_html(part, model.search.replaced(part, model.new))


def _replace(parent: QWidget, document: Document, model: _Hits) -> None:
    hits, content = [hit for hit in model.hits if hit.place not in model.left_out], document.content
    patch = attempt(
        parent,
        "Replacing",
        ("That cannot be replaced"),
        lambda _: replace_hits(content, hits, model.search, model.new),
    )
    if patch is not None and document.edit("Replace", lambda _: patch):
        document.notified.emit(f"Replaced in {counted(len(hits), 'text')}. Undo takes it all back.")
