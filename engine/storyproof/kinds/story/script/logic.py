"""The conditions, effects and arguments in a script. What cannot be read is kept as it was typed."""

import re
from typing import Any

from storyproof.expressions.conditions import Comparison, Condition, Term, Value
from storyproof.expressions.dialect import Dialect
from storyproof.expressions.parsing import parse_condition, parse_term
from storyproof.expressions.tokens import TypingError
from storyproof.kinds.story.schema import Assign, Effect
from storyproof.kinds.story.script.notation import outside_brackets
from storyproof.kinds.story.syntax import parse_effects
from storyproof.model.record_json import read_record

# It stands for a condition that has not been typed yet.
_UNTYPED = "…"
_NUMBER = re.compile("-?[0-9]{1,16}")


class TypedLogic:
    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect

    def condition(self, text: str) -> Condition:
        try:
            return parse_condition(text or _UNTYPED, self._dialect)[0]
        except TypingError:
            return read_record((Comparison,), text or _UNTYPED)

    def optional_condition(self, text: str | None) -> Condition | None:
        return None if text is None else self.condition(text)

    def effects(self, text: str | None) -> tuple[Effect, ...] | None:
        try:
            return tuple(effect for effect, _ in parse_effects(text or "", self._dialect)) or None
        except TypingError:
            return (read_record((Assign,), text),)

    def arguments(self, text: str) -> tuple[Term, ...] | None:
        commas = list(outside_brackets(text, ","))
        spans = zip((0, *(comma + 1 for comma in commas)), (*commas, len(text)), strict=True)
        return tuple(self._term(text[start:end].strip()) for start, end in spans) if text.strip() else None

    def _term(self, text: str) -> Term:
        try:
            return parse_term(text or _UNTYPED, self._dialect)[0]
        except TypingError:
            return read_record((Value,), text or _UNTYPED)


def whole_number(text: str | None) -> Any:
    """Anything else comes back as it is."""
    return int(text) if text and _NUMBER.fullmatch(text) else text
