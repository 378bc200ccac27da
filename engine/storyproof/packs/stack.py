"""Packs in order, each after those it depends on, and the content that they make."""

from collections.abc import Iterable, Sequence
from typing import Any

from storyproof.base.canonical_json import json_hash
from storyproof.base.errors import ContentError, FileError, StoryproofError
from storyproof.base.json_text import dump_json
from storyproof.base.wording import did_you_mean, listed, nearest, quoted
from storyproof.model.content import STRINGS, Content
from storyproof.model.envelope import ENVELOPE, RESKINS, STRING_LOCALES, campaign_locale
from storyproof.model.records import Record
from storyproof.packs.engine_lines import CATALOG_PREFIX, catalog_lines, source_of
from storyproof.packs.pack_json import records_json
from storyproof.packs.phrases import inlined, own_phrases
from storyproof.packs.pseudo import MIRRORED_LOCALE, PSEUDO_PACKS, pseudo_text
from storyproof.packs.schema import (
    PACKS,
    UNREADABLE_PACKS,
    Dependency,
    entries_of,
    record_groups,
    records_of,
    without_packs,
)
from storyproof.registry import kind_of
from storyproof.text.braces import fills_of, has_braces, translation_problem
from storyproof.text.languages import language_of
from storyproof.text.lines import SourceLine


class StackError(ContentError):
    def __init__(self, message: str, code: str = "", pack_id: str = "") -> None:
        super().__init__(message)
        self.code, self.pack_id = code, pack_id


def require_pack(content: Content, pack_id: str) -> None:
    if problem := content[UNREADABLE_PACKS].get(pack_id):
        raise FileError(problem)
    if pack_id not in content[PACKS]:
        known = f" There is {listed(sorted(content[PACKS]), 'and')}." if content[PACKS] else ""
        hint = did_you_mean(nearest(pack_id, content[PACKS])) or known
        raise StoryproofError(f"There is no pack called “{pack_id[:80]}”.{hint}")


def stack_of(content: Content, pack_ids: Iterable[str]) -> list[str]:
    """Lowest first. Raises `StackError` for a cycle, a missing dependency or a version clash."""
    stack: dict[str, None] = {}
    for top in pack_ids:
        require_pack(content, top)
        path = [top]
        while path:
            wanted = content[PACKS][path[-1]].depends_on or ()
            for dependency in wanted:
                _require_dependency(content, path, dependency)
            if waiting := next((dependency.id for dependency in wanted if dependency.id not in stack), None):
                path.append(waiting)
            else:
                stack.setdefault(path.pop())
    return list(stack)


def stack_or_alone(content: Content, pack_id: str) -> list[str]:
    """For editing, which goes on while a pack's dependencies are broken."""
    try:
        return stack_of(content, [pack_id])
    except StackError:
        return [pack_id]


def _require_dependency(content: Content, path: list[str], wanted: Dependency) -> None:
    needs = f"The pack {quoted(path[-1])} depends on {quoted(wanted.id)}"
    if wanted.id in path:
        circle = " → ".join([*path[path.index(wanted.id) :], wanted.id])
        raise StackError(f"Packs depend on each other in a circle: {circle}.", "pack_cycle", path[-1])
    if (pack := content[PACKS].get(wanted.id)) is None:
        hint = did_you_mean(nearest(wanted.id, content[PACKS].keys() - {path[-1]}))
        why = (
            "which cannot be read." if wanted.id in content[UNREADABLE_PACKS] else f"which is missing.{hint}"
        )
        raise StackError(f"{needs}, {why}", "pack_missing_dependency", path[-1])
    if wanted.version:
        least, found = _numbers(wanted.version), _numbers(pack.version)
        if found < least or found[0] != least[0]:
            message = f"{needs} {wanted.version} or a later {least[0]}.x, and that pack is {pack.version}."
            raise StackError(message, "pack_version_clash", path[-1])


def _numbers(version: str) -> list[int]:
    return [*map(int, version.split(".")), 0, 0][:3]


