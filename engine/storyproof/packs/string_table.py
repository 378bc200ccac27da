"""Every line of a campaign in story order, and how each pack stands with it."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Literal

from storyproof.base.gc_pause import paused_collector
from storyproof.model.content import STRINGS, Content
from storyproof.model.editor_state import LINE_NOTES, POSITIONS, VOICE
from storyproof.model.patch import Patch
from storyproof.packs.engine_lines import catalog_lines, role_of
from storyproof.packs.phrases import own_phrases
from storyproof.packs.schema import PACKS, Entry, entries_of, is_history_table, is_pack_table
from storyproof.packs.stack import stack_or_alone, with_records
from storyproof.registry import kind_of
from storyproof.runtime.playthrough import PLAYTESTS
from storyproof.text.lines import LineContext, SourceLine, Texts
from storyproof.text.words import word_count

# None where a line is nothing to a pack: another pack's own or obsolete one, or of a record that it removes.
Status = Literal["missing", "draft", "stale", "inherited", "translated", "reviewed", "obsolete"]
STATUSES: tuple[Status, ...] = (
    "missing",
    "draft",
    "stale",
    "inherited",
    "translated",
    "reviewed",
    "obsolete",
)
TO_DO: tuple[Status, ...] = ("missing", "draft", "stale")
DONE: tuple[Status, ...] = ("inherited", "translated", "reviewed")

_NO_BEARING = (POSITIONS.name, PLAYTESTS.name, LINE_NOTES.name, VOICE.name)


class _WhenAsked(dict[str, list[Status | None]]):
    def __init__(self, make: Callable[[str], list[Status | None]]) -> None:
        self._make = make

    def __missing__(self, pack_id: str) -> list[Status | None]:
        return self.setdefault(pack_id, self._make(pack_id))


class StringTable:
    """Rows are the campaign's lines, then those that packs add, then translations of deleted lines."""

    @paused_collector()
    def __init__(self, content: Content) -> None:
        self.content = content
        self._texts, self._messages = kind_of(content).texts(content), kind_of(content).messages_in(content)
        strings, lines = content[STRINGS], _first_uses(self._texts)
        self._catalog = catalog_lines(content)
        unused = sorted(strings.keys() - lines.keys() - self._messages.keys())
        lines |= {
            key: SourceLine(key) for key in (*unused, *self._catalog, *self._messages) if key not in lines
        }
        texts = self._catalog | self._messages | {key: text for key, text in strings.items() if text}
        self.lines = [line for key, line in lines.items() if key in texts]
        self.row_of = {line.key: row for row, line in enumerate(self.lines)}
        self.stacks = {pack_id: stack_or_alone(content, pack_id) for pack_id in sorted(content[PACKS])}
        self.texts_in: dict[str, Texts] = {}
        self._own_keys: dict[str, set[str]] = {}
        # The lines of the records that a pack takes out.
        self._gone_keys: dict[str, set[str]] = {}
        self._described_by: dict[str, Texts] = {}
        for pack_id, stack in self.stacks.items():
            self._add_own_lines(pack_id, with_records(content, stack))
        for pack_id in self.stacks:
            self._add(map(SourceLine, sorted(content[entries_of(pack_id)].keys() - self.row_of.keys())))
        self.sources = [texts.get(line.key, "") for line in self.lines]
        self.statuses = _WhenAsked(lambda pack_id: self._statuses(pack_id, range(len(self.lines))))

    def _add_own_lines(self, pack_id: str, reskinned: Content) -> None:
        texts, own = self._texts, {}
        self._gone_keys[pack_id] = set()
        if reskinned is not self.content:
            texts = kind_of(reskinned).texts(reskinned)
            used = _first_uses(texts)
            self._gone_keys[pack_id] = _first_uses(self._texts).keys() - used.keys()
            own = {key: line for key, line in used.items() if key not in self.content[STRINGS]}
            self._described_by = dict.fromkeys(own, texts) | self._described_by
            self._add(own.values())
        self.texts_in[pack_id], self._own_keys[pack_id] = texts, set(own)

    def _add(self, lines: Iterable[SourceLine]) -> None:
        for line in lines:
            if self.row_of.setdefault(line.key, len(self.lines)) == len(self.lines):
                self.lines.append(line)

    def _statuses(self, pack_id: str, rows: Iterable[int]) -> list[Status | None]:
        entries, own = self.content[entries_of(pack_id)], self._own_keys[pack_id]
        lines, sources, has_below = self.lines, self.sources, len(self.stacks[pack_id]) > 1

        def status(row: int) -> Status | None:
            key = lines[row].key
            entry = entries.get(key)
            if not sources[row] and key not in own:
                return "obsolete" if entry and entry.text else None
            if entry and entry.text:
                return entry.state if entry.source == sources[row] else "stale"
            if key in self._gone_keys[pack_id]:
                return None
            return "inherited" if has_below and self.inherited(pack_id, key) else "missing"

        return list(map(status, rows))

    def follow(self, content: Content, patch: Patch) -> list[int] | None:
        """Takes in an edit and gives the rows that changed. None means that a new table is needed."""
        rows = set()
        for table, key, before, after in patch.entries:
            if is_history_table(table):
                continue
            is_entry = is_pack_table(table) and table.count(":") == 1
            if (is_entry or (table == STRINGS.name and before and after)) and key in self.row_of:
                rows.add(self.row_of[key])
            elif table not in _NO_BEARING:
                return None
        if patch.within(STRINGS) and catalog_lines(content) != self._catalog:
            return None
        self.content = content
        for entry in patch.within(STRINGS):
            self.sources[self.row_of[entry.key]] = entry.after
            self.__dict__.pop("rows_by_source", None)
            self.__dict__.pop("words", None)
        for pack_id, statuses in self.statuses.items():
            for row, status in zip(rows, self._statuses(pack_id, rows), strict=True):
                statuses[row] = status
        return sorted(rows)

    def status(self, pack_id: str, row: int) -> Status | None:
        return self._statuses(pack_id, [row])[0]

    def entry(self, pack_id: str, row: int) -> Entry | None:
        return self.content[entries_of(pack_id)].get(self.lines[row].key)

    def inherited(self, pack_id: str, key: str) -> tuple[str, Entry] | None:
        """The pack below that a line falls back to, and its entry."""
        for below in self.stacks[pack_id][-2::-1]:
            entry = self.content[entries_of(below)].get(key)
            if entry and entry.text and entry.state != "draft":
                return below, entry
        return None

    def text_in(self, pack_id: str, key: str, with_drafts: bool = True) -> str:
        """Gives the translator's text so far, or else what the line falls back to."""
        entry, below = self.content[entries_of(pack_id)].get(key), self.inherited(pack_id, key)
        own = entry and (with_drafts or entry.state != "draft") and entry.text
        return own or (below[1].text if below else self.content[STRINGS].get(key, ""))

    def phrases_in(self, pack_id: str | None) -> dict[str, str]:
        """What each phrase says to the players of a pack, with its own ones. With no pack, in the source."""
        if pack_id is None:
            return {name: self.content[STRINGS].get(key, "") for name, key in self._texts.phrases.items()}
        keys = self.texts_in[pack_id].phrases
        shared = {name: self.text_in(pack_id, key, with_drafts=False) for name, key in keys.items()}
        return shared | own_phrases(self.content, self.stacks[pack_id])

    def max_length(self, row: int) -> int | None:
        note = self.content[LINE_NOTES].get(self.lines[row].key)
        return note.max_length if note else None

    def scene(self, row: int) -> str:
        key, place, _ = self.lines[row]
        if place:
            return self._described_by.get(key, self._texts).scene(place)
        if key in self._catalog:
            return "Before the game"
        return "The engine" if key in self._messages else "Not in the story"

    def context(self, row: int, with_leads: bool = True) -> LineContext:
        key, place, _ = self.lines[row]
        if place:
            texts = self._described_by.get(key, self._texts)
            strings = self.content[STRINGS]
            context = texts.context(place, strings)
            return replace(context, leads_here=texts.leads_to(place, strings)) if with_leads else context
        if key in self._messages or key in self._catalog:
            return LineContext(self.scene(row), role_of(self.content, key))
        return LineContext(self.scene(row), "Unused text" if self.sources[row] else "Deleted line")

    @cached_property
    def rows_by_source(self) -> Mapping[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for row, source in enumerate(self.sources):
            rows.setdefault(source, []).append(row)
        return rows

    @cached_property
    def words(self) -> list[int]:
        return [word_count(source) for source in self.sources]

    def progress(self, pack_id: str) -> tuple[Counter[Status | None], Counter[Status | None]]:
        """How many lines, and how many words of source, have each status."""
        words: Counter[Status | None] = Counter()
        for status, count in zip(self.statuses[pack_id], self.words, strict=True):
            words[status] += count
        return Counter(self.statuses[pack_id]), words


def _first_uses(texts: Texts) -> dict[str, SourceLine]:
    lines: dict[str, SourceLine] = {}
    for line in texts.lines():
        if lines.setdefault(line.key, line) is not line and line.has_placeholders:
            lines[line.key] = lines[line.key]._replace(has_placeholders=True)
    lines.pop("", None)
    return lines
