"""Placeholders in a writer's text: `{coins}`, `{coins, plural, ...}` and `{mood, select, ...}`.

A story's text may also have alternatives: variations such as `{cycle: once|twice}`, and conditional words
such as `{if gold > 9: rich|poor}`. A backslash before their opening brace makes it a plain character.

Any other brace, and every apostrophe, is a plain character.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial
from typing import Any

from storyproof.base.limits import DEPTH_LIMIT_TEXT, MAX_DEPTH
from storyproof.base.wording import did_you_mean, nearest
from storyproof.expressions.tokens import WORD, Span, TypingError
from storyproof.model.records import Scalar

PLURAL_CATEGORIES = ("zero", "one", "two", "few", "many", "other")

_OPENING = re.compile(rf"\{{(?:({WORD})\}}|\s*({WORD})\s*,\s*(plural|select)\s*,)")
_ODD_OPENING = re.compile(rf"\{{\s*{WORD}\s*,\s*(\w+)\s*,[^{{}}]*\{{")
_STYLES = ("plural", "select")
VARIATIONS = ("order", "cycle", "once", "shuffle")
# A condition may have a colon only inside quotation marks.
ALTERNATIVES = re.compile(rf'\{{(?:({"|".join(VARIATIONS)})|if\s+((?:"(?:[^"\\]|\\.)*+"|[^:{{}}"])++)): ?')
_SPECIAL = re.compile(r"[{}#|]")
_CASE = re.compile(r"\s*([^\s{}][^{}]*?)\s*\{")
_CLOSING = re.compile(r"\s*\}")
_MOST_SKETCHES = 32


@dataclass
class Case:
    selector: str
    span: Span
    parts: list[Part] = field(default_factory=list)
    # What stands between its braces.
    body: Span = (0, 0)


@dataclass(frozen=True)
class Placeholder:
    name: str
    # Where the name stands.
    span: Span
    # "plural", "select", "number" for the # of a plural, or "" to print the value.
    style: str = ""
    cases: list[Case] = field(default_factory=list)


@dataclass(frozen=True)
class Alternatives:
    # One of `VARIATIONS`, or "if".
    style: str
    # The condition of an "if", as it was typed.
    test: str
    # Where the condition stands, or else the style.
    span: Span
    # Its place among the alternatives of its text.
    number: int
    # An option's `span` is the sign before it.
    options: list[Case] = field(default_factory=list)


Part = str | Placeholder | Alternatives


def branches(part: Placeholder | Alternatives) -> list[Case]:
    return part.cases if isinstance(part, Placeholder) else part.options


class Template:
    """A parsed text. One with a `problem` still lists the placeholders that come before the problem."""

    def __init__(self, text: str, reads_alternatives: bool = True) -> None:
        """The older formats have no alternatives, so their texts are read without."""
        self.text, self._reads_alternatives = text, reads_alternatives
        self.parts: list[Part] = []
        self.placeholders: list[Placeholder] = []
        self.alternatives: list[Alternatives] = []
        # What looks like the start of alternatives and is plain text, from its brace to its colon.
        self.escaped: list[Span] = []
        # Where the braces of its placeholders stand.
        self.syntax_braces: set[int] = set()
        self.problem: TypingError | None = None
        try:
            self._read(0, self.parts, counted=None, level=0)
        except TypingError as problem:
            self.parts, self.problem = [text], problem

    def _read(
        self, position: int, parts: list[Part], counted: str | None, level: int, is_option: bool = False
    ) -> int:
        """Reads to the end of the text, of a case, or of an option, which a `|` also ends."""
        plain_braces = 0
        while special := _SPECIAL.search(self.text, position):
            parts.append(self.text[position : special.start()])
            position = special.end()
            if opening := _OPENING.match(self.text, special.start()):
                position = self._read_placeholder(opening, parts, counted, level)
            elif opening := ALTERNATIVES.match(self.text, special.start()):
                if self._reads_alternatives and not self.text.endswith("\\", 0, special.start()):
                    position = self._read_alternatives(opening, parts, counted, level)
                else:
                    self.escaped.append(opening.span())
                    before = str(parts[-1])
                    parts[-1] = f"{before[:-1] if self._reads_alternatives else before}{{"
                    plain_braces += 1
            elif (odd := _ODD_OPENING.match(self.text, special.start())) and (
                near := nearest(odd[1], _STYLES)
            ):
                raise TypingError(
                    f"There is no “{odd[1]}” form of placeholder.{did_you_mean(near)}", odd.span(1)
                )
            elif special[0] == "#" and counted:
                parts.append(Placeholder(counted, special.span(), "number"))
            elif special[0] in ("}|" if is_option else "}") and level and not plain_braces:
                return position
            else:
                plain_braces += {"{": 1, "}": -1}.get(special[0], 0)
                parts.append(special[0])
        parts.append(self.text[position:])
        return len(self.text) + is_option

    def _read_alternatives(
        self, opening: re.Match[str], parts: list[Part], counted: str | None, level: int
    ) -> int:
        span = opening.span(1 if opening[1] else 2)
        found = Alternatives(opening[1] or "if", (opening[2] or "").strip(), span, len(self.alternatives))
        if level >= MAX_DEPTH:
            raise TypingError(f"This text nests past {DEPTH_LIMIT_TEXT}.", span)
        parts.append(found)
        self.alternatives.append(found)
        start, position = opening.start(), opening.end()
        while not found.options or self.text[position - 1 : position] == "|":
            found.options.append(option := Case("", (start, position)))
            position = self._read(position, option.parts, counted, level + 1, is_option=True)
            option.body, start = (option.span[1], position - 1), position - 1
        if position > len(self.text):
            example = "{if lamp: lit|dark}" if found.test else f"{{{found.style}: once|twice}}"
            raise TypingError(f"This “{found.style}” is not closed. Write it like {example}.", span)
        if found.test and len(found.options) > 2:
            raise TypingError(
                "An “if” has at most two parts: one for when it holds, and one for when not.", span
            )
        self.syntax_braces |= {opening.start(), position - 1}
        return position

    def _read_placeholder(
        self, opening: re.Match[str], parts: list[Part], counted: str | None, level: int
    ) -> int:
        group = 1 if opening[1] else 2
        placeholder = Placeholder(opening[group], opening.span(group), opening[3] or "")
        parts.append(placeholder)
        self.placeholders.append(placeholder)
        position = opening.end()
        if not placeholder.style:
            self.syntax_braces |= {opening.start(), position - 1}
            return position
        if level >= MAX_DEPTH:
            raise TypingError(f"This text nests past {DEPTH_LIMIT_TEXT}.", placeholder.span)
        counted = placeholder.name if placeholder.style == "plural" else counted
        while start := _CASE.match(self.text, position):
            case = Case(start[1], start.span(1))
            placeholder.cases.append(case)
            position = self._read(start.end(), case.parts, counted, level + 1)
            case.body = start.end(), position - 1
            self.syntax_braces |= {start.end() - 1, position - 1}
        if closing := _CLOSING.match(self.text, position):
            self.syntax_braces |= {opening.start(), closing.end() - 1}
            return closing.end()
        example = "one {# coin} other {# coins}" if placeholder.style == "plural" else "calm {…} other {…}"
        raise TypingError(
            f"The {placeholder.style} of “{placeholder.name}” is not closed. "
            f"Write it like {{{placeholder.name}, {placeholder.style}, {example}}}.",
            placeholder.span,
        )


@lru_cache(maxsize=4096)
def template(text: str) -> Template:
    return Template(text)


def escape_alternatives(text: str) -> str:
    """Makes a text of an older format, in which `{cycle: …}` was plain words, read as it did."""
    if "{" not in text or not ALTERNATIVES.search(text):
        return text
    braces = [(start, start) for start, _ in Template(text, reads_alternatives=False).escaped]
    return respell(text, braces, "\\")


def unescape_alternatives(text: str) -> str | None:
    """The text as an older format has it. None if it has alternatives, which no older format can hold."""
    if "{" not in text or not ALTERNATIVES.search(text):
        return text
    parsed = template(text)
    backslashes = [(start - 1, start) for start, _ in parsed.escaped]
    return None if parsed.alternatives else respell(text, backslashes, "")


def plain_value(value: Scalar) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def render(
    text: str,
    values: Mapping[str, Any],
    label: Callable[[str], str],
    locale: str,
    choose: Callable[[Alternatives], int] = lambda _: 0,
) -> str:
    """`label` gives what a name prints as. `choose` gives the index of an option, or of none."""

    def spell(part: Part) -> str:
        if isinstance(part, str):
            return part
        if isinstance(part, Alternatives):
            return "".join(
                spell(inner) for option in part.options[choose(part) :][:1] for inner in option.parts
            )
        if not part.style:
            return label(part.name)
        value = values[part.name]
        if part.style == "number":
            return str(value)
        wanted = [plain_value(value), "other"]
        if part.style == "plural":
            wanted = [f"={value}", plural_rule(locale)(abs(int(value))), "other"]
        cases = (case for selector in wanted for case in part.cases if case.selector == selector)
        return "".join(map(spell, next(cases).parts))

    return "".join(map(spell, template(text).parts)) if "{" in text else text


@cache
def plural_rule(locale: str) -> Callable[[int], str]:
    """Raises `ValueError` for a language that CLDR does not know."""
    from babel import Locale, UnknownLocaleError

    try:
        return Locale.parse(locale.replace("-", "_")).plural_form
    except UnknownLocaleError as unknown:
        language = re.split("[-_]", locale)[0]
        if language == locale:
            raise ValueError(locale) from unknown
        return plural_rule(language)


def respell(text: str, spans: list[Span], word: str) -> str:
    edges = [0, *(edge for span in sorted(spans) for edge in span), len(text)]
    return word.join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def rename_placeholder(text: str, old: str, new: str) -> str:
    if "{" not in text:
        return text
    return respell(
        text,
        [placeholder.span for placeholder in template(text).placeholders if placeholder.name == old],
        new,
    )


def rename_selector(text: str, name: str, old: str, new: str) -> str:
    if "{" not in text:
        return text
    selects = [
        placeholder
        for placeholder in template(text).placeholders
        if placeholder.name == name and placeholder.style == "select"
    ]
    return respell(
        text,
        [case.span for placeholder in selects for case in placeholder.cases if case.selector == old],
        new,
    )


def as_option(text: str) -> str:
    """A `|` would end an option, so each that is not inside other syntax becomes a sign that looks alike."""
    if "|" not in text:
        return text
    parsed = Template(f"{{order: {text}}}")
    if parsed.problem:
        return text
    options = parsed.alternatives[0].options
    start = options[0].span[1]
    return respell(text, [(option.span[0] - start, option.span[1] - start) for option in options[1:]], "∣")


def _flattened(text: str, spell_options: Callable[[Alternatives, list[str]], str]) -> str:
    def spell(parts: list[Part]) -> str:
        return "".join(map(spell_part, parts))

    def spell_part(part: Part) -> str:
        if isinstance(part, str):
            return part
        if isinstance(part, Alternatives):
            return spell_options(part, [spell(option.parts) for option in part.options])
        return spell(part.cases[-1].parts) if part.cases else f"{{{part.name}}}"

    return spell(template(text).parts)


def sketch(text: str, between: str | None = None) -> str:
    """The text at a glance, with only the last form of each plural and select.

    It has each first option, or with `between`, all options with that between them.
    """
    if "{" not in text:
        return text
    return _flattened(
        text, lambda _, texts: texts[0] if between is None else between.join(filter(None, texts))
    )


def sketches(text: str) -> list[str]:
    """Sketches with the first options, with the second, and so on. A short list of options starts again."""
    if "{" not in text:
        return [text]

    def count(found: Alternatives) -> int:
        return 2 if found.style == "if" else len(found.options)

    def pick(index: int, found: Alternatives, texts: list[str]) -> str:
        return [*texts, ""][index % count(found)]

    most = min(max(map(count, template(text).alternatives), default=1), _MOST_SKETCHES)
    return [_flattened(text, partial(pick, index)) for index in range(most)]


def syntax_spans(text: str) -> list[Span]:
    """Where all stands that is not prose: names, keywords, conditions and the signs round them.

    The spans are in order, and no two touch.
    """
    if "{" not in text:
        return []
    parsed = template(text)
    spans = [(brace, brace + 1) for brace in parsed.syntax_braces]
    # If one of these words changed, players would see the backslash before them.
    spans += [(start - 1, end) for start, end in parsed.escaped]
    spans += [option.span for found in parsed.alternatives for option in found.options]
    for placeholder in parsed.placeholders:
        start = text.rindex("{", 0, placeholder.span[0])
        opening = _OPENING.match(text, start)
        spans.append(opening.span() if opening else placeholder.span)
        for case in placeholder.cases:
            is_closed = case.body != (0, 0)
            spans.append((start, case.body[0] if is_closed else case.span[1]))
            start = case.body[1]
        if placeholder.cases and start and (closing := _CLOSING.match(text, start + 1)):
            spans.append((start, closing.end()))
    holders: list[Placeholder | Alternatives] = [*parsed.placeholders, *parsed.alternatives]
    for holder in holders:
        inner = (part for case in branches(holder) for part in case.parts)
        spans += [part.span for part in inner if isinstance(part, Placeholder) and part.style == "number"]
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def prose_of(text: str) -> str:
    """The words of every form and option, with a space for each stretch of syntax."""
    return respell(text, syntax_spans(text), " ") if "{" in text else text