def with_records(content: Content, stack: Sequence[str]) -> Content:
    """The stack's mechanics in the campaign's own words, with the texts that only its records have."""
    kind, result, hashes = kind_of(content), content, {}
    for pack_id in stack:
        for group in record_groups(content, pack_id):
            merged = {
                **kind.records(result, group),
                **dict(sorted(content[records_of(pack_id, group)].items())),
            }
            kept = {key: record for key, record in merged.items() if isinstance(record, Record)}
            result = kind.with_records(result, group, kept)
            hashes[pack_id] = json_hash(dump_json(records_json(content, pack_id)).decode())[:16]
    if not hashes:
        return content
    texts = kind.texts(result)
    own_lines = {line.key: line for line in texts.lines() if line.key not in content[STRINGS]}
    strings = dict(content[STRINGS])
    for pack_id in stack:
        entries, phrases = (
            content[entries_of(pack_id)],
            own_phrases(content, stack_or_alone(content, pack_id)),
        )
        for key in own_lines.keys() & entries.keys():
            text, fills = entries[key].text, fills_of(own_lines[key], kind.messages)
            text = inlined(text, phrases) if fills is None else text
            below = strings.get(key) or kind.messages.get(key, "")
            if below and translation_problem(text, below, texts.printable, fills):
                continue
            if key not in strings or text:
                strings[key] = text
    return Content({**result.tables, STRINGS.name: strings, RESKINS.name: hashes})


def shown_lines(reskinned: Content, pack_id: str) -> dict[str, str]:
    """The lines of a pack that players get: no draft, and none whose braces cannot be read.

    `reskinned` is what `with_records` gives for the stack that is played.
    """
    entries = reskinned[entries_of(pack_id)]
    shown = {key: entry.text for key, entry in entries.items() if entry.text and entry.state != "draft"}
    if braced := [key for key, text in shown.items() if has_braces(text)]:
        kind = kind_of(reskinned)
        texts = kind.texts(reskinned)
        templated = {line.key: line for line in texts.lines() if line.has_placeholders}
        phrases = own_phrases(reskinned, stack_or_alone(reskinned, pack_id))
        for key in braced:
            if key in templated:
                shown[key] = inlined(shown[key], phrases)
            fills = fills_of(templated.get(key) or SourceLine(key), kind.messages)
            if translation_problem(shown[key], source_of(reskinned, key), texts.printable, fills):
                del shown[key]
    return shown


def apply_packs(content: Content, pack_ids: Sequence[str]) -> Content:
    """What the engine plays. A line that is not shown falls back to the pack below, then to the source."""
    if not pack_ids:
        return content
    is_pseudo = pack_ids[-1] in PSEUDO_PACKS and pack_ids[-1] not in content[PACKS]
    stack = stack_of(content, pack_ids[:-1] if is_pseudo else pack_ids)
    result = with_records(content, stack)
    own_locale = campaign_locale(content)
    locale = content[PACKS][stack[-1]].locale if stack else own_locale
    catalog, messages = catalog_lines(content), kind_of(content).messages
    strings = {**result[STRINGS], **catalog}
    written_in = {key: own_locale for key, text in content[STRINGS].items() if "{" in text}
    for pack_id in stack:
        for key, text in shown_lines(result, pack_id).items():
            if key in strings or key in messages:
                strings[key] = text
                if "{" in text:
                    written_in[key] = content[PACKS][pack_id].locale
    if is_pseudo:
        is_mirrored = PSEUDO_PACKS[pack_ids[-1]][1]
        strings = {key: pseudo_text(text, is_mirrored) for key, text in (messages | strings).items()}
        locale = MIRRORED_LOCALE if is_mirrored else locale
    listing = {key.removeprefix(CATALOG_PREFIX): strings.pop(key) for key in catalog}
    foreign = {
        key: written
        for key, written in written_in.items()
        if written != locale and "{" in strings.get(key, "")
    }
    tables: dict[str, dict[str, Any]] = {
        STRINGS.name: strings,
        STRING_LOCALES.name: foreign,
        ENVELOPE.name: {"": _envelope(content, strings, listing, locale)},
    }
    return Content({**without_packs(result).tables, **tables})


def _envelope(content: Content, strings: dict[str, str], listing: dict[str, str], locale: str) -> Record:
    """The catalog's title and description follow the lines that say the same."""
    envelope = content.one(ENVELOPE)
    catalog, changes = envelope.catalog, dict(listing)
    for key, text in content[STRINGS].items():
        if text and text in (catalog.title, catalog.description) and strings[key] != text:
            changes["title" if text == catalog.title else "description"] = strings[key]
    if locale != campaign_locale(content):
        changes["locale"] = locale
    return envelope.edited(catalog=catalog.edited(**changes))


def is_same_language(content: Content, pack_id: str) -> bool:
    return language_of(content[PACKS][pack_id].locale) == language_of(campaign_locale(content))
