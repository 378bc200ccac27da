"""What may be wrong with one translated line."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from storyproof.base.wording import counted, listed, quoted
from storyproof.packs.engine_lines import CURRENCY
from storyproof.packs.schema import PACKS, Term, entries_of
from storyproof.packs.stack import is_same_language
from storyproof.packs.string_table import StringTable
from storyproof.registry import kind_of
from storyproof.text.braces import UNREADABLE_CODE, fills_of, has_braces, translation_problem
from storyproof.text.emphasis import emphasis_runs, without_emphasis
from storyproof.text.languages import language_of, plural_examples
from storyproof.text.placeholders import (
    Part,
    Placeholder,
    branches,
    plural_rule,
    respell,
    sketch,
    syntax_spans,
    template,
)

# The findings about placeholders that cannot be played share this title.
BROKEN = "broken"
CHECKS = {
    BROKEN: "Cannot be played",
    "placeholder_lost": "Placeholder lost",
    "placeholder_added": "Placeholder added",
    "form_missing": "Form missing",
    "emphasis_differs": "Emphasis",
    "edge_spaces_differ": "Edge spaces",
    "end_punctuation_differs": "End punctuation",
    "too_long": "Too long",
    "same_as_source": "Same as the source",
    "inconsistent_translation": "Translated two ways",
    "glossary_term": "Glossary term",
}

_CLOSERS = " \t\r\n\u00a0\u202f\u200e\u200f*\"'“”‘’«»‹›」』)]）"
_MARKS = {
    "a full stop": ".。．।۔։።",
    "a question mark": "?？؟\u037e",
    "an exclamation mark": "!！",
    "an ellipsis": "…",
    "a colon": ":：",
}
_MARK_NAMES = {mark: name for name, marks in _MARKS.items() for mark in marks}
# They end a sentence with a space.
_UNPUNCTUATED = ("th", "lo")
_UNSPACED = "\u2e80"


class Problem(NamedTuple):
    code: str
    message: str
    # The line cannot be played, and the problem cannot be dismissed.
    is_error: bool = False

    @property
    def check(self) -> str:
        return BROKEN if self.is_error else self.code

    @property
    def stops_pack(self) -> bool:
        """A line whose braces cannot be read falls back, so the rest of its pack still plays."""
        return self.is_error and self.code != UNREADABLE_CODE


class LineChecks:
    """For one pack of a table, while the pack's header stays as it is."""

    def __init__(self, table: StringTable, pack_id: str) -> None:
        self._table, self._pack_id = table, pack_id
        packs = table.content[PACKS]
        self._pack, self._texts = packs[pack_id], table.texts_in[pack_id]
        self._language = language_of(self._pack.locale)
        self._is_translation = not is_same_language(table.content, pack_id)
        terms = (term for other in table.stacks[pack_id] for term in packs[other].glossary or ())
        self._terms = {term.source.strip().casefold(): term for term in terms if term.source.strip()}

    def problems(self, row: int) -> list[Problem]:
        """Includes the problems that have been dismissed."""
        return [*self.alone(row), *self.among_others(row)]

    def alone(self, row: int) -> list[Problem]:
        entry, source = self._table.entry(self._pack_id, row), self._table.sources[row]
        if not (entry and entry.text) or self._table.statuses[self._pack_id][row] == "obsolete":
            return []
        text = entry.text
        if self._table.lines[row].key == CURRENCY:
            why = kind_of(self._table.content).currency_problem(text)
            return [Problem("invalid_shape", why, is_error=True)] if why else []
        found = list(self._placeholders(row, source, text)) if "{" in source or has_braces(text) else []
        if found and found[0].code == UNREADABLE_CODE:
            return found
        if (limit := self._table.max_length(row)) and (length := shown_length(text)) > limit:
            found.append(Problem("too_long", f"It has {length:,} letters, and the limit is {limit:,}."))
        if source:
            found += self._wording(source, text)
            found += [] if self._pack.is_reskin else self._looks(source, text)
        return found

    def among_others(self, row: int) -> Iterator[Problem]:
        table = self._table
        source, entry = table.sources[row], table.entry(self._pack_id, row)
        if not (source and entry and entry.text) or self._pack.is_reskin:
            return
        entries = table.content[entries_of(self._pack_id)]
        # One that differs from the first few stands for them all, or a common "Go on" would take forever.
        for other in table.rows_by_source[source][:20]:
            twin = entries.get(table.lines[other].key)
            if twin and twin.text and twin.text != entry.text and twin.source == source:
                message = f"In {quoted(table.scene(other))} the same source is {quoted(twin.text)}."
                yield Problem("inconsistent_translation", message)
                return

    def terms_in(self, source: str) -> list[Term]:
        folded = source.casefold() if self._terms else ""
        return [
            term for word, term in self._terms.items() if word in folded and _has_word(_prose(folded), word)
        ]

    def _placeholders(self, row: int, source: str, text: str) -> Iterator[Problem]:
        line, parsed, original = self._table.lines[row], template(text), template(source)
        errors = list(self._texts.errors(text, line.place)) if line.place and line.has_placeholders else []
        yield from (Problem(finding.code, finding.message, is_error=True) for finding in errors)
        fills = fills_of(line, kind_of(self._table.content).messages)
        if fills is not None and (why := translation_problem(text, source, self._texts.printable, fills)):
            yield Problem(UNREADABLE_CODE, why, is_error=True)
            return
        if parsed.problem or any(error.code == UNREADABLE_CODE for error in errors):
            return
        named, printed = {placeholder.name for placeholder in parsed.placeholders}, _printed(parsed.parts)
        wanted = {placeholder.name for placeholder in original.placeholders}
        for name in sorted((wanted - named) | (_printed(original.parts) - printed)):
            yield Problem("placeholder_lost", f"The source has {{{name}}}, and this does not.")
        if errors:
            return
        for name in sorted(printed - wanted if line.has_placeholders else named - wanted):
            why = "the source does not" if line.has_placeholders else "in a name it is printed as it stands"
            if source or not line.has_placeholders:
                yield Problem("placeholder_added", f"This has {{{name}}}, and {why}.")
        for placeholder in parsed.placeholders:
            if placeholder.style and (missing := self._missing_forms(placeholder, original.placeholders)):
                message = f"The {placeholder.style} of {quoted(placeholder.name)} has no form for {missing}."
                yield Problem("form_missing", message)

    def _missing_forms(self, placeholder: Placeholder, originals: list[Placeholder]) -> str:
        have = {case.selector for case in placeholder.cases}
        if placeholder.style == "select":
            twins = [
                original
                for original in originals
                if original.name == placeholder.name and original.style == "select"
            ]
            wanted = [case.selector for case in twins[0].cases] if len(twins) == 1 else []
            return listed(quoted(form) for form in wanted if form not in have and form != "other")
        variable = self._texts.printable.get(placeholder.name)
        low = -200 if variable is None or variable.low is None else variable.low
        high = max(low, 0) + 200 if variable is None or variable.high is None else variable.high
        rule, lacking = plural_rule(self._pack.locale), dict[str, int]()
        first = max(low, min(high - 200, 0))
        for number in sorted(
            range(first, min(high, first + 400) + 1), key=lambda number: (number < 0, abs(number))
        ):
            category = rule(abs(number))
            is_usual = category in plural_examples(self._pack.locale)
            if (
                is_usual
                and category not in have
                and f"={abs(number)}" not in have
                and f"={number}" not in have
            ):
                lacking.setdefault(category, number)
        return listed(f"{quoted(category)} (as for {number})" for category, number in lacking.items())

    def _wording(self, source: str, text: str) -> Iterator[Problem]:
        if self._is_translation and text == source and re.search(r"[^\W\d_]{2}", _prose(source)):
            yield Problem("same_as_source", "This is the same as the source.")
        for term in self.terms_in(source):
            options = [part.strip() for part in term.target.split(";") if part.strip()]
            if options and not any(option.casefold() in text.casefold() for option in options):
                message = f"The glossary has {quoted(term.source)} as {listed(map(quoted, options))}."
                yield Problem("glossary_term", message)

    def _looks(self, source: str, text: str) -> Iterator[Problem]:
        plain_source, plain = sketch(source), sketch(text)
        if ("*" in source or "*" in text) and (was := _emphasis(plain_source)) != (now := _emphasis(plain)):
            yield Problem("emphasis_differs", f"The source has {was}, and this has {now}.")
        for edge, index in (("starts", 0), ("ends", -1)):
            if source[index].isspace() != text[index].isspace():
                one, other = ("The source", "this") if source[index].isspace() else ("This", "the source")
                yield Problem(
                    "edge_spaces_differ", f"{one} {edge} with a space or a new line, and {other} does not."
                )
        was, now = _ending(plain_source, ""), _ending(plain, self._language)
        if was != now and self._language not in _UNPUNCTUATED:
            yield Problem("end_punctuation_differs", f"The source ends with {was}, and this with {now}.")


