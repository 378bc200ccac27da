"""The engine's and the narrator's own lines, in the writer's words."""

from PySide6.QtWidgets import QComboBox

from storyproof.base.wording import listed
from storyproof.editing.fields import set_field
from storyproof.model.content import STRINGS, Place
from storyproof.model.patch import Patch
from storyproof.registry import kind_of
from storyproof.text.messages import PREFIX
from storyproof.text.placeholders import template
from storyproof_studio.forms.binding import Anchor, Field
from storyproof_studio.forms.pick_fields import Combo
from storyproof_studio.forms.text_fields import TypedField
from storyproof_studio.widgets.controls import named


def is_reworded_at(place: Place) -> bool:
    return place.table == STRINGS.name and place.key.startswith(PREFIX)


class WordingField(TypedField):
    """One box edits whichever line is picked. Emptying the box restores the engine's wording."""

    def __init__(self, anchor: Anchor) -> None:
        self.lines = lines = named(Combo(), "The engine's line")
        super().__init__(
            Anchor(anchor.document, lambda: STRINGS.place(lines.currentData() or "")),
            "In your words",
            "Your own words for it",
        )
        lines.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        lines.setStyleSheet("combobox-popup: 0")
        lines.setMaxVisibleItems(18)
        lines.activated.connect(lambda: self.refresh())
        self.column.insertWidget(0, lines)
        self.column.setSpacing(4)
        self._keys: list[str] = []

    def refresh(self, origin: object = None) -> None:
        content = self.anchor.content
        messages = kind_of(content).messages_in(content)
        if self._keys != list(messages):
            self._keys = list(messages)
            self.lines.clear()
            for key in messages:
                self.lines.addItem("", key)
        for index, (key, text) in enumerate(messages.items()):
            own = content[STRINGS].get(key)
            self.lines.setItemText(index, f"{text}  →  {own}" if own else text)
        super().refresh(origin)

    def find_field(self, place: Place) -> Field | None:
        if place.table != STRINGS.name or place.key not in self._keys:
            return None
        self.lines.setCurrentIndex(self._keys.index(place.key))
        self.refresh()
        return self

    def patch_for(self, text: str) -> Patch:
        return set_field(self.anchor.content, self.anchor.place, text or None)

    def stored_problem(self) -> tuple[str, tuple[int, int] | None]:
        usual = kind_of(self.anchor.content).messages.get(self.anchor.place.key, "")
        known, used = (
            {placeholder.name for placeholder in template(text).placeholders}
            for text in (usual, self.stored_text())
        )
        odd = listed((f"{{{name}}}" for name in sorted(used - known)), "or")
        return odd and f"This line has no {odd}.", None

    def store(self) -> None:
        super().store()
        self.show_problem(*self.stored_problem())
