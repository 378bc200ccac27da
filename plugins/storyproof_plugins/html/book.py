"""All that a page knows of a story, as JSON. `runtime/book.js` reads it."""

from collections.abc import Sequence
from typing import Any

from storyproof.formats import Edition
from storyproof.text.languages import is_right_to_left
from storyproof.text.placeholders import Part, plural_rule, template

_CATALOG_LINES = ("title", "description", "duration", "contentNotice")


def book_of(editions: Sequence[Edition]) -> dict[str, Any]:
    """A game's program is held once, and so is a line that an edition shares with the first."""
    first, games, entries = editions[0], {}, []
    for edition in editions:
        identity = tuple(edition.reskins.items())
        if identity not in games:
            games[identity] = {
                "reskins": dict(identity),
                "descriptionKey": edition.campaign["campaign"]["content"]["descriptionKey"],
                "program": edition.program(),
            }
        own = {
            key: text
            for key, text in edition.strings.items()
            if edition is first or first.strings.get(key) != text
        }
        entries.append(
            {
                "packs": edition.packs,
                "name": edition.name,
                "locale": edition.locale,
                "credit": edition.credit,
                "isReskin": edition.is_reskin,
                "game": list(games).index(identity),
                "catalog": {name: edition.campaign["catalog"][name] for name in _CATALOG_LINES},
                "strings": own,
                "locales": dict(edition.locales),
            }
        )
    source = next((edition for edition in editions if not edition.packs), first)
    locales = {locale for edition in editions for locale in (edition.locale, *edition.locales.values())}
    texts = sorted({text for edition in editions for text in edition.strings.values() if "{" in text})
    return {
        "header": {key: value for key, value in first.campaign["campaign"].items() if key != "content"},
        "catalog": source.campaign["catalog"] | {"locale": source.locale},
        "games": list(games.values()),
        "editions": entries,
        "languages": {locale: language(locale) for locale in sorted(locales)},
        # Parsed here, so that there is one parser of placeholders.
        "templates": {text: _parts(template(text).parts) for text in texts if template(text).placeholders},
    }


def language(locale: str) -> dict[str, Any]:
    """With the engine's plural rules as a syntax tree, because a browser's may differ or be missing."""
    rule: Any = plural_rule(locale)
    return {"direction": "rtl" if is_right_to_left(locale) else "ltr", "plurals": rule.abstract}


def _parts(parts: Sequence[Part]) -> list[Any]:
    return [
        part
        if isinstance(part, str)
        else {
            "name": part.name,
            "style": part.style,
            "cases": [[case.selector, _parts(case.parts)] for case in part.cases],
        }
        for part in parts
        if part
    ]
