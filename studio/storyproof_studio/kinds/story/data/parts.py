"""The parts that several of the Data view's forms have."""

from collections.abc import Callable

from PySide6.QtWidgets import QToolButton

from storyproof.model.content import Content, Place
from storyproof.model.patch import Patch
from storyproof_studio.forms.binding import Anchor, Edit, Field, Group, Rows
from storyproof_studio.forms.text_fields import NameField
from storyproof_studio.records.record_list import RecordItem
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, chip, column, icon_button, label, row


def key_field(anchor: Anchor, name: str, rename: Callable[[Content, str, str], Patch]) -> NameField:
    """The field for the key of the anchor's record. `rename` takes the old key and the new."""
    field = NameField(
        anchor, name, lambda content, place, new: rename(content, place.key, new), lambda _, place: place.key
    )
    field.box.setFont(theme.code_font())
    return field


def word_field(anchor: Anchor, name: str, rename: Edit) -> NameField:
    field = NameField(anchor, name, rename)
    field.box.setFont(theme.code_font())
    return field


def remover(anchor: Anchor, noun: str, remove: Callable[[Content, str, int], Patch]) -> QToolButton:
    """The button that removes the anchor's item. `remove` takes its record's key and its index."""

    def clicked() -> None:
        anchor.document.commit_requested.emit()
        anchor.document.edit(f"Remove {noun}", remove, anchor.place.key, anchor.place.path[-1])

    return icon_button("close", f"Remove this {noun}", clicked)


def list_by_key(table: str, icon: str) -> Callable[[Content], list[RecordItem]]:
    return lambda content: [
        RecordItem(Place(table, key), key, icon) for key in sorted(content.tables.get(table, {}))
    ]


class GrowingList(Group):
    """A row for each item of a list, over a button that adds one. `add` takes the record's key."""

    def __init__(
        self,
        anchor: Anchor,
        noun: str,
        make_row: Callable[[Anchor], Field],
        add: Callable[[Content, str], Patch],
    ) -> None:
        super().__init__(anchor)
        self._noun, self._add = noun, add
        self._rows, self._button = self.add(Rows(anchor, make_row)), chip(f"Add {noun}", self._add_item)
        self.box.addLayout(row(self._button, STRETCH))

    def find_field(self, place: Place) -> Field | None:
        return self if place == self.anchor.place and not self.anchor.value else super().find_field(place)

    def take_focus(self) -> None:
        if self._rows.fields:
            self._rows.take_focus()
        else:
            self._button.setFocus()

    def _add_item(self) -> None:
        self.anchor.document.commit_requested.emit()
        self.anchor.document.edit(f"Add {self._noun}", self._add, self.anchor.place.key)
        self._rows.focus_last()


class Caption(Field):
    """Words that are worked out from the document, and cannot be edited."""

    def __init__(self, anchor: Anchor, words: Callable[[], str], is_code: bool = False) -> None:
        super().__init__(anchor)
        self._words, self._label = words, label(role="muted", font=theme.code_font() if is_code else None)
        self._label.setContentsMargins(0, 5, 0, 0)
        self.setLayout(column(self._label))

    def find_field(self, place: Place) -> None:
        return None

    def refresh(self, origin: object = None) -> None:
        self._label.setText(self._words())
