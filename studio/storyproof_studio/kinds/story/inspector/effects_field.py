"""The field for effects, typed as `coins -= 3`."""

from storyproof.editing.completion import ParsedInput
from storyproof.kinds.story.edits.typed_effects import read_effects
from storyproof.kinds.story.syntax import print_effects
from storyproof_studio.forms.binding import Anchor
from storyproof_studio.forms.logic import LogicField


class EffectsField(LogicField):
    is_effects = True

    def __init__(self, anchor: Anchor, name: str, required: bool = False) -> None:
        super().__init__(anchor, name, "coins -= 3, lamp = true")
        self._is_required = required

    def value_of(self, typed: ParsedInput) -> object:
        return typed.value or (() if self._is_required else None)

    def read(self, text: str) -> ParsedInput:
        return read_effects(self.anchor.content, text)

    def stored_text(self) -> str:
        return print_effects(self.anchor.value or (), self.dialect)
