"""Fields for typed logic, such as the condition `coins >= 3 and not lamp`."""

from collections.abc import Callable

from storyproof.base.errors import EditError
from storyproof.editing import completion
from storyproof.editing.fields import set_field
from storyproof.expressions.conditions import AllOf
from storyproof.expressions.dialect import Dialect
from storyproof.expressions.printing import print_condition
from storyproof.expressions.value_types import ValueType
from storyproof.model.patch import Patch
from storyproof.registry import kind_of
from storyproof_studio.forms.binding import Anchor, Edit
from storyproof_studio.forms.text_fields import TypedField
from storyproof_studio.widgets import theme


class LogicField(TypedField):
    """Text that cannot be read is stored as it is, and is an error until it is mended."""

    is_effects = False

    def __init__(self, anchor: Anchor, name: str, hint: str, edit: Edit = set_field) -> None:
        super().__init__(anchor, name, hint, completions=self._completions, edit=edit)
        self.box.setFont(theme.code_font())

    @property
    def dialect(self) -> Dialect:
        content = self.anchor.content
        return kind_of(content).words(content).dialect

    def read(self, text: str) -> completion.ParsedInput:
        return completion.read_condition(self.anchor.content, text, self.anchor.place.path)

    def value_of(self, typed: completion.ParsedInput) -> object:
        return typed.value

    def patch_for(self, text: str) -> Patch:
        return self._edit(self.anchor.content, self.anchor.place, self.value_of(self.read(text)))

    def stored_problem(self) -> tuple[str, tuple[int, int] | None]:
        typed = self.read(self.box.text())
        return typed.problem, typed.span

    def _completions(self, before: str) -> tuple[int, list[str]]:
        return completion.completions(self.anchor.content, before, self.is_effects, self.anchor.place.path)


class ConditionField(LogicField):
    def __init__(self, anchor: Anchor, name: str, required: bool = False) -> None:
        super().__init__(anchor, name, anchor.document.kind.condition_example(anchor.content))
        self._is_required = required

    def stored_text(self) -> str:
        condition = self.anchor.value
        if condition is None or (self._is_required and condition == AllOf(all=())):
            return ""
        return print_condition(condition, self.dialect)

    def value_of(self, typed: completion.ParsedInput) -> object:
        return typed.value or (AllOf(all=()) if self._is_required else None)

    def stored_problem(self) -> tuple[str, tuple[int, int] | None]:
        if self._is_required and not self.box.text().strip():
            return "With no condition, this always holds.", None
        return super().stored_problem()


class TermField(LogicField):
    """One term, such as `price * 2`. It cannot be left empty."""

    def __init__(
        self,
        anchor: Anchor,
        name: str,
        hint: str = "",
        wanted: Callable[[], ValueType | None] = lambda: None,
        edit: Edit = set_field,
    ) -> None:
        """`wanted` gives the type that the term must have, or None if any will do."""
        super().__init__(anchor, name, hint, edit)
        self._wanted = wanted

    def read(self, text: str) -> completion.ParsedInput:
        return completion.read_term(self.anchor.content, text, self.anchor.place.path, self._wanted())

    def stored_text(self) -> str:
        return "" if self.anchor.value is None else print_condition(self.anchor.value, self.dialect)

    def value_of(self, typed: completion.ParsedInput) -> object:
        if typed.value is None:
            raise EditError("This needs a value.")
        return typed.value
