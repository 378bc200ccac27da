"""Help for typing conditions and effects: what could come next, and what is wrong where."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from storyproof.expressions.conditions import Comparison
from storyproof.expressions.dialect import read_field
from storyproof.expressions.parsing import Spot, parse_condition
from storyproof.expressions.term_types import Words, term_problem
from storyproof.expressions.tokens import Span, Token, Tokens, TypingError, spell_value, tokenize
from storyproof.expressions.value_types import Problem, ValueType
from storyproof.model.content import Content
from storyproof.model.record_json import read_record
from storyproof.registry import kind_of

_MOST_COMPLETIONS = 200
_BEFORE_A_VALUE = {"==", "!=", "=", "<", "<=", ">", ">=", "+=", "-=", "contains", "in", "["}


@dataclass(frozen=True)
class ParsedInput:
    """A field's text, read. If it has not `parsed`, its value holds the text as it was typed."""

    parsed: bool
    value: Any = None
    problem: str = ""
    span: Span = (0, 0)


def read_condition(content: Content, text: str) -> ParsedInput:
    if not text.strip():
        return ParsedInput(True)
    vocabulary = kind_of(content).words(content)
    try:
        condition, spots = parse_condition(text, vocabulary.dialect)
    except TypingError as error:
        return ParsedInput(False, read_record((Comparison,), text), str(error), error.span)
    return with_first_problem(condition, ((term_problem(term, vocabulary), spot) for term, spot in spots))


def with_first_problem(value: Any, problems: Iterable[tuple[Problem | None, Spot]]) -> ParsedInput:
    for problem, spot in problems:
        if problem:
            span = (
                spot.value
                if problem.field in ("value", "right", "term")
                else spot.sign
                if problem.field in ("operator", "op", "sign")
                else spot.name
            )
            return ParsedInput(True, value, problem.message, span)
    return ParsedInput(True, value)


def completions(content: Content, before_cursor: str, for_effects: bool) -> tuple[int, list[str]]:
    """Where the word at the cursor starts, and the words that could stand there."""
    start = len(before_cursor) - len(re.split(r"[^\w.]", before_cursor)[-1])
    typed = before_cursor[start:].casefold()
    words = _candidates(kind_of(content).words(content), tokenize(before_cursor[:start]), for_effects)
    matches = [word for word in words if typed in word.casefold()]
    matches.sort(key=lambda word: not word.casefold().startswith(typed))
    return start, matches[:_MOST_COMPLETIONS]


def _candidates(vocabulary: Words, tokens: list[Token], for_effects: bool) -> list[str]:
    last = tokens[-1].text if tokens else ""
    brackets = [token.text for token in tokens if token.text in ("[", "]")]
    if last in _BEFORE_A_VALUE or brackets[-1:] == ["["]:
        return _values(_subject_type(vocabulary, tokens))
    if not tokens or last in ("and", "or", "not", "(", ",", ";"):
        fields = (field for field in vocabulary.fields() if field.startswith("var.") or not for_effects)
        return [vocabulary.dialect.spell(field) for field in fields]
    return [] if for_effects else ["and", "or"]


def _subject_type(vocabulary: Words, tokens: list[Token]) -> ValueType | None:
    """The type of the name before the last operator."""
    signs = [index for index, token in enumerate(tokens) if token.text in _BEFORE_A_VALUE - {"["}]
    names = [token for token in tokens[: signs[-1] if signs else 0] if token.kind == "name"]
    try:
        return (
            vocabulary.type_of(read_field(Tokens(names[-1].text), vocabulary.dialect, "")) if names else None
        )
    except TypingError:
        return None


def _values(value_type: ValueType | None) -> list[str]:
    if value_type is None or value_type.name == "int":
        return []
    return (
        ["true", "false"]
        if value_type.name == "bool"
        else [spell_value(option) for option in sorted(value_type.values)]
    )
