"""What may be wrong with one translated line."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from storyproof.base.wording import counted, listed, quoted
from storyproof.packs.engine_lines import CURRENCY
from storyproof.packs.line_syntax import Syntax, syntax_of
from storyproof.packs.phrases import circle_from, inlined, own_phrases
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
    prose_of,
    sketches,
    template,
)

# The findings about placeholders that cannot be played share this title.
BROKEN = "broken"
CHECKS = {
    BROKEN: "Cannot be played",
    "placeholder_lost": "Placeholder lost",
    "placeholder_added": "Placeholder added",
    "form_missing": "Form missing",
    "variation_lost": "Variation lost",
    "condition_lost": "Conditional words lost",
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
        self._own_phrases = own_phrases(table.content, table.stacks[pack_id])
        self._phrases_of: object = None
        self._known_phrases: tuple[dict[str, str], dict[str, str]] = {}, {}

    def _phrases(self) -> tuple[dict[str, str], dict[str, str]]:
        """What the phrases say in the source, and in the pack."""
        if self._phrases_of is not self._table.content:
            self._phrases_of = self._table.content
            self._known_phrases = self._table.phrases_in(None), self._table.phrases_in(self._pack_id)
        return self._known_phrases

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
        if self._table.lines[row].has_placeholders and ("{" in source or "{" in text):
            # Players read the phrases as part of the line.
            source_phrases, phrases = self._phrases()
            whole_source, whole = inlined(source, source_phrases), inlined(text, phrases)
        else:
            whole_source, whole = source, text
        if (limit := self._table.max_length(row)) and (length := shown_length(whole)) > limit:
            found.append(Problem("too_long", f"It has {length:,} letters, and the limit is {limit:,}."))
        if source:
            found += self._wording(source, text, whole)
            found += [] if self._pack.is_reskin else self._looks(whole_source, whole)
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
            term
            for word, term in self._terms.items()
            if word in folded and _has_word(prose_of(source).casefold(), word)
        ]

    def _placeholders(self, row: int, source: str, text: str) -> Iterator[Problem]:
        line, (source_phrases, phrases) = self._table.lines[row], self._phrases()
        if not line.has_placeholders:
            source_phrases, phrases = {}, {}
        elif circle := self._circle(line.key, text, phrases):
            names = " → ".join(f"{{{name}}}" for name in circle)
            yield Problem(
                "circular_definition", f"Phrases use each other in a circle: {names}.", is_error=True
            )
            return
        typed, text = text, inlined(text, self._own_phrases) if line.has_placeholders else text
        parsed, original = template(text), template(source)
        errors = list(self._texts.errors(text, line.place)) if line.place and line.has_placeholders else []
        yield from (Problem(finding.code, finding.message, is_error=True) for finding in errors)
        fills = fills_of(line, kind_of(self._table.content).messages)
        if fills is not None and (why := translation_problem(text, source, self._texts.printable, fills)):
            yield Problem(UNREADABLE_CODE, why, is_error=True)
            return
        if parsed.problem or any(error.code == UNREADABLE_CODE for error in errors):
            return
        variables = self._texts.variables
        wanted, own = syntax_of(source, variables), syntax_of(typed, variables)
        whole = syntax_of(inlined(typed, phrases), variables)
        yield from _losses(wanted, own, whole, source_phrases, phrases)
        if errors:
            return
        if line.has_placeholders:
            added = own.printed - phrases.keys() - syntax_of(inlined(source, source_phrases), variables).named
        else:
            added = own.named - wanted.named
        for name in sorted(added):
            why = "the source does not" if line.has_placeholders else "in a name it is printed as it stands"
            if source or not line.has_placeholders:
                yield Problem("placeholder_added", f"This has {{{name}}}, and {why}.")
        for placeholder in parsed.placeholders:
            if placeholder.style and (missing := self._missing_forms(placeholder, original.placeholders)):
                message = f"The {placeholder.style} of {quoted(placeholder.name)} has no form for {missing}."
                yield Problem("form_missing", message)

    def _circle(self, key: str, text: str, phrases: dict[str, str]) -> list[str]:
        """A circle of the story's phrases is their own error, and not that of each line that uses one."""
        itself = {name: text for name, text_key in self._texts.phrases.items() if text_key == key}
        circle = circle_from(text, phrases | itself if itself else phrases)
        return circle if itself.keys() & circle or self._own_phrases.keys() >= set(circle) else []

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
        variable = self._texts.variables.get(placeholder.name)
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

    def _wording(self, source: str, text: str, whole: str) -> Iterator[Problem]:
        if self._is_translation and text == source and re.search(r"[^\W\d_]{2}", prose_of(source)):
            yield Problem("same_as_source", "This is the same as the source.")
        for term in self.terms_in(source):
            options = [part.strip() for part in term.target.split(";") if part.strip()]
            if options and not any(option.casefold() in prose_of(whole).casefold() for option in options):
                message = f"The glossary has {quoted(term.source)} as {listed(map(quoted, options))}."
                yield Problem("glossary_term", message)

    def _looks(self, source: str, text: str) -> Iterator[Problem]:
        """Options may come in any order and number, so it is enough that one reading agrees."""
        sources, readings = ([*filter(None, sketches(words))] or [words] for words in (source, text))

        def differ(of_source: Callable[[str], str], of_text: Callable[[str], str]) -> tuple[str, str] | None:
            was, now = list(map(of_source, sources)), list(map(of_text, readings))
            return (was[0], now[0]) if set(was).isdisjoint(now) else None

        if ("*" in source or "*" in text) and (found := differ(_emphasis, _emphasis)):
            yield Problem("emphasis_differs", "The source has {}, and this has {}.".format(*found))
        for edge, letter in (("starts", slice(1)), ("ends", slice(-1, None))):
            spaced = {words[letter].isspace() for words in sources}
            if spaced.isdisjoint(words[letter].isspace() for words in readings):
                one, other = ("The source", "this") if True in spaced else ("This", "the source")
                yield Problem(
                    "edge_spaces_differ", f"{one} {edge} with a space or a new line, and {other} does not."
                )
        found = differ(partial(_ending, language=""), partial(_ending, language=self._language))
        if found and self._language not in _UNPUNCTUATED:
            yield Problem(
                "end_punctuation_differs", "The source ends with {}, and this with {}.".format(*found)
            )


def _losses(
    wanted: Syntax, own: Syntax, whole: Syntax, source_phrases: Collection[str], phrases: Collection[str]
) -> Iterator[Problem]:
    """What the source has and the translation lacks. `whole` is the translation with its phrases' words."""
    lost = (wanted.named - whole.named - whole.tested) | (wanted.printed - whole.printed - whole.selected)
    # Another phrase, or words that depend on a variable, may say what a phrase of the source says.
    is_reworded = own.selected or own.tested or (own.printed - wanted.printed) & set(phrases)
    for name in sorted(lost - own.printed):
        if name not in source_phrases or not is_reworded:
            yield Problem("placeholder_lost", f"The source has {{{name}}}, and this does not.")
    if wanted.varies and not whole.varies:
        yield Problem(
            "variation_lost", "The source's words vary from one time to the next, and these do not."
        )
    for test, subjects in wanted.tests.items():
        if subjects and subjects.isdisjoint(whole.tested | whole.chosen_by):
            yield Problem("condition_lost", f"The source's words depend on {quoted(test)}, and these do not.")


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
