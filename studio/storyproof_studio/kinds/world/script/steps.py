"""The list of steps, and the edits that arrange it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QDropEvent, QKeyEvent, QPainter
from PySide6.QtWidgets import QAbstractItemView, QStyleOptionViewItem, QTreeWidget, QTreeWidgetItem

from storyproof.editing.fields import set_field
from storyproof.kinds.world.edits.scripts import (
    after_removing,
    insert_steps,
    move_step,
    step_place,
    wrap_step,
)
from storyproof.kinds.world.playtest.scripts.status import ScriptStatus
from storyproof.kinds.world.playtest.scripts.verbs import VERBS
from storyproof.kinds.world.playtest.scripts.wording import problems_in, step_text
from storyproof.model.content import Place
from storyproof.model.patch import Patch
from storyproof.runtime.tester_script import BLOCKS, Script, ScriptStep, Trail, numbered, steps_in
from storyproof_studio.kinds.world.document import WorldDocument
from storyproof_studio.kinds.world.script.form import new_step
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import tooltip
from storyproof_studio.widgets.icons import icon, severity_icon

_MARKS = {
    "running": ("play", theme.GOOD),
    "failed": ("close-circle", theme.ERROR),
    "stopped": ("stop", theme.WARNING),
}
_DROP = QAbstractItemView.DropIndicatorPosition


class StepList(QTreeWidget):
    picked = Signal()

    def __init__(self, document: WorldDocument) -> None:
        super().__init__()
        self._document = document
        self.script: Place | None = None
        self.items_by_trail: dict[Trail, QTreeWidgetItem] = {}
        self.problems: dict[Trail, str] = {}
        # The step that the run is at.
        self.marked: Trail | None = None
        self._wash = QColor()
        self.setAccessibleName("Steps")
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setRootIsDecorated(False)
        self.setItemsExpandable(False)
        self.setIndentation(22)
        self.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.itemSelectionChanged.connect(self.picked)
        self._keys: dict[int, Callable[[], None]] = {
            Qt.Key.Key_Up: partial(self.shift, -1),
            Qt.Key.Key_Down: partial(self.shift, 1),
            Qt.Key.Key_Right: self.nest,
            Qt.Key.Key_Left: self.unnest,
        }

    @property
    def trail(self) -> Trail:
        """Empty if no step is picked."""
        return self._trail_of(next(iter(self.selectedItems()), None))

    def _trail_of(self, item: QTreeWidgetItem | None) -> Trail:
        return tuple(item.data(0, Qt.ItemDataRole.UserRole) or ()) if item else ()

    def step_at(self, trail: Trail) -> ScriptStep | None:
        is_step = self.script and trail and min(trail) >= 0
        return self._document.content.at(step_place(self.script, trail)) if self.script and is_step else None

    def pick(self, trail: Trail) -> None:
        if item := self.items_by_trail.get(trail):
            self.setCurrentItem(item)
        else:
            self.clearSelection()

    def show_script(self, place: Place | None) -> None:
        content, scrolled = self._document.content, self.verticalScrollBar().value()
        trail, self.script = self.trail if place == self.script else (), place
        script: Script = content.at(place) if place else Script()
        self.blockSignals(True)
        self.clear()
        self.items_by_trail, self.problems, self.marked = {}, problems_in(content, script), None
        for step_path, step in steps_in(script):
            item = QTreeWidgetItem(
                self.items_by_trail.get(step_path[:-1], self),
                [f"{numbered(step_path)}   {step_text(content, step)}"],
            )
            item.setToolTip(0, tooltip(self.problems.get(step_path, "")))
            item.setData(0, Qt.ItemDataRole.UserRole, list(step_path))
            item.setFlags(
                item.flags() if step.do in BLOCKS else item.flags() & ~Qt.ItemFlag.ItemIsDropEnabled
            )
            self.items_by_trail[step_path] = item
            self._unmark(step_path)
        self.expandAll()
        self.pick(trail)
        self.blockSignals(False)
        self.verticalScrollBar().setValue(scrolled)

    def _unmark(self, trail: Trail) -> None:
        if (item := self.items_by_trail.get(trail)) and (step := self.step_at(trail)):
            item.setIcon(0, severity_icon("warning") if trail in self.problems else icon(VERBS[step.do].icon))
            item.setFont(0, theme.ui_font())

    def mark(self, standing: ScriptStatus | None) -> None:
        was = self.marked
        self._unmark(was or ())
        self.marked = standing.trail if standing and standing.trail in self.items_by_trail else None
        if standing and self.marked:
            item, (name, color) = self.items_by_trail[self.marked], _MARKS[standing.status]
            item.setIcon(0, icon(name, color))
            self._wash = QColor(color.red(), color.green(), color.blue(), 48)
            item.setFont(0, theme.ui_font(bold=True))
            if self.marked != was:
                self.scrollToItem(item)

    def drawRow(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        """The style sheet would hide an item's own background."""
        super().drawRow(painter, option, index)
        if self.marked and self.itemFromIndex(index) is self.items_by_trail[self.marked]:
            painter.fillRect(self.visualRect(index), self._wash)

    def _edit(self, title: str, then: Trail, edit: Callable[..., Patch], *arguments: object) -> None:
        if self.script and self._document.edit(title, edit, self.script, *arguments):
            self.pick(then)

    def add(self, verb: str) -> None:
        """Adds a step inside the selected step if that is an empty Repeat or If, or else after it."""
        trail, picked = self.trail, self.step_at(self.trail)
        if picked and picked.do in ("repeat", "if") and not picked.steps:
            trail = (*trail, 0)
        else:
            trail = (
                (*trail[:-1], trail[-1] + 1)
                if trail
                else (sum(len(trail) == 1 for trail in self.items_by_trail),)
            )
        self._edit("Add a step", trail, insert_steps, trail, [new_step(self._document.content, verb, picked)])

    def duplicate(self) -> None:
        if step := self.step_at(trail := self.trail):
            self._edit("Duplicate a step", (*trail[:-1], trail[-1] + 1), insert_steps, trail, [step])

    def delete(self) -> None:
        if self.script and (trail := self.trail):
            self._document.edit("Delete a step", set_field, step_place(self.script, trail), None)
            near = (trail, (*trail[:-1], trail[-1] - 1), trail[:-1])
            self.pick(next((step_path for step_path in near if step_path in self.items_by_trail), ()))

    def _move(self, before: Trail) -> None:
        self._edit("Move a step", after_removing(self.trail, before), move_step, self.trail, before)

    def shift(self, by: int) -> None:
        if (trail := self.trail) and self.step_at((*trail[:-1], trail[-1] + by)):
            self._move((*trail[:-1], trail[-1] + (2 if by > 0 else -1)))

    def nest(self) -> None:
        """Moves a step into the step above if that can hold steps, or else into a new Repeat."""
        if not (trail := self.trail):
            return
        above = (*trail[:-1], trail[-1] - 1)
        if (block := self.step_at(above)) and block.do in BLOCKS:
            self._move((*above, len(block.steps or ())))
        else:
            self._edit("Repeat a step", trail, wrap_step, trail)

    def unnest(self) -> None:
        if len(trail := self.trail) > 1:
            self._move((*trail[:-2], trail[-2] + 1))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Delete:
            self.delete()
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier and event.key() in self._keys:
            self._keys[event.key()]()
        else:
            super().keyPressEvent(event)

    def dropEvent(self, event: QDropEvent) -> None:
        """The document moves the step, and the list follows."""
        onto, side = self._trail_of(self.itemAt(event.position().toPoint())), self.dropIndicatorPosition()
        event.setDropAction(Qt.DropAction.IgnoreAction)
        self.setState(QAbstractItemView.State.NoState)
        if not onto:
            before: Trail = (sum(len(trail) == 1 for trail in self.items_by_trail),)
        elif side == _DROP.OnItem:
            before = (*onto, self.items_by_trail[onto].childCount())
        else:
            before = (*onto[:-1], onto[-1] + (side == _DROP.BelowItem))
        if self.trail:
            self._move(before)
