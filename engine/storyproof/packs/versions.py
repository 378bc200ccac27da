"""The versions of a pack's file. A pack is written as the oldest that holds it."""

from collections.abc import Mapping
from functools import cached_property

from storyproof.model.content import STRINGS, Content
from storyproof.model.records import Record
from storyproof.packs.engine_lines import CATALOG_PREFIX
from storyproof.packs.schema import (
    PACKS,
    Entry,
    entries_of,
    history_of,
    originals_of,
    record_groups,
    records_of,
)
from storyproof.registry import kind_of
from storyproof.text.lines import Texts
from storyproof.text.placeholders import escape_alternatives, template, unescape_alternatives
from storyproof.validation.language_format import any_new_record

# The second has a `history`. The third may use the story language, and have phrases of its own.
FIRST, WITH_HISTORY, WITH_LANGUAGE = VERSIONS = (1, 2, 3)
_NEW_GROUPS = {"phrases", "tags", "commands"}


class OlderTexts:
    """Before the third version, `{cycle: …}` and `{if …: …}` were plain words, and needed no backslash."""

    def __init__(self, content: Content) -> None:
        self._content = content

    @cached_property
    def _texts(self) -> Texts:
        return kind_of(self._content).texts(self._content)

    @cached_property
    def _templated(self) -> set[str]:
        return {line.key for line in self._texts.lines() if line.has_placeholders}

    def _is_templated(self, key: str) -> bool:
        """Other lines are printed as they stand. One that the campaign lacks may be a reskin's own."""
        is_known = key in self._content[STRINGS] or key in kind_of(self._content).messages
        return key in self._templated or not (is_known or key.startswith(CATALOG_PREFIX))

    def read(self, key: str, text: str) -> str:
        escaped = escape_alternatives(text)
        return escaped if escaped != text and self._is_templated(key) else text

    def written(self, key: str, entry: Entry) -> Entry | None:
        """None if no older version can hold it."""
        if "{" not in entry.text and "{" not in entry.source:
            return entry
        text, source = unescape_alternatives(entry.text), unescape_alternatives(entry.source)
        if "select" in entry.text and self._selects_by_hidden(entry.text):
            return None
        if (text, source) == (entry.text, entry.source) or not self._is_templated(key):
            return entry
        return None if text is None or source is None else entry._replace(text=text, source=source)

    def _selects_by_hidden(self, text: str) -> bool:
        names = {found.name for found in template(text).placeholders if found.style == "select"}
        return any(name in self._texts.variables and name not in self._texts.printable for name in names)


def oldest_version(content: Content, pack_id: str) -> tuple[int, Mapping[str, Entry]]:
    """Also gives the pack's lines as that version spells them."""
    entries, older, spelled = content[entries_of(pack_id)], OlderTexts(content), {}
    if content[PACKS][pack_id].phrases is not None or _has_new_records(content, pack_id):
        return WITH_LANGUAGE, entries
    for key, entry in entries.items():
        if (written := older.written(key, entry)) is None:
            return WITH_LANGUAGE, entries
        spelled[key] = written
    return WITH_HISTORY if content[history_of(pack_id)] else FIRST, spelled


def _has_new_records(content: Content, pack_id: str) -> bool:
    groups = record_groups(content, pack_id)
    tables = (
        content[table_of(pack_id, group)] for group in groups for table_of in (records_of, originals_of)
    )
    records = (record for table in tables for record in table.values() if isinstance(record, Record))
    return not _NEW_GROUPS.isdisjoint(groups) or any_new_record(records)
