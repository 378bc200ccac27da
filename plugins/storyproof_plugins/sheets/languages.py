"""The language that a heading names, and which of several locales is the one wanted."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache

from babel import Locale, UnknownLocaleError, localedata
from babel.core import get_global, parse_locale

_CODE = re.compile(r"([a-z]{2,3})(?:[-_ ]([a-z]{4}))?(?:[-_ ]([a-z]{2}|[0-9]{3}))?", re.ASCII)


class Languages:
    """Knows every language's name in English and in each of the given locales."""

    def __init__(self, locales: Iterable[str | None]) -> None:
        self.names: dict[str, str] = {}
        self.variants: dict[str, str] = {}
        for locale in (*locales, "en"):
            names, variants = _names_in(locale or "en")
            self.names |= names
            self.variants |= variants

    def locale(self, parts: Sequence[str]) -> str | None:
        """Takes a lower-case heading that is split at its brackets, such as `portuguese`, `brazil`."""
        named = next((part for part in parts if part in self.names), None)
        if named is None:
            codes = [code for part in parts if (code := _code(part))]
            # The name before a bracketed code may be in any language.
            return codes[-1] if codes and (len(parts) == 1 or _code(parts[-1]) or _code(parts[0])) else None
        locale = self.names[named]
        for part in parts:
            code = _code(part)
            if code and code.split("-")[0] == locale.split("-")[0]:
                locale = max(code, locale, key=len)
            elif part != named and part in self.variants:
                locale = _code(f"{locale}-{self.variants[part]}".lower()) or locale
        return locale


@cache
def _names_in(locale: str) -> tuple[dict[str, str], dict[str, str]]:
    """Names of languages, and names and codes of regions and scripts."""
    language, script, _ = completed(locale)
    for candidate in (f"{language}_{script}", language):
        with suppress(ValueError, UnknownLocaleError):
            speaker = Locale.parse(candidate)
            names = {name.casefold(): code.replace("_", "-") for code, name in speaker.languages.items()}
            variants = {**speaker.territories, **speaker.scripts}
            by_code = {code.casefold(): code for code in variants}
            return names, {name.casefold(): code for code, name in variants.items()} | by_code
    return {}, {}


def _code(text: str) -> str | None:
    match = _CODE.fullmatch(text)
    if not match or not localedata.exists(get_global("language_aliases").get(match[1], match[1])):
        return None
    language, script, region = match.groups("")
    if script and script.title() not in Locale("en").scripts:
        return None
    return "-".join(filter(None, (language, script.title(), region.upper())))


def completed(locale: str) -> tuple[str, str, str]:
    """Returns the language, script and region, filling in missing parts with the likeliest."""
    try:
        language, region, script, *_ = parse_locale(locale.replace("-", "_"))
    except ValueError:
        return re.split("[-_]", locale.lower())[0], "", ""
    likely = get_global("likely_subtags")
    found = likely.get(f"{language}_{script or region}") or likely.get(language) or language
    _, likely_region, likely_script, *_ = parse_locale(found)
    return language, script or likely_script or "", region or likely_region or ""


def distance(offered: str | None, wanted: str | None) -> int | None:
    """Returns 0 for the same locale, more for the same language and script, and None otherwise."""
    if not offered or not wanted:
        return None
    if offered.lower() == wanted.lower().replace("_", "-"):
        return 0
    if completed(offered)[:2] != completed(wanted)[:2]:
        return None
    return 1 if completed(offered) == completed(wanted) else 2 if "-" not in offered else 3
