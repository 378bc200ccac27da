"""What the rows of all steps and parts share: a heading line, optional fields, a menu and findings."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QApplication, QLabel, QMenu, QWidget

from storyproof.kinds.story.edits.step_places import beside, end_of, is_step
from storyproof.model.content import Place
from storyproof.model.findings import Finding
from storyproof_studio.forms.binding import Anchor, Field, Group
from storyproof_studio.forms.text_fields import TypedField
from storyproof_studio.kinds.story.document import StoryDocument
from storyproof_studio.kinds.story.inspector import step_actions, step_menus
from storyproof_studio.kinds.story.inspector.extras import Extra, Extras, offer_switches, switch_summary
from storyproof_studio.kinds.story.inspector.step_lists import Indented, ItemRows, RowBuilder
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, boxed, chip, column, icon_button, label, row
from storyproof_studio.widgets.text_box import TextBox

# The width of the icon that starts each row, with the gap after it.
GUTTER = 22
_MOST_NOTES = 2


class StepRow(Group):
    """The row of a step, of a part, or of an "otherwise"."""

    extras: ClassVar[tuple[Extra, ...]] = ()
    switches: ClassVar[dict[str, str]] = {}

    def __init__(self, anchor: Anchor, builder: RowBuilder) -> None:
        super().__init__(anchor, spacing=2)
        self.document, self.builder = anchor.document_as(StoryDocument), builder
        self.opener = icon_button("dots-vertical", "More for this step", self.open_menu)
        self.opener.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.main: Field | None = None
        # What stands under the heading line. Most of it is made only when it is first needed.
        self.details = column(spacing=2)
        self.details.setContentsMargins(GUTTER, 0, self.opener.sizeHint().width(), 0)
        self._extras: Extras | None = None
        self._summary: QLabel | None = None
        self._notes: QLabel | None = None

    def add_heading(self, mark: QWidget, words: QWidget | None, main: Field | None = None) -> None:
        line = row(spacing=0)
        mark.setFixedSize(GUTTER, self.opener.sizeHint().height() + 2)
        for widget in (mark, words, main, self.opener):
            if widget is not None:
                line.addWidget(widget, int(widget is (main or words)), Qt.AlignmentFlag.AlignTop)
        self.main = main and self.bind(main)
        self.box.addLayout(line)
        self.box.addLayout(self.details)

    def add_steps(self, steps: Anchor, color: QColor) -> Field:
        return self.add(StepList(steps, self.builder, color))

    def refresh(self, origin: object = None) -> None:
        record = self.anchor.value
        if self._extras is None and any(getattr(record, extra.field) for extra in self.extras):
            self._optional_fields()
        words = switch_summary(self.anchor, self.switches)
        if words and self._summary is None:
            self._summary = label(role="muted", font=theme.ui_font(0.92))
            self.details.addWidget(self._summary)
        if self._summary:
            self._summary.setText(words)
            self._summary.setVisible(bool(words))
        super().refresh(origin)

    def find_field(self, place: Place) -> Field | None:
        if any(self.anchor.place.at(extra.field).contains(place) for extra in self.extras):
            return self._optional_fields().find_field(place)
        return super().find_field(place)

    def take_focus(self) -> None:
        if self.main:
            self.main.take_focus()
        else:
            self.opener.setFocus()

    def _optional_fields(self) -> Extras:
        if self._extras is None:
            self._extras = self.bind(Extras(self.anchor, *self.extras, has_chips=False))
            self._extras.confirmed.connect(self.take_focus)
            self.details.insertWidget(0, self._extras)
            self._extras.refresh()
        return self._extras

    def open_field(self, field: str) -> None:
        if found := self.find_field(self.anchor.place.at(field)):
            found.take_focus()

    def open_menu(self) -> None:
        self.document.commit_requested.emit()
        step_menus.pop_up(self.opener, self.fill_menu)

    def fill_menu(self, menu: QMenu) -> None:
        for extra in self.extras:
            if not extra.follows:
                step_menus.offer(menu, f"{extra.name}…", partial(self.open_field, extra.field))
        offer_switches(menu, self.anchor, self.switches)
        menu.addSeparator()
        edits = step_menus.offer_step_edits if is_step(self.item) else step_menus.offer_part_edits
        edits(menu, self.document, self.item)

    @property
    def item(self) -> Place:
        """What is moved or removed from this row."""
        return self.anchor.place

    @property
    def next_gap(self) -> Place:
        """Where a step that is added from this row goes."""
        place = self.anchor.place
        return beside(place, 1) if is_step(place) else place.at("steps", 0)

    def go_on(self) -> None:
        """What Enter does: it starts a line after a step, or goes into a part."""
        if is_step(self.anchor.place):
            step_actions.add_step(self.document, self.next_gap, "line")
        else:
            step_actions.enter(self.document, self.next_gap.parent)

    def show_findings(self, findings: Sequence[Finding]) -> None:
        """A field that already says what is wrong with it needs no second message."""
        told = [field.anchor.place for field in self.findChildren(TypedField) if field.problem.text()]
        news = [finding for finding in findings if not any(place.contains(finding.place) for place in told)]
        if news and self._notes is None:
            self._notes = label(font=theme.ui_font(0.92))
            self.details.addWidget(self._notes)
        if self._notes:
            self._notes.setText("\n".join(finding.message for finding in news[:_MOST_NOTES]))
            self._notes.setProperty("role", "error" if news and news[0].severity == "error" else "muted")
            self._notes.style().polish(self._notes)
            self._notes.setVisible(bool(news))


class StepList(Field):
    """A list of steps. An inner one is indented, and shows its buttons only while it is empty."""

    def __init__(self, anchor: Anchor, builder: RowBuilder, color: QColor | None = None) -> None:
        super().__init__(anchor)
        self._is_inner = color is not None
        self.rows = ItemRows(anchor, builder)
        self._add_line = chip("Line", lambda: step_actions.add_step(anchor.document, self._end(), "line"))
        self._buttons = boxed(row(self._add_line, add_step_chip(anchor), STRETCH, spacing=0))
        parts = (Indented(color, self.rows, self._buttons),) if color else (self.rows, self._buttons)
        self.setLayout(column(*parts, spacing=theme.TIGHT))

    def _end(self) -> Place:
        return end_of(self.anchor.content, self.anchor.place)

    def refresh(self, origin: object = None) -> None:
        self._buttons.setVisible(not (self._is_inner and self.anchor.value))
        self.rows.refresh(origin)

    def find_field(self, place: Place) -> Field | None:
        return self.rows.find_field(place) or super().find_field(place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The cursor waits on the button of an empty list, where Enter or a letter starts a line."""
        words = event.text() if event.text().isprintable() else ""
        is_command = event.modifiers() in (
            Qt.KeyboardModifier.ControlModifier,
            Qt.KeyboardModifier.AltModifier,
        )
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not self._add_line.hasFocus() or is_command or not (words or is_enter):
            super().keyPressEvent(event)
            return
        self._add_line.click()
        if isinstance(box := QApplication.focusWidget(), TextBox):
            box.insertPlainText(words)

    def take_focus(self) -> None:
        if self.anchor.value:
            self.rows.take_focus()
        else:
            self._add_line.setFocus()


def add_step_chip(steps: Anchor) -> QWidget:
    def fill(menu: QMenu) -> None:
        step_menus.offer_steps(menu, steps.document, end_of(steps.content, steps.place))

    tip = "A line, effects, an if, choices that rejoin, a question, a call and more (Ctrl+K)."
    button = chip("Step", lambda: step_menus.pop_up(button, fill), tip)
    return button


def keyword(words: str) -> QLabel:
    """The word that starts a row, such as "If"."""
    widget = label(words, "muted", theme.ui_font(bold=True), wrap=False)
    widget.setContentsMargins(2, 5, theme.TIGHT + 2, 0)
    return widget


def on_enter(field: TypedField, run: Callable[[], object]) -> None:
    """Enter goes on only once what was typed has been accepted."""
    field.box.confirmed.connect(lambda: None if field.is_unstored else run())