def shown_length(text: str) -> int:
    """Measures the text in its longest forms. A placeholder counts as two letters."""

    def longest(parts: list[Part]) -> str:
        return "".join(
            part
            if isinstance(part, str)
            else max((longest(case.parts) for case in branches(part)), key=len, default="00")
            for part in parts
        )

    return len(without_emphasis(longest(template(text).parts) if "{" in text else text))


def _prose(text: str) -> str:
    """The words of every form, without the syntax round them."""
    return re.sub("[{}]", " ", respell(text, syntax_spans(text), "")) if "{" in text else text


def _printed(parts: list[Part]) -> set[str]:
    names = set()
    for part in parts:
        if isinstance(part, Placeholder):
            names |= set() if part.cases else {part.name}
            for case in part.cases:
                names |= _printed(case.parts)
    return names


def _emphasis(text: str) -> str:
    counts, italic, bold = Counter[str](), False, False
    for run in emphasis_runs(text):
        counts["italic"] += run.italic and not italic
        counts["bold"] += run.bold and not bold
        italic, bold = run.italic, run.bold
    return (
        listed((counted(count, f"{name} part") for name, count in counts.items() if count), "and")
        or "no emphasis"
    )


def _ending(text: str, language: str) -> str:
    text = text.rstrip(_CLOSERS)
    last = "…" if text.endswith("...") else "?" if language == "el" and text.endswith(";") else text[-1:]
    return _MARK_NAMES.get(last, "no mark")


@lru_cache(maxsize=4096)
def _word_pattern(word: str) -> re.Pattern[str]:
    return re.compile(re.escape(word) if max(word) >= _UNSPACED else rf"(?<!\w){re.escape(word)}(?!\w)")


def _has_word(text: str, word: str) -> bool:
    return _word_pattern(word).search(text) is not None
