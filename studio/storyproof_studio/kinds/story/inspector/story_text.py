"""A text of a story, which can have variations and conditional words."""

import re
from functools import partial

from PySide6.QtWidgets import QMenu

from storyproof.text.placeholders import VARIATIONS
from storyproof_studio.forms.binding import Anchor
from storyproof_studio.forms.text_fields import TextField
from storyproof_studio.widgets.text_box import TextBox

_VARIATION_TITLES = {
    "order": "Variation in &order, staying on the last",
    "cycle": "Variation that &cycles",
    "once": "Variation that shows each part o&nce",
    "shuffle": "&Shuffled variation",
}


class StoryTextField(TextField):
    def __init__(self, anchor: Anchor, name: str, hint: str = "", lines: int = 1) -> None:
        super().__init__(anchor, name, hint, lines)
        self.box.menu_opening.connect(self._add_submenu)

    def _add_submenu(self, menu: QMenu, _index: int) -> None:
        menu.addSeparator()
        offer_insertions(self.box, menu.addMenu("Insert"))

    def completions(self, before: str) -> tuple[int, list[str]]:
        start, words = super().completions(before)
        if typed := re.search(r"\{(\w+)$", before):
            openings = (*(f"{style}: " for style in VARIATIONS), "if ")
            return typed.start(1), [*words, *(word for word in openings if word.startswith(typed[1]))]
        return start, words


def offer_insertions(box: TextBox, menu: QMenu) -> None:
    for style in VARIATIONS:
        menu.addAction(_VARIATION_TITLES[style], partial(_insert, box, style))
    menu.addSeparator()
    menu.addAction("Words shown only &if…", partial(_insert, box, "if"))


def _insert(box: TextBox, style: str) -> None:
    """The selected words become the first part, and the cursor stands at what is still to be typed."""
    start, end = box.selected_span() or (box.cursor_index(),) * 2
    words = box.text()[start:end]
    if style == "if":
        before, after = "{if ", f": {words}}}"
    else:
        before, after = (f"{{{style}: {words}|", "}") if words else (f"{{{style}: ", "|}")
    box.setFocus()
    box.replace_span((start, end), before + after)
    box.place_cursor(start + len(before))
