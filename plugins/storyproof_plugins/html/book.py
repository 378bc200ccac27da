"""All that a page knows of a story, as JSON. `runtime/book.js` reads it."""

from collections.abc import Iterable, Sequence
from typing import Any

from storyproof.formats import Edition
from storyproof.narrative.program_json import text_tests_json
from storyproof.text.languages import is_right_to_left, list_patterns
from storyproof.text.placeholders import Alternatives, Part, plural_rule, template

_CATALOG_LINES = ("title", "description", "duration", "contentNotice")


def book_of(editions: Sequence[Edition]) -> dict[str, Any]:
    """A game's program is held once, and so is a line that an edition shares with the first."""
    first, games, entries = editions[0], {}, []
    tests_by_game: dict[object, set[tuple[str, str]]] = {}
    for edition in editions:
        identity, tests = tuple(edition.reskins.items()), _tests_in(edition)
        if identity not in games:
            tests_by_game[identity] = tests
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
        if tests != tests_by_game[identity]:
            entries[-1]["textTests"] = text_tests_json(edition.program())
    source = next((edition for edition in editions if not edition.packs), first)
    locales = {locale for edition in editions for locale in (edition.locale, *edition.locales.values())}
    return {
        "header": {key: value for key, value in first.campaign["campaign"].items() if key != "content"},
        "catalog": source.campaign["catalog"] | {"locale": source.locale},
        "games": list(games.values()),
        "editions": entries,
        "languages": {locale: language(locale) for locale in sorted(locales)},
        "templates": templates_of(text for edition in editions for text in edition.strings.values()),
    }


def templates_of(texts: Iterable[str]) -> dict[str, list[Any]]:
    """Texts are parsed here, so that there is one parser of placeholders."""
    braced = sorted({text for text in texts if "{" in text})
    return {text: _parts(template(text).parts) for text in braced if _is_template(text)}


def _tests_in(edition: Edition) -> set[tuple[str, str]]:
    """The conditions of its conditional words, each with the key of its text."""
    texts = ((key, text) for key, text in edition.strings.items() if "{if" in text)
    return {(key, part.test) for key, text in texts for part in template(text).alternatives if part.test}


def _is_template(text: str) -> bool:
    """Whether it reads otherwise than it is written. An escaped brace is enough for that."""
    parsed = template(text)
    return bool(parsed.placeholders or parsed.alternatives or parsed.escaped)


def language(locale: str) -> dict[str, Any]:
    """With the engine's plural rules as a syntax tree, because a browser's may differ or be missing."""
    rule: Any = plural_rule(locale)
    return {
        "direction": "rtl" if is_right_to_left(locale) else "ltr",
        "plurals": rule.abstract,
        "lists": list_patterns(locale),
    }


def _parts(parts: Sequence[Part]) -> list[Any]:
    return [_part(part) for part in parts if part]


def _part(part: Part) -> Any:
    if isinstance(part, str):
        return part
    if isinstance(part, Alternatives):
        options = [_parts(option.parts) for option in part.options]
        return {"style": part.style, "test": part.test, "number": part.number, "options": options}
    cases = [[case.selector, _parts(case.parts)] for case in part.cases]
    return {"name": part.name, "style": part.style, "cases": cases}
