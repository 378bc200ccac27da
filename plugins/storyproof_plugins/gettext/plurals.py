"""Converts between gettext's numbered plural forms and `{n, plural, …}` with its CLDR categories."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from gettext import c2py

from babel import UnknownLocaleError
from babel.messages.plurals import get_plural

from storyproof.text.placeholders import PLURAL_CATEGORIES, Placeholder, Template, plural_rule

_HEADER = re.compile(r"nplurals\s*=\s*([1-9][0-9]?)\s*;\s*plural\s*=([^;]+)")
# Zero comes last so that it loses a tie: languages disagree most about it.
_NUMBERS = (*range(1, 201), 1000, 100_000, 1_000_000, 0)
_MOST_EXACT_CASES = 3
# One language for each common rule, to recognise the rule of a file that names no language.
_TYPICAL_LANGUAGES = ("ja", "en", "fr", "ru", "pl", "cs", "lt", "lv", "ro", "sl", "he", "ga", "ar")


@dataclass(frozen=True)
class Forms:
    count: int
    # Maps each selector, in written order, to the index of the form that holds its text.
    indexes: Mapping[str, int]
    # Categories that apply only to millions, as in French. They are left out where they repeat `other`.
    rare: frozenset[str]

    def joined(self, variable: str, texts: Sequence[str]) -> str:
        cases = {selector: texts[index] for selector, index in self.indexes.items()}
        repeats = {selector for selector in self.rare if cases[selector] == cases["other"]}
        return join_plural(
            variable, {selector: text for selector, text in cases.items() if selector not in repeats}
        )

    def split(self, variable: str, text: str) -> list[str] | None:
        """Returns the forms, or None if `joined` would not give exactly this text back."""
        _, cases = split_plural(text)
        if "other" not in cases:
            return None
        selectors = {index: selector for selector, index in reversed(list(self.indexes.items()))}
        texts = [cases.get(selectors.get(index, "other"), cases["other"]) for index in range(self.count)]
        return texts if all(texts) and self.joined(variable, texts) == text else None


def join_plural(variable: str, cases: Mapping[str, str]) -> str:
    spelled = " ".join(f"{selector} {{{text}}}" for selector, text in cases.items())
    return f"{{{variable}, plural, {spelled}}}"


def split_plural(text: str) -> tuple[str, dict[str, str]]:
    """Returns the variable and the cases, if the text is one plural spelled as `join_plural` spells it."""
    if text.startswith("{") and ", plural, " in text:
        parts = [part for part in Template(text).parts if part]
        if len(parts) == 1 and isinstance(plural := parts[0], Placeholder) and plural.cases:
            ends = [case.span[0] - len("} ") for case in plural.cases[1:]] + [-len("}}")]
            cases = {
                case.selector: text[case.span[1] + len(" {") : end]
                for case, end in zip(plural.cases, ends, strict=True)
            }
            if join_plural(plural.name, cases) == text:
                return plural.name, cases
    return "", {}


def usual_header(locale: str | None) -> str:
    for candidate in (locale or "en", re.split("[-_]", locale or "en")[0]):
        with suppress(ValueError, UnknownLocaleError):
            return get_plural(candidate.replace("-", "_")).plural_forms
    return usual_header("en")


def declared_count(header: str) -> int | None:
    return int(match[1]) if (match := _HEADER.search(header)) else None


def plural_forms(header: str, locale: str | None) -> Forms:
    """Raises `ValueError` for a formula that does not work."""
    match = _HEADER.search(header)
    if match is None:
        raise ValueError(header)
    count = int(match[1])
    try:
        formula = c2py(match[2].strip())
        index_of = {number: formula(number) for number in _NUMBERS}
    except (ArithmeticError, SyntaxError) as error:
        raise ValueError(header) from error
    if not all(0 <= index < count for index in index_of.values()):
        raise ValueError(header)

    rule = _rule(locale, index_of)
    votes: dict[str, Counter[int]] = defaultdict(Counter)
    for number, index in index_of.items():
        votes[rule(number)][index] += 1
    indexes = {
        category: votes[category].most_common(1)[0][0] for category in PLURAL_CATEGORIES if category in votes
    }
    # In Russian and Polish `other` is for fractions, which only some files have a form for.
    unreached = set(range(count)) - set(index_of.values())
    indexes.setdefault("other", max(unreached, default=Counter(index_of.values()).most_common(1)[0][0]))
    indexes = {f"={number}": index_of[number] for number in _exceptions(index_of, rule, indexes)} | indexes
    rare = set(votes) - {rule(number) for number in range(200)} - {"other"}
    return Forms(count, indexes, frozenset(rare))


def _exceptions(
    index_of: Mapping[int, int], rule: Callable[[int], str], indexes: Mapping[str, int]
) -> list[int]:
    """Returns the numbers that need an exact case, because their form is not their category's."""
    strays = [number for number, index in index_of.items() if index != indexes[rule(number)]]
    if len(strays) <= _MOST_EXACT_CASES:
        return sorted(strays)
    alone = [number for number in strays if index_of[number] not in indexes.values()]
    return sorted({*(alone if len(alone) <= _MOST_EXACT_CASES else ()), *({0} & {*strays})})


def _rule(locale: str | None, index_of: Mapping[int, int]) -> Callable[[int], str]:
    with suppress(ValueError):
        return plural_rule(locale or "")
    for rule in map(plural_rule, _TYPICAL_LANGUAGES):
        pairs = {(rule(number), index_of[number]) for number in range(200)}
        if len(pairs) == len(dict(pairs)) == len(set(index_of.values())):
            return rule
    return plural_rule("en")
