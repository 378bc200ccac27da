"""The checks that read each record once, for any kind whose schema describes its fields."""

import re
from collections.abc import Iterable, Iterator, Mapping

from storyproof.base.wording import quoted
from storyproof.expressions.conditions import (
    Comparison,
    Count,
    Exists,
    Operation,
    Read,
    Relation,
    Roll,
    is_dice,
)
from storyproof.expressions.extents import term_extent
from storyproof.expressions.parsing import parse_condition
from storyproof.expressions.term_types import Words, term_problem
from storyproof.expressions.value_types import Problem
from storyproof.model.content import STRAYS, STRINGS, Content, Place
from storyproof.model.envelope import Catalog, Header
from storyproof.model.findings import Finding, Fix, error, note
from storyproof.model.records import Record, walk
from storyproof.model.text_keys import entries, own_text_keys
from storyproof.validation.envelope_checks import campaign_findings
from storyproof.validation.field_checks import about_findings
from storyproof.validation.flaw_checks import flaw_findings, raw_logic_finding, stray_findings


def table_findings(
    content: Content, nouns: Mapping[str, str], messages: Iterable[str], words: Words, no_collections: str
) -> Iterator[Finding]:
    """`no_collections` is the error for a condition that searches or counts a collection."""
    yield from stray_findings(content, nouns)
    strings, used, is_undamaged = content[STRINGS], set(messages), not content[STRAYS]
    for entry, record in entries(content):
        # An id must be one word, because it is written in conditions, in actions and in a map's rows.
        if entry.table in nouns and not re.fullmatch(r"\w+", entry.key):
            message = f"An id is letters, digits and _ alone, not {quoted(entry.key)}."
            yield error("invalid_identifier", entry, message, Fix("Tidy the id", "rename_record", entry.key))
        for path, part in walk(record):
            place = entry.at(*path)
            is_undamaged &= not part.is_damaged
            if part.keeps_typing and part.raw_text:
                yield raw_logic_finding(
                    part.raw_text, place, lambda text: parse_condition(text, words.dialect)
                )
            elif part.flaws:
                yield from flaw_findings(part, place, {})
            yield from about_findings(content, part, place, nouns)
            yield from _condition_findings(part, place, words, no_collections)
            for inner, key in own_text_keys(part):
                used.add(key)
                if key not in strings:
                    message = f"The text for this ({quoted(key)}) is not in the file."
                    yield error(
                        "missing_string_key", place.at(*inner), message, Fix("Add an empty text", "add_text")
                    )
                elif inner == ("name_key",) and not strings[key].strip():
                    yield note("empty_text", place.at(*inner), "This has no name yet.")
                elif inner in (("text_key",), ("label_key",)) and not strings[key].strip():
                    yield note("empty_text", place.at(*inner), "This has no text yet.")
    for key in sorted(strings.keys() - used) if is_undamaged else ():
        message = f"Nothing shows the text {quoted(strings[key])}."
        yield note("unused_string", STRINGS.place(key), message, Fix("Delete the text", "set"))


def condition_problem(part: Record, words: Words) -> Problem | None:
    """What is wrong with the record itself, if it is a part of a condition."""
    if is_dice(part) and (refusal := words.dice_refusal(())):
        return Problem("misplaced_dice", "", refusal)
    if isinstance(part, Relation) and (excess := term_extent(part, {}).excess):
        return Problem("past_limit", "", f"This {excess}.")
    if isinstance(part, Comparison | Relation | Read | Operation | Roll) and not part.is_damaged:
        return term_problem(part, words)
    return None


def _condition_findings(part: Record, place: Place, words: Words, no_collections: str) -> Iterator[Finding]:
    if problem := condition_problem(part, words):
        yield error(
            problem.code, place.at(problem.field) if problem.field else place, problem.message, *problem.fixes
        )
    elif isinstance(part, Exists | Count):
        yield error("invalid_condition", place, no_collections)
    elif isinstance(part, Header | Catalog):
        yield from campaign_findings(part, place)
