"""The words of a line, with the keys that make a list of lines feel like one text."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QTextCursor

from storyproof.editing.fields import set_field
from storyproof.editing.texts import set_text
from storyproof.kinds.story.edits.step_places import beside, end_of, gap_outside
from storyproof.kinds.story.places import character_name
from storyproof.kinds.story.schema import CAST
from storyproof.model.content import Content
from storyproof.model.patch import Patch
from storyproof_studio.forms.binding import Anchor
from storyproof_studio.forms.form import Form
from storyproof_studio.kinds.story.inspector import step_actions
from storyproof_studio.kinds.story.inspector.prose import ProseField
from storyproof_studio.widgets import theme

_PLAIN = (Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.KeypadModifier)


class LineField(ProseField):
    """Its anchor is a line's text key."""

    def __init__(self, anchor: Anchor) -> None:
        super().__init__(anchor, "Line", "A line of the scene", 1)
        self.box.setFont(theme.prose_font(1.05))
        self.box.takes_key = self._takes_key
        self.box.confirmed.connect(self._next_line)

    def typed(self) -> None:
        super().typed()
        self._take_speaker()

    def _take_speaker(self) -> None:
        """Typing a character's name and a colon at the start of a line makes them its speaker."""
        text, cursor, place = self.box.text(), self.box.cursor_index(), self.anchor.place
        content, speaker = self.anchor.content, place.parent.at("speaker")
        if not text[:cursor].endswith(": ") or content.at(speaker):
            return
        name = text[: cursor - 2].casefold()
        named = [key for key in sorted(content[CAST]) if character_name(content, key).casefold() == name]

        def take(content: Content) -> Patch:
            return set_text(content, place, text[cursor:]).then(set_field(content, speaker, named[0]))

        if named:
            self.anchor.document.edit("Set speaker", take)
            self.box.place_cursor(0)

    def _next_line(self) -> None:
        """On an empty line that ends an inner list, Enter leaves that list, as in a word processor."""
        document, place = self.anchor.document, self.anchor.place.parent
        is_last = beside(place, 1) == end_of(document.content, place.parent)
        if not step_actions.is_blank_line(document.content, place):
            step_actions.add_step(document, beside(place, 1), "line")
        elif is_last and (gap := gap_outside(place)):
            step_actions.move_to(document, place, gap)

    def _takes_key(self, event: QKeyEvent) -> bool:
        key, place, is_plain = event.key(), self.anchor.place.parent, event.modifiers() in _PLAIN
        if (
            key in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
            and event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        ):
            self.box.insertPlainText("\n")
            return True
        if key == Qt.Key.Key_Backspace and is_plain and not self.box.text():
            # A key that is held down must not go on to eat the line above.
            if not event.isAutoRepeat():
                step_actions.remove(self.anchor.document, place, "line")
            return True
        if key in (Qt.Key.Key_Up, Qt.Key.Key_Down) and is_plain:
            is_down = key == Qt.Key.Key_Down
            way = QTextCursor.MoveOperation.Down if is_down else QTextCursor.MoveOperation.Up
            if not self.box.textCursor().movePosition(way):
                self._leave(is_down)
                return True
        return False

    def _leave(self, is_down: bool) -> None:
        form = self.parentWidget()
        while form is not None and not isinstance(form, Form):
            form = form.parentWidget()
        if form is not None:
            form.focus_next_box(is_down)
