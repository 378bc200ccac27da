"""A Data view made from a kind's schemas: a page for each of its tables, then its rules and its details."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QSize
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStackedWidget, QWidget

from storyproof.editing.record_operations import RecordOperations
from storyproof.model.content import Content, Place
from storyproof.model.envelope import ENVELOPE
from storyproof_studio.document.document import Change, Document
from storyproof_studio.forms.binding import Anchor, Field
from storyproof_studio.forms.form import Form
from storyproof_studio.records.details import details_form
from storyproof_studio.records.engine_lines import is_reworded_at
from storyproof_studio.records.page import Collection, RecordPage
from storyproof_studio.records.record_list import RecordItem
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import boxed, row
from storyproof_studio.widgets.icons import icon, known_icon


class Section(NamedTuple):
    title: str
    icon: str
    make: Callable[[Document], RecordPage | Form]


def collection_of(
    operations: RecordOperations, table: str, usual: str, form: Callable[[str, Anchor], Field]
) -> Collection:
    """`usual` is the icon of a record that has none of its own."""
    each = operations.tables[table]

    def list_all(content: Content) -> list[RecordItem]:
        return [
            RecordItem(
                Place(table, key),
                operations.name_of(content, table, key),
                known_icon(getattr(record, "icon", usual)),
            )
            for key, record in sorted(content[each.table].items())
        ]

    add, edits = (
        partial(operations.add_record, table=table),
        (operations.delete_record, operations.duplicate_record),
    )
    return Collection(each.title, each.noun, usual, each.purpose, list_all, add, partial(form, table), *edits)


def form_section(title: str, icon_name: str, place: Place, build: Callable[[Anchor], Field]) -> Section:
    return Section(title, icon_name, lambda document: Form(document, place, build, theme.WIDE))


def details_section(settings: Place) -> Section:
    return form_section("Details", "card-text-outline", ENVELOPE.place(), partial(details_form, settings))


class SectionedData(QWidget):
    """Each section is filed under the table that it edits. A page is made when it is first shown."""

    def __init__(self, document: Document, sections: Mapping[str, Section]) -> None:
        super().__init__()
        self._document, self._sections, self._names = document, sections, list(sections)
        self.pages: dict[str, RecordPage | Form] = {}
        self.sections, self._stack = QListWidget(), QStackedWidget()
        self.sections.setAccessibleName("Sections")
        self.sections.setIconSize(QSize(17, 17))
        for section in sections.values():
            QListWidgetItem(icon(section.icon), section.title, self.sections)
        self.sections.setFixedWidth(self.sections.sizeHintForColumn(0) + theme.WIDE)
        self.sections.setCurrentRow(0)
        self.sections.currentRowChanged.connect(lambda: self._show())
        edge = boxed(row(), "rule")
        edge.setFixedWidth(1)
        self.setLayout(row(self.sections, edge, self._stack, spacing=0))
        document.changed.connect(self._document_changed)

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def is_of_use(self, name: str) -> bool:
        """A section that is of no use is left out of the list."""
        return True

    def _show(self, origin: object = None) -> RecordPage | Form:
        for index, page_name in enumerate(self._names):
            self.sections.setRowHidden(
                index, not self.is_of_use(page_name) and index != self.sections.currentRow()
            )
        name = self._names[self.sections.currentRow()]
        if name not in self.pages:
            self.pages[name] = self._sections[name].make(self._document)
            self._stack.addWidget(self.pages[name])
        self._stack.setCurrentWidget(page := self.pages[name])
        if isinstance(page, Form):
            page.show_place(page.place, origin)
        return page

    def _document_changed(self, change: Change) -> None:
        if self.isVisible():
            self._show(change.origin)

    def reveal(self, place: Place) -> None:
        is_blurb = not place.key and place.path == ("description_key",)
        if (name := ENVELOPE.name if is_blurb or is_reworded_at(place) else place.table) in self._names:
            self.sections.setCurrentRow(self._names.index(name))
            page = self._show()
            if isinstance(page, Form) or page.reveal(place):
                (page if isinstance(page, Form) else page.form).focus_on(place)
