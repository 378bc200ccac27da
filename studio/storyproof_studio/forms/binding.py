"""How a field knows its place, and how fields are grouped."""

from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from storyproof.editing.fields import value_as_written
from storyproof.model.content import Content, Place
from storyproof.model.patch import Patch
from storyproof_studio.document.document import Document
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import boxed, column, discard, label, row, tooltip

D = TypeVar("D", bound=Document)
F = TypeVar("F", bound="Field")

# An edit takes the content, a field's place and the field's new value.
Edit = Callable[[Content, Place, Any], Patch]


class Anchor:
    """A place in the document, relative to its form: pointing the form elsewhere moves every field."""

    def __init__(self, document: Document, locate: Callable[[], Place]) -> None:
        self.document = document
        self._locate = locate

    def document_as(self, cls: type[D]) -> D:
        """The document with its kind's type, for a field that only one kind has."""
        assert isinstance(self.document, cls)
        return self.document

    @property
    def place(self) -> Place:
        return self._locate()

    @property
    def content(self) -> Content:
        return self.document.content

    @property
    def value(self) -> Any:
        return self.content.at(self.place)

    @property
    def written(self) -> Any:
        """The value, or what the file has in its place if that cannot be read."""
        return value_as_written(self.content, self.place)

    def at(self, *path: str | int) -> "Anchor":
        return Anchor(self.document, lambda: self.place.at(*path))

    def elsewhere(self, place: Place) -> "Anchor":
        return Anchor(self.document, lambda: place)


class Field(QFrame):
    def __init__(self, anchor: Anchor) -> None:
        super().__init__()
        self.anchor = anchor

    def refresh(self, origin: object = None) -> None:
        """Shows what the document has. `origin` is the field that changed it, if one did."""

    def find_field(self, place: Place) -> "Field | None":
        """The field that is nearest to a place."""
        return self if self.anchor.place.contains(place) else None

    def take_focus(self) -> None:
        self.setFocus()


class Group(Field):
    def __init__(self, anchor: Anchor, card: bool = False, spacing: int = theme.GAP) -> None:
        super().__init__(anchor)
        self.fields: list[Field] = []
        self.box = column(margin=theme.GAP if card else 0, spacing=theme.TIGHT + 1 if card else spacing)
        self.setProperty("role", "card" if card else "")
        self.setLayout(self.box)

    def bind(self, field: F) -> F:
        """Adds a field that the caller lays out itself."""
        self.fields.append(field)
        return field

    def add(self, field: F) -> F:
        self.box.addWidget(self.bind(field))
        return field

    def add_labelled(self, name: str, field: Field, width: int = 64, tip: str = "") -> QWidget:
        """Returns the row that holds the label and the field."""
        self.box.addWidget(line := labelled(name, self.bind(field), width, tip))
        return line

    def refresh(self, origin: object = None) -> None:
        for field in self.fields:
            field.refresh(origin)

    def find_field(self, place: Place) -> Field | None:
        found = [
            each for field in self.fields if field.isVisibleTo(self) and (each := field.find_field(place))
        ]
        nearest = max(found, key=lambda field: len(field.anchor.place.path), default=None)
        return nearest or super().find_field(place)

    def take_focus(self) -> None:
        if self.fields:
            self.fields[0].take_focus()


class Rows(Group):
    """One field for each item of a list. They are bound by index, so only the count ever changes."""

    def __init__(self, anchor: Anchor, make_row: Callable[[Anchor], Field]) -> None:
        super().__init__(anchor)
        self._make_row = make_row

    def refresh(self, origin: object = None) -> None:
        count = len(self.anchor.value or ())
        while len(self.fields) > count:
            discard(self.fields.pop())
        while len(self.fields) < count:
            self.add(self._make_row(self.anchor.at(len(self.fields)))).show()
        self.setVisible(count > 0)
        super().refresh(origin)

    def focus_last(self) -> None:
        if self.fields:
            self.fields[-1].take_focus()


def labelled(name: str, field: QWidget, width: int = 64, tip: str = "") -> QWidget:
    words = label(name, "muted", wrap=False)
    words.setMinimumWidth(round(width * words.fontMetrics().height() / 18))
    words.setContentsMargins(0, 5, 0, 0)
    words.setAlignment(Qt.AlignmentFlag.AlignTop)
    words.setToolTip(tooltip(tip))
    line = row(words, field, spacing=theme.TIGHT)
    line.setStretch(1, 1)
    return boxed(line)
