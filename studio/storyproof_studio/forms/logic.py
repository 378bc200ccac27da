"""Fields for typed logic, such as the condition `coins >= 3 and not lamp`."""

from storyproof.editing import completion
from storyproof.editing.fields import set_field
from storyproof.expressions.conditions import AllOf
from storyproof.expressions.printing import print_condition
from storyproof.model.patch import Patch
from storyproof.registry import kind_of
from storyproof_studio.forms.binding import Anchor
from storyproof_studio.forms.text_fields import TypedField
from storyproof_studio.widgets import theme


class LogicField(TypedField):
    """Text that cannot be read is stored as it is, and is an error until it is mended."""

    is_effects = False

    def __init__(self, anchor: Anchor, name: str, hint: str) -> None:
        super().__init__(anchor, name, hint, completions=self._completions)
        self.box.setFont(theme.code_font())

    def read(self, text: str) -> completion.ParsedInput:
        return completion.read_condition(self.anchor.content, text)

    def value_of(self, typed: completion.ParsedInput) -> object:
        return typed.value

    def patch_for(self, text: str) -> Patch:
        return set_field(self.anchor.content, self.anchor.place, self.value_of(self.read(text)))

    def stored_problem(self) -> tuple[str, tuple[int, int] | None]:
        typed = self.read(self.box.text())
        return typed.problem, typed.span

    def _completions(self, before: str) -> tuple[int, list[str]]:
        return completion.completions(self.anchor.content, before, self.is_effects)


class ConditionField(LogicField):
    def __init__(self, anchor: Anchor, name: str, required: bool = False) -> None:
        super().__init__(anchor, name, anchor.document.kind.condition_example(anchor.content))
        self._is_required = required

    def stored_text(self) -> str:
        condition, content = self.anchor.value, self.anchor.content
        if condition is None or (self._is_required and condition == AllOf(all=())):
            return ""
        return print_condition(condition, kind_of(content).words(content).dialect)

    def value_of(self, typed: completion.ParsedInput) -> object:
        return typed.value or (AllOf(all=()) if self._is_required else None)

    def stored_problem(self) -> tuple[str, tuple[int, int] | None]:
        if self._is_required and not self.box.text().strip():
            return "With no condition, this always holds.", None
        return super().stored_problem()
