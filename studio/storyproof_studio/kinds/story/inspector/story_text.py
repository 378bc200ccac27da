"""A text of a story, which can have variations and conditional words."""

import re
from functools import partial

from PySide6.QtWidgets import QMenu

from storyproof.text.placeholders import VARIATIONS
from storyproof_studio.forms.binding import Anchor
from storyproof_studio.forms.text_fields import TextField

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

    def offer_insertions(self, menu: QMenu) -> None:
        for style in VARIATIONS:
            menu.addAction(_VARIATION_TITLES[style], partial(self._insert, style))
        menu.addSeparator()
        menu.addAction("Words shown only &if…", partial(self._insert, "if"))

    def _add_submenu(self, menu: QMenu, _index: int) -> None:
        menu.addSeparator()
        self.offer_insertions(menu.addMenu("Insert"))

    def _insert(self, style: str) -> None:
        """The selected words become the first part, and the cursor stands at what is still to be typed."""
        start, end = self.box.selected_span() or (self.box.cursor_index(),) * 2
        words = self.box.text()[start:end]
        if style == "if":
            before, after = "{if ", f": {words}}}"
        else:
            before, after = (f"{{{style}: {words}|", "}") if words else (f"{{{style}: ", "|}")
        self.box.setFocus()
        self.box.replace_span((start, end), before + after)
        self.box.place_cursor(start + len(before))

    def completions(self, before: str) -> tuple[int, list[str]]:
        start, words = super().completions(before)
        if typed := re.search(r"\{(\w+)$", before):
            openings = (*(f"{style}: " for style in VARIATIONS), "if ")
            return typed.start(1), [*words, *(word for word in openings if word.startswith(typed[1]))]
        return start, words
