"""Nested lists of rows that follow a scene's steps as they are added, moved and removed."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QEvent, QObject, QRect, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QWidget

from storyproof.base.limits import MAX_STEP_DEPTH
from storyproof.model.content import Place
from storyproof_studio.forms.binding import Anchor, Field, Group
from storyproof_studio.forms.logic import LogicField
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import column, discard
from storyproof_studio.widgets.text_box import TextBox

# About a screenful. The rest of a long scene is built in small batches, between the writer's keystrokes.
_FIRST_ROWS, _LATER_ROWS = 16, 6
# Each level of steps is six widgets deep, and the form around them is fewer than two levels' worth.
_LAYOUT_PASSES = 6 * (MAX_STEP_DEPTH + 2)
_INDENT, _RULE_LEFT = 18, 9


class RowBuilder(QObject):
    """Makes the rows of all the lists in one scene."""

    def __init__(self, parent: Field, make_row: Callable[[Anchor, "RowBuilder"], Field]) -> None:
        super().__init__(parent)
        self.make_row, self._anchor = make_row, parent.anchor
        self.allowance: float = 0
        self.was_complete = True
        self._waiting: list[ItemRows] = []
        self._node: object = None
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._build_batch)
        self.built: Callable[[], None] = lambda: None

    def begin(self) -> None:
        """Called before the lists are refreshed."""
        self.was_complete, self._waiting = not self._waiting, []
        self.allowance, self._node = _FIRST_ROWS, self._anchor.value

    def wait(self, rows: "ItemRows") -> None:
        self._waiting.append(rows)
        self._timer.start()

    def finish(self) -> None:
        self._build(math.inf)

    def _build_batch(self) -> None:
        self._build(_LATER_ROWS)
        # A new size climbs one widget with each pass. Until it reached the form, the rows would be squashed.
        for _ in range(_LAYOUT_PASSES):
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)

    def _build(self, allowance: float) -> None:
        # A form that is out of sight is not refreshed, so its node may have changed or gone.
        if self._waiting and self._anchor.value is self._node:
            waiting, self._waiting, self.allowance = self._waiting, [], allowance
            for rows in waiting:
                rows.build_missing()
            self.built()


@dataclass(eq=False)
class _Slot:
    index: int
    item: Any
    row: Field | None = None


class ItemRows(Field):
    """A row for each step or part of a list. A row stays with its item, so the cursor does too."""

    def __init__(self, anchor: Anchor, builder: RowBuilder) -> None:
        super().__init__(anchor)
        self._builder = builder
        self._slots: list[_Slot] = []
        self._column = column(spacing=theme.TIGHT)
        self.setLayout(self._column)

    @property
    def rows(self) -> list[Field]:
        return [slot.row for slot in self._slots if slot.row]

    def refresh(self, origin: object = None) -> None:
        items, before = self.anchor.value or (), self._slots
        self._slots = list(_matched(before, items))
        # Typing in a condition or an effect changes no other row.
        is_local = isinstance(origin, LogicField) and self._builder.was_complete
        changed = [slot for slot, item in zip(self._slots, items, strict=True) if slot.item is not item]
        for index, slot in enumerate(self._slots):
            slot.index, slot.item = index, items[index]
        kept = set(self._slots)
        gone = [slot for slot in before if slot not in kept]
        focused = QApplication.focusWidget()
        lost = next((slot for slot in gone if slot.row and focused and slot.row.isAncestorOf(focused)), None)
        for slot in gone:
            self._retire(slot)
        for position, row in enumerate(self.rows):
            if self._column.indexOf(row) != position:
                self._column.removeWidget(row)
                self._column.insertWidget(position, row)
        for slot in changed if is_local else self._slots:
            if slot.row:
                slot.row.refresh(origin)
        self.build_missing()
        if lost:
            self._focus_near(lost.index)
        for slot in gone:
            if slot.row:
                discard(slot.row)
        self.setVisible(bool(items))

    def build_missing(self) -> None:
        for slot in self._slots:
            if slot.row is None:
                if self._builder.allowance <= 0:
                    self._builder.wait(self)
                    return
                self._builder.allowance -= 1
                slot.row = self._builder.make_row(self._anchor_of(slot), self._builder)
                slot.row.hide()
                self._column.insertWidget(slot.index, slot.row)
                slot.row.refresh()
                slot.row.show()

    def find_field(self, place: Place) -> Field | None:
        own = self.anchor.place
        if not own.contains(place) or place == own:
            return None
        self._builder.finish()
        index = place.path[len(own.path)]
        row = self._slots[index].row if isinstance(index, int) and index < len(self._slots) else None
        return row.find_field(place) if row else None

    def take_focus(self) -> None:
        if rows := self.rows:
            rows[0].take_focus()

    def _anchor_of(self, slot: _Slot) -> Anchor:
        return Anchor(self.anchor.document, lambda: self.anchor.place.at(slot.index))

    def _retire(self, slot: _Slot) -> None:
        if slot.row:
            self._column.removeWidget(slot.row)
            # Its place is now another step's, so losing the focus must not store anything there.
            for box in slot.row.findChildren(TextBox):
                box.blockSignals(True)

    def _focus_near(self, index: int) -> None:
        rows, holder = self.rows, self.parentWidget()
        if rows:
            rows[min(max(index - 1, 0), len(rows) - 1)].take_focus()
            return
        while holder is not None and not (isinstance(holder, Group) and holder.fields[0] is not self):
            holder = holder.parentWidget()
        if holder is not None:
            holder.take_focus()


def _matched(slots: list[_Slot], items: tuple[Any, ...]) -> Iterator[_Slot]:
    """An item keeps its own slot. One that was edited takes the first spare slot of its class."""
    wanted = {id(item) for item in items}
    own = {id(slot.item): slot for slot in slots if id(slot.item) in wanted}
    spare: dict[type, list[_Slot]] = {}
    for slot in reversed(slots):
        if own.get(id(slot.item)) is not slot:
            spare.setdefault(type(slot.item), []).append(slot)
    for item in items:
        if id(item) in own:
            yield own.pop(id(item))
        else:
            yield alike.pop() if (alike := spare.get(type(item))) else _Slot(0, item)


class Indented(QWidget):
    """Sets inner steps in from a coloured rule, which shows how far they reach."""

    def __init__(self, color: QColor, *widgets: QWidget) -> None:
        super().__init__()
        self._color = color
        layout = column(*widgets, spacing=0)
        layout.setContentsMargins(_INDENT, 0, 0, 0)
        self.setLayout(layout)

    def paintEvent(self, event: QPaintEvent) -> None:
        painter = QPainter(self)
        painter.setOpacity(0.45)
        painter.fillRect(QRect(_RULE_LEFT, 0, 2, self.height()), self._color)
