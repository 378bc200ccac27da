"""Fields for conditions and effects, typed as `coins >= 3 and not lamp` and `coins -= 3`."""

from storyproof.authoring.patch import Patch
from storyproof.authoring.story import typing_aids
from storyproof.authoring.story.fields import set_field
from storyproof.core.conditions import AllOf
from storyproof.core.conditiontext import print_condition
from storyproof.core.content import Place
from storyproof.core.errors import EditError
from storyproof.core.tokens import TypingError
from storyproof.kinds.story.syntax import DIALECT, print_effects
from storyproof_studio.forms.binding import Anchor
from storyproof_studio.forms.typed import TypedField
from storyproof_studio.widgets import theme


class LogicField(TypedField):
    is_effects = False

    def __init__(self, anchor: Anchor, name: str, hint: str) -> None:
        super().__init__(anchor, name, hint, completions=self._completions)
        self.box.setFont(theme.code_font())
        # What was typed but could not be read, by the place and stored text it was typed over.
        self._unfinished: dict[tuple[Place, str], str] = {}

    def read(self, text: str) -> typing_aids.Typed:
        read = typing_aids.read_effects if self.is_effects else typing_aids.read_condition
        return read(self.anchor.content, text)

    def value_of(self, typed: typing_aids.Typed) -> object:
        return typed.value

    def patch_for(self, text: str) -> Patch:
        typed, source = self.read(text), (self.anchor.place, self.stored_text())
        self._unfinished.pop(source, None)
        if not typed.parsed:
            self._unfinished[source] = text
            raise EditError(f"{typed.problem} Until then, this is not applied.") from TypingError(
                "", typed.span
            )
        return set_field(self.anchor.content, self.anchor.place, self.value_of(typed))

    def refresh(self, origin: object = None) -> None:
        has_moved = self._source is not None and self._source[0] != self.anchor.place
        super().refresh(origin)
        unfinished = self._unfinished.get((self.anchor.place, self.stored_text()))
        if has_moved and unfinished:
            self.box.show_text(unfinished)
            self.store()

    def stored_problem(self) -> tuple[str, tuple[int, int] | None]:
        typed = self.read(self.box.text())
        return typed.problem, typed.span

    def _completions(self, before: str) -> tuple[int, list[str]]:
        return typing_aids.completions(self.anchor.content, before, self.is_effects)


class ConditionField(LogicField):
    def __init__(self, anchor: Anchor, name: str, required: bool = False) -> None:
        super().__init__(anchor, name, "coins >= 3 and not lamp")
        self._is_required = required

    def stored_text(self) -> str:
        condition = self.anchor.value
        if condition is None or (self._is_required and condition == AllOf(all=())):
            return ""
        return print_condition(condition, DIALECT)

    def value_of(self, typed: typing_aids.Typed) -> object:
        return typed.value or (AllOf(all=()) if self._is_required else None)

    def stored_problem(self) -> tuple[str, tuple[int, int] | None]:
        if self._is_required and not self.box.text().strip():
            return "With no condition, this always holds.", None
        return super().stored_problem()


class EffectsField(LogicField):
    is_effects = True

    def __init__(self, anchor: Anchor, name: str) -> None:
        super().__init__(anchor, name, "coins -= 3, lamp = true")

    def stored_text(self) -> str:
        return print_effects(self.anchor.value or ())
