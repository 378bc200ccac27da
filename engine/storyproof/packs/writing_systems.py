"""Which writing systems a language uses, and which a text is in."""

import unicodedata
from functools import cache
from itertools import groupby

from storyproof.text.languages import language_name, language_of

LATIN = "Latin"
HAN, KANA = "Chinese", "Japanese"
# A script is known by the first word of Unicode's names for its letters.
_NAMES = {"CJK": HAN, "BOPOMOFO": HAN, "HIRAGANA": KANA, "KATAKANA": KANA, "HANGUL": "Korean"}
# What a language mixes in, though its own name has none of it.
_MIXED_IN = {"ja": KANA, "ko": HAN}


@cache
def script_of(character: str) -> str | None:
    """None for what is no letter. Wide and narrow letters count as the usual ones."""
    letter = unicodedata.normalize("NFKC", character)[0]
    if not character.isalpha() or unicodedata.category(letter) not in ("Lu", "Ll", "Lo"):
        return None
    word = unicodedata.name(letter, "CJK").split()[0]
    return _NAMES.get(word, word.title())


def scripts_in(text: str) -> set[str]:
    return {script for script in map(script_of, set(text)) if script}


def words_in(text: str) -> list[tuple[str, str]]:
    """Gives each run of letters as a pair of its script and its letters."""
    return [(script, "".join(letters)) for script, letters in groupby(text, script_of) if script]


@cache
def scripts_of(locale: str) -> frozenset[str]:
    """Those that it writes its own name in. Serbian has two, unless the locale names one of them."""
    from babel.localedata import locale_identifiers

    language, locales = language_of(locale), [locale]
    if not any(len(part) == 4 for part in locale.split("-")):
        variants = (code.partition("_") for code in locale_identifiers())
        locales += [
            f"{base}-{script}" for base, _, script in variants if base == language and len(script) == 4
        ]
    names = "".join(language_name(language, in_language=code) for code in locales)
    # Where CLDR has no name, the code comes back, and nothing is known.
    if names == language:
        return frozenset()
    return frozenset(scripts_in(names) | ({_MIXED_IN[language]} if language in _MIXED_IN else set()))
