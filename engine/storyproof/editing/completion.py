"""Help for typing conditions, terms and effects: what is wrong where, and what could come next."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from storyproof.editing.suggestions import MOST_SUGGESTIONS, Suggester
from storyproof.expressions.conditions import Comparison, Operation, Read, Term, Value, is_dice
from storyproof.expressions.parsing import Spot, parse_condition, parse_term
from storyproof.expressions.term_types import NUMBER, Words, mismatch, term_problem
from storyproof.expressions.tokens import Span, TypingError, tokenize
from storyproof.expressions.value_types import Problem, ValueType
from storyproof.model.content import Content
from storyproof.model.record_json import read_record
from storyproof.model.records import Path
from storyproof.registry import kind_of

# A message, and the part of the text that it is about.
Underline = tuple[str, Span]


@dataclass(frozen=True)
class ParsedInput:
    """A field's text, read. If it has not `parsed`, its value holds the text as it was typed."""

    parsed: bool
    value: Any = None
    problem: str = ""
    span: Span = (0, 0)


def read_condition(content: Content, text: str, path: Path = ()) -> ParsedInput:
    """`path` leads from a record to the condition, and decides whether it may roll dice."""
    if not text.strip():
        return ParsedInput(True)
    words = kind_of(content).words(content)
    try:
        condition, spots = parse_condition(text, words.dialect)
    except TypingError as error:
        return ParsedInput(False, read_record((Comparison,), text), str(error), error.span)
    return with_first_problem(condition, term_underlines(spots, words, words.dice_refusal(path)))


def read_term(content: Content, text: str, path: Path = (), wanted: ValueType | None = None) -> ParsedInput:
    """As `read_condition`, for a term of the `wanted` type, or else of any."""
    if not text.strip():
        return ParsedInput(True)
    words = kind_of(content).words(content)
    try:
        term, spots = parse_term(text, words.dialect)
    except TypingError as error:
        return ParsedInput(False, read_record((Value,), text), str(error), error.span)
    typed = with_first_problem(term, term_underlines(spots, words, words.dice_refusal(path)))
    if typed.problem and isinstance(term, Read) and wanted and wanted.name == "text":
        return replace(typed, problem=f"{typed.problem} Put text in quotation marks.")
    if not typed.problem and wanted and (why := mismatch(term, wanted, words)):
        return replace(typed, problem=why, span=(len(text) - len(text.lstrip()), len(text.rstrip())))
    return typed


def with_first_problem(value: Any, underlines: Iterable[Underline]) -> ParsedInput:
    return ParsedInput(True, value, *next(iter(underlines), ("", (0, 0))))


def term_underlines(
    spots: list[tuple[Term, Spot]], words: Words, dice_refusal: str | None
) -> Iterator[Underline]:
    for term, spot in spots:
        if dice_refusal and is_dice(term):
            yield dice_refusal, spot.name
        elif problem := term_problem(term, words):
            if isinstance(term, Operation) and term.op != "count":
                wrong = next((arg for arg in term.args if mismatch(arg, NUMBER, words)), None)
                spot = replace(spot, name=next((at.name for part, at in spots if part is wrong), spot.name))
            yield underline(problem, spot)


def underline(problem: Problem, spot: Spot) -> Underline:
    if problem.field in ("value", "right", "term"):
        return problem.message, spot.value
    return problem.message, spot.sign if problem.field in ("operator", "op", "sign") else spot.name


def completions(
    content: Content, before_cursor: str, for_effects: bool, path: Path = ()
) -> tuple[int, list[str]]:
    """Where the word at the cursor starts, and the words that could stand there."""
    start = len(before_cursor) - len(re.split(r"[^\w.]", before_cursor)[-1])
    typed, tokens = before_cursor[start:].casefold(), tokenize(before_cursor[:start])
    if typed[:1].isdigit() or any(token.text in ('"', "“") for token in tokens):
        return start, []
    words = kind_of(content).words(content)
    suggester = Suggester(words, typed, has_dice=for_effects or not words.dice_refusal(path))
    found = suggester.in_effects(tokens) if for_effects else suggester.in_term(tokens)
    matches = [word for word in dict.fromkeys(found) if typed in word.casefold()]
    matches.sort(key=lambda word: not word.casefold().startswith(typed))
    return start, matches[:MOST_SUGGESTIONS]
