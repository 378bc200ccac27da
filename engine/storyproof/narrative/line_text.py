"""One line's text in one state: its placeholders, phrases, variations and conditional words."""

from collections.abc import Iterator, Mapping
from typing import Any

from storyproof.base.rng import stream
from storyproof.expressions.evaluation import evaluate
from storyproof.expressions.tree import Ref
from storyproof.model.content import STRINGS, Content
from storyproof.model.envelope import STRING_LOCALES, campaign_locale
from storyproof.narrative.program import Program
from storyproof.narrative.state import StoryState
from storyproof.text.languages import joined_list
from storyproof.text.placeholders import Alternatives, plain_value, render


class Values(Mapping[str, Any]):
    """A state's variables and named values."""

    def __init__(self, program: Program, state: StoryState) -> None:
        self._variables, self._state = program.variables, state

    def __getitem__(self, name: str) -> Any:
        formula = self._variables[name].formula
        return self._state.variables[name] if formula is None else evaluate(formula, self._state.read)

    def __iter__(self) -> Iterator[str]:
        return iter(self._variables)

    def __len__(self) -> int:
        return len(self._variables)


def variation_index(style: str, count: int, showing: int, shuffle_name: str, seed: str) -> int:
    """Which of so many options a line's showing uses, counted from 0. Past the last is none."""
    if style == "shuffle":
        generator, order = stream(seed, f"shuffle:{shuffle_name}:{showing // count}"), list(range(count))
        for last in range(count - 1, 0, -1):
            other = generator.below(last + 1)
            order[last], order[other] = order[other], order[last]
        return order[showing % count]
    return showing % count if style == "cycle" else min(showing, count - 1) if style == "order" else showing


class LineText:
    def __init__(self, program: Program, content: Content) -> None:
        """Only the content's texts are read."""
        self._program, self._strings = program, content[STRINGS]
        self._locale, self._locales = campaign_locale(content), content[STRING_LOCALES]

    def of(self, key: str, state: StoryState, seed: str, counter: Ref | None = None) -> str:
        """Variations follow the counter, so that no text, and so no translation, has any state of its own."""
        if "{" not in (text := self._strings[key]):
            return text
        program, values, locale = (
            self._program,
            Values(self._program, state),
            self._locales.get(key, self._locale),
        )

        def label(name: str) -> str:
            if name in program.variables:
                return self.value_text(name, values[name], locale)
            return self.of(program.phrases[name], state, seed, counter)

        def choose(found: Alternatives) -> int:
            if found.style == "if":
                return 0 if evaluate(program.text_tests[found.test], state.read) else 1
            showing = max(state.read(counter) - 1, 0) if counter else 0
            return variation_index(found.style, len(found.options), showing, f"{key}:{found.number}", seed)

        return render(text, values, label, locale, choose)

    def value_text(self, name: str, value: Any, locale: str | None = None) -> str:
        if type(value) is int:
            return str(value)
        variable = self._program.variables[name]
        if type(value) is tuple:
            return joined_list([self.value_text(name, member) for member in value], locale or self._locale)
        text = plain_value(value)
        if (label_key := variable.value_keys.get(text)) is not None:
            return self._strings[label_key] or text
        # What a player typed must not turn into emphasis.
        return text.replace("*", "∗") if isinstance(value, str) and not variable.values else text
