"""A list of records beside the form of the one that is picked."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from storyproof.editing.fields import remove
from storyproof.model.content import Content, Place
from storyproof.model.patch import Patch
from storyproof_studio.document.document import Change, Document
from storyproof_studio.forms.binding import Anchor, Field
from storyproof_studio.forms.form import Form
from storyproof_studio.records.record_list import RecordItem, RecordList
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import (
    STRETCH,
    EmptyState,
    boxed,
    button,
    chip,
    column,
    heading,
    icon_button,
    label,
    row,
)
from storyproof_studio.widgets.text_box import TextBox

if TYPE_CHECKING:
    from storyproof_studio.records.grid import RecordGrid

# The width of the names down the left of a form.
NAMES = 112


@dataclass(frozen=True)
class Collection:
    title: str
    noun: str
    icon: str
    # What an empty page says.
    invitation: str
    list_all: Callable[[Content], list[RecordItem]]
    add: Callable[[Content], Patch]
    build_form: Callable[[Anchor], Field]
    delete: Callable[[Content, Place], Patch] = remove
    duplicate: Callable[[Content, Place], Patch] | None = None
    # What an empty page shows under its invitation, as it would be typed.
    example: str = ""


def _example(text: str) -> QWidget:
    lead_in = row(STRETCH, heading("For example"), STRETCH)
    words = label(text, font=theme.code_font(), wrap=False)
    return boxed(column(lead_in, words, margin=theme.GAP, spacing=theme.TIGHT))


class RecordPage(QStackedWidget):
    def __init__(self, document: Document, collection: Collection, grid: "RecordGrid | None" = None) -> None:
        super().__init__()
        self._document = document
        self.collection = collection
        self._listed: list[RecordItem] = []
        self.list = grid or RecordList()
        self.list.setAccessibleName(collection.title)
        self._is_filling = False
        self.list.picked.connect(lambda: None if self._is_filling else self._show_form())
        self.form = Form(document, Place(""), collection.build_form)
        add = f"Add {collection.noun}"
        delete = icon_button("trash-can-outline", f"Delete this {collection.noun}", self._delete)
        extras = (
            [icon_button("content-copy", f"Duplicate this {collection.noun}", self._duplicate)]
            if collection.duplicate
            else []
        )
        self._split = QSplitter(childrenCollapsible=False)
        self._split.addWidget(
            boxed(
                column(
                    row(chip(add, self._add), STRETCH, *extras, delete, margin=theme.GAP),
                    self.list,
                    spacing=0,
                )
            )
        )
        self._split.addWidget(self.form)
        self._split.setSizes([round(1000 * share) for share in (self.list.share, 4 - self.list.share)])
        example = [_example(collection.example)] if collection.example else []
        self._empty = EmptyState(
            collection.icon, collection.invitation, *example, button(add, self._add, "plus", primary=True)
        )
        self.addWidget(self._empty)
        self.addWidget(self._split)
        document.changed.connect(self._document_changed)

    def reveal(self, place: Place) -> bool:
        """Whether the place is on this page."""
        self._fill()
        for number, listed in enumerate(self._listed):
            if listed.place.contains(place):
                self.list.pick(number)
                return True
        return False

    def showEvent(self, event: QShowEvent) -> None:
        self._fill()

    def _document_changed(self, change: Change) -> None:
        if self.isVisible():
            self._fill(change.origin)

    def _fill(self, origin: object = None) -> None:
        listed = self.collection.list_all(self._document.content)
        if listed != self._listed:
            places, old = [item.place for item in listed], {item.place for item in self._listed}
            new = [place for place in places if place not in old]
            # What has just been added or renamed is what the writer is working on.
            wanted = new[0] if len(new) == 1 else self.form.place
            number = (
                places.index(wanted) if wanted in places else min(max(self.list.number, 0), len(listed) - 1)
            )
            self._listed, self._is_filling = listed, True
            self.list.show_records(listed)
            self.list.pick(number if old or wanted in places else self.list.top)
            self._is_filling = False
        self._show_form(origin)

    def _show_form(self, origin: object = None) -> None:
        self.setCurrentWidget(self._split if self._listed else self._empty)
        if self._listed:
            self.form.show_place(self._listed[self.list.number].place, origin)

    def _add(self) -> None:
        self._document.commit_requested.emit()
        self._document.edit(f"Add {self.collection.noun}", self.collection.add)
        self.form.root.take_focus()
        if isinstance(focused := self.form.focusWidget(), TextBox):
            focused.selectAll()

    def _duplicate(self) -> None:
        assert self.collection.duplicate
        self._document.commit_requested.emit()
        self._document.edit(f"Duplicate {self.collection.noun}", self.collection.duplicate, self.form.place)

    def _delete(self) -> None:
        self._document.commit_requested.emit()
        self._document.edit(f"Delete {self.collection.noun}", self.collection.delete, self.form.place)
