"""What CLDR knows of a language."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from storyproof.text.placeholders import PLURAL_CATEGORIES, plural_rule

if TYPE_CHECKING:
    from babel import Locale

# Every plural rule repeats within this, but for forms that only millions take.
_NUMBERS = range(201)


@cache
def _locale(code: str) -> "Locale | None":
    from babel import Locale, UnknownLocaleError

    if not re.fullmatch(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})*", code):
        return None
    try:
        return Locale.parse(code.replace("-", "_"))
    except (UnknownLocaleError, ValueError):
        return None


def standard_code(code: str) -> str | None:
    """`pt_br` as `pt-BR`. None if there is no such locale."""
    locale = _locale(code.strip())
    return str(locale).replace("_", "-") if locale else None


def language_name(code: str, in_language: str = "en") -> str:
    locale = _locale(code)
    return (locale and locale.get_display_name(_locale(in_language) or "en")) or code


def is_right_to_left(code: str) -> bool:
    locale = _locale(code) or _locale(language_of(code))
    return locale is not None and locale.text_direction == "rtl"


def language_of(code: str) -> str:
    return re.split("[-_]", code)[0].lower()


def locales_by_name() -> dict[str, str]:
    from babel.localedata import locale_identifiers

    english = _locale("en")
    assert english
    names = {}
    for code in locale_identifiers():
        language, *rest = code.split("_")
        parts = [english.territories.get(subtag) or english.scripts.get(subtag) for subtag in rest]
        if language in english.languages and all(parts):
            detail = f" ({', '.join(map(str, parts))})" if parts else ""
            names[f"{english.languages[language]}{detail}"] = code.replace("_", "-")
    return dict(sorted(names.items()))


@cache
def plural_examples(code: str) -> dict[str, list[int]]:
    """The forms that whole numbers take, in order, each with the numbers that take it."""
    rule, found = plural_rule(code if _locale(language_of(code)) else "en"), defaultdict(list)
    for number in _NUMBERS:
        found[rule(number)].append(number)
    return {category: found[category] for category in PLURAL_CATEGORIES if category in found}


@cache
def list_patterns(locale: str) -> dict[str, str]:
    """CLDR's patterns for a list with "and": `2`, `start`, `middle` and `end`, each with {0} and {1}."""
    from babel import Locale, UnknownLocaleError

    for code in (locale.replace("-", "_"), language_of(locale)):
        with suppress(UnknownLocaleError, ValueError):
            patterns = Locale.parse(code).list_patterns["standard"]
            return {part: patterns[part] for part in ("2", "start", "middle", "end")}
    return list_patterns("en")


def joined_list(items: Sequence[str], locale: str) -> str:
    if len(items) < 2:
        return "".join(items)
    patterns = list_patterns(locale)
    text = patterns["2" if len(items) == 2 else "start"].format(*items[:2])
    for position, item in enumerate(items[2:], 3):
        text = patterns["end" if position == len(items) else "middle"].format(text, item)
    return text
