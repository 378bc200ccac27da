"""Optional fields, which stay out of the way as small buttons until they are wanted."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from storyproof.editing import fields
from storyproof.model.content import Place
from storyproof_studio.forms.binding import Anchor, Field, Group, labelled
from storyproof_studio.forms.text_fields import TypedField
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, chip, column, icon_button, row
from storyproof_studio.widgets.icons import icon

T = TypeVar("T", bound=TypedField)


@dataclass(frozen=True)
class Extra:
    name: str
    field: str
    make: Callable[[Anchor, str], Field]
    tip: str
    # It has no button of its own, and shows whenever this other field does.
    follows: str | None = None
    has_chip: bool = True


class Extras(Group):
    # The writer pressed Enter in one of its fields.
    confirmed = Signal()

    def __init__(self, anchor: Anchor, *extras: Extra, has_chips: bool = True) -> None:
        """Without chips, a field is opened from a menu, and has no frame."""
        super().__init__(anchor, spacing=theme.TIGHT + 1)
        self._extras, self._has_chips = extras, has_chips
        self._rows: dict[str, tuple[Field, QWidget]] = {}
        # The optional fields that stay open while empty, and the place for which they were opened.
        self._open: set[str] = set()
        self._place: Place | None = None
        self._lines = column(spacing=theme.TIGHT + 1)
        self._chips = {
            extra.field: chip(extra.name, partial(self.ask_for, extra), extra.tip)
            for extra in extras
            if has_chips and extra.has_chip and not extra.follows
        }
        self.buttons = row(*self._chips.values(), STRETCH, spacing=0)
        self.box.addLayout(self._lines)
        self.box.addLayout(self.buttons)

    def refresh(self, origin: object = None) -> None:
        if self._place != self.anchor.place:
            self._place, self._open = self.anchor.place, set()
        for extra in self._extras:
            inner = self.anchor.at(extra.field)
            if inner.value or extra.follows in self._open:
                self._open.add(extra.field)
            is_open = extra.field in self._open
            if is_open or extra.field in self._rows:
                self._row(extra)[1].setVisible(is_open)
            if extra.field in self._chips:
                self._chips[extra.field].setVisible(not is_open)
        super().refresh(origin)

    def find_field(self, place: Place) -> Field | None:
        for extra in self._extras:
            if self.anchor.place.at(extra.field).contains(place):
                self._open.add(extra.field)
                self.refresh()
                return self._row(extra)[0]
        return None

    def _row(self, extra: Extra) -> tuple[Field, QWidget]:
        if extra.field not in self._rows:
            field = self.bind(extra.make(self.anchor.at(extra.field), extra.name))
            if isinstance(field, TypedField):
                field.box.confirmed.connect(self.confirmed)
                if not self._has_chips:
                    quiet(field)
            earlier = sum(other.field in self._rows for other in self._extras[: self._extras.index(extra)])
            self._lines.insertWidget(earlier, line := labelled(extra.name, field, tip=extra.tip))
            self._rows[extra.field] = field, line
        return self._rows[extra.field]

    def ask_for(self, extra: Extra) -> None:
        if field := self.find_field(self.anchor.place.at(extra.field)):
            field.take_focus()


def quiet(field: T) -> T:
    """Hides a field's frame until it is pointed at, so that among steps only the player's words have one."""
    field.box.setProperty("role", "title")
    return field


def offer_switches(menu: QMenu, anchor: Anchor, switches: dict[str, str]) -> None:
    """`switches` has the words for each field of the record that is either on or absent."""
    for field, words in switches.items():
        is_on = bool(anchor.at(field).value)
        edit = partial(
            anchor.document.edit, words, fields.set_field, anchor.place.at(field), None if is_on else True
        )
        action = menu.addAction(words)
        action.triggered.connect(lambda _checked=False, edit=edit: edit())
        action.setCheckable(True)
        action.setChecked(is_on)


def switch_summary(anchor: Anchor, switches: dict[str, str]) -> str:
    return " · ".join(words for field, words in switches.items() if anchor.at(field).value)


def item_menu(anchor: Anchor, noun: str, switches: dict[str, str] | None = None) -> QToolButton:
    """The menu of an item in a list: move it, remove it, and tick the fields named in `switches`."""
    document = anchor.document
    opener = icon_button("dots-vertical", f"More for this {noun}")
    opener.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    menu = QMenu(opener)
    opener.setMenu(menu)

    def offer(words: str, *edit: Any) -> QAction:
        action = menu.addAction(words)
        action.triggered.connect(lambda: document.edit(words, *edit))
        return action

    def fill() -> None:
        document.commit_requested.emit()
        menu.clear()
        place = anchor.place
        offer_switches(menu, anchor, switches or {})
        menu.addSeparator()
        last = len(anchor.content.at(place.parent)) - 1
        offer("Move up", fields.shift, place, -1).setEnabled(place.path[-1] != 0)
        offer("Move down", fields.shift, place, 1).setEnabled(place.path[-1] != last)
        offer(f"Remove {noun}", fields.remove, place).setIcon(icon("trash-can-outline"))

    menu.aboutToShow.connect(fill)
    return opener
