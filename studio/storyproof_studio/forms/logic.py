"""Fields for conditions and effects, typed as `coins >= 3 and not lamp` and `coins -= 3`."""

from storyproof.authoring import typing_aids
from storyproof.authoring.fields import set_field
from storyproof.core.conditions import AllOf
from storyproof.core.conditiontext import print_condition
from storyproof.kinds import is_adventure, kind_of
from storyproof.kinds.story.syntax import print_effects
from storyproof_studio.forms.binding import Anchor
from storyproof_studio.forms.typed import TypedField
from storyproof_studio.widgets import theme

_EXAMPLES = {
    "story": "coins >= 3 and not lamp",
    "world": "money >= 500 and day > 2",
    "adventure": "has.key > 0 and not at.cellar",
    "simulation": "week > 4 and employed",
}


class LogicField(TypedField):
    is_effects = False

    def __init__(self, anchor: Anchor, name: str, hint: str) -> None:
        super().__init__(anchor, name, hint, completions=self._completions)
        self.box.setFont(theme.code_font())
        # What was in force before this typing began. It comes back while the text cannot be read.
        self._before: object = None
        self.box.entered.connect(self._note_before)

    def read(self, text: str) -> typing_aids.Typed:
        read = typing_aids.read_effects if self.is_effects else typing_aids.read_condition
        return read(self.anchor.content, text)

    def value_of(self, typed: typing_aids.Typed) -> object:
        return typed.value

    def store(self) -> None:
        anchor, text = self.anchor, self.box.text()
        typed = self.read(text)
        self._is_unstored = not typed.parsed
        patch = set_field(
            anchor.content, anchor.place, self.value_of(typed) if typed.parsed else self._before
        )
        anchor.document.apply(f"Edit {self.name.lower()}", patch, self, self._run)
        anchor.document.set_unfinished(anchor.place, None if typed.parsed else text)
        self.show_problem(*self.stored_problem())

    def refresh(self, origin: object = None) -> None:
        source = self._source
        super().refresh(origin)
        if origin is not self and source != self._source:
            self._note_before()
            if unfinished := self.anchor.document.unfinished().get(self.anchor.place):
                self._is_unstored = True
                self.box.show_text(unfinished)
                self.show_problem(*self.stored_problem())

    def _note_before(self) -> None:
        self._before = self.anchor.value

    def _take_back(self) -> bool:
        self.anchor.document.set_unfinished(self.anchor.place, None)
        return super()._take_back()

    def stored_problem(self) -> tuple[str, tuple[int, int] | None]:
        typed = self.read(self.box.text())
        return typed.problem if typed.parsed else f"Not applied yet. {typed.problem}", typed.span

    def _completions(self, before: str) -> tuple[int, list[str]]:
        return typing_aids.completions(self.anchor.content, before, self.is_effects)


class ConditionField(LogicField):
    def __init__(self, anchor: Anchor, name: str, required: bool = False) -> None:
        kind = "adventure" if is_adventure(anchor.content) else anchor.document.kind
        super().__init__(anchor, name, _EXAMPLES[kind])
        self._is_required = required

    def stored_text(self) -> str:
        condition, content = self.anchor.value, self.anchor.content
        if condition is None or (self._is_required and condition == AllOf(all=())):
            return ""
        return print_condition(condition, kind_of(content).words(content).dialect)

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
