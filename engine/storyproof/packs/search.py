"""Finding lines: by filter, to replace words in them, and as translation memory."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby
from typing import Literal

from rapidfuzz import fuzz, process

from storyproof.model.content import Content
from storyproof.model.patch import Patch, WorkingCopy
from storyproof.packs.schema import PACKS, Entry, entries_of
from storyproof.packs.string_table import Status, StringTable
from storyproof.text.languages import language_of
from storyproof.text.placeholders import ALTERNATIVES, sketch
from storyproof.text.words import Search

ANY_PROBLEM = "any"
_LEAST_LIKENESS = 60
_MOST_MATCHES = 5
_ROWS_A_TURN = 2000
# Columns that no pack's id can be mistaken for.
_SOURCE, _SCENE = " source", " scene"


@dataclass(frozen=True)
class Filter:
    # Those of the pack that is being edited. Empty for all but the obsolete.
    statuses: tuple[Status, ...] = ()
    check: str = ""
    scene: str = ""
    text: str = ""


class Finder:
    """Keeps the table's texts with their case folded, since folding takes far longer than searching."""

    def __init__(self, table: StringTable) -> None:
        self._table = table
        self._folded: dict[str, list[str]] = {}

    def rows_changed(self, rows: Sequence[int]) -> None:
        for column, texts in self._folded.items():
            done = [row for row in rows if row < len(texts)]
            for row, text in zip(done, self._fold(column, done), strict=True):
                texts[row] = text

    def prepare(self, pack_ids: Iterable[str]) -> Iterator[str]:
        """Folds a little at each turn, so that the first search finds it done."""
        for column in (_SOURCE, *pack_ids, _SCENE):
            while len(self._texts(column, _ROWS_A_TURN)) < len(self._table.lines):
                yield column

    def _texts(self, column: str, more: int | None = None) -> list[str]:
        texts = self._folded.setdefault(column, [])
        texts += self._fold(column, range(len(texts), len(self._table.lines))[:more])
        return texts

    def _fold(self, column: str, rows: Iterable[int]) -> list[str]:
        table = self._table
        if column in (_SOURCE, _SCENE):
            return [
                _searched(table.sources[row]) if column == _SOURCE else table.scene(row).casefold()
                for row in rows
            ]
        entries, lines = table.content[entries_of(column)], table.lines
        found = (entries.get(lines[row].key) for row in rows)
        return [f"{_searched(entry.text)}\0{entry.note.casefold()}" if entry else "" for entry in found]

    def rows(
        self, wanted: Filter, pack_id: str, shown: Iterable[str], failing: Mapping[str, Collection[str]]
    ) -> list[int]:
        table = self._table
        allowed = wanted.statuses or {*table.statuses[pack_id]} - {None, "obsolete"}
        rows = [row for row, status in enumerate(table.statuses[pack_id]) if status in allowed]
        if wanted.check:
            keys = (
                key
                for key, checks in failing.items()
                if wanted.check == ANY_PROBLEM or wanted.check in checks
            )
            bad = set(map(table.row_of.get, keys))
            rows = [row for row in rows if row in bad]
        if scene := wanted.scene.strip().casefold():
            scenes = self._texts(_SCENE)
            is_whole = scene in scenes
            rows = [row for row in rows if (scene == scenes[row] if is_whole else scene in scenes[row])]
        if words := wanted.text.casefold():
            others = rows
            for texts in map(self._texts, (_SOURCE, *shown)):
                others = [row for row in others if words not in texts[row]]
            missed = set(others) - {table.row_of.get(wanted.text)}
            rows = [row for row in rows if row not in missed]
        return rows


def _searched(text: str) -> str:
    """A search for "once" or "if" is for the word, and should not list every line with that keyword."""
    return (ALTERNATIVES.sub("", text) if "{" in text else text).casefold()


def replace_all(
    content: Content,
    pack_id: str,
    keys: Iterable[str],
    old: str,
    new: str,
    match_case: bool,
    whole_words: bool,
) -> Patch:
    """Placeholders are left alone. A reviewed line that changes needs its review again."""
    search, work, table = Search(old, match_case, whole_words), WorkingCopy(content), entries_of(pack_id)
    for key in keys:
        if (entry := content[table].get(key)) and (text := search.replaced(entry.text, new)) != entry.text:
            state: Literal["draft", "translated"] = "draft" if entry.state == "draft" else "translated"
            work.put(table, key, entry._replace(text=text, drafted=False, state=state))
    return work.patch()


@dataclass(frozen=True)
class Match:
    likeness: int
    source: str
    text: str
    pack_id: str


def memory_matches(content: Content, pack_id: str, key: str, source: str) -> list[Match]:
    """From this pack and those of its language, obsolete lines included. It lets other threads run."""
    packs, pack = content[PACKS], content[PACKS][pack_id]
    kin = [
        other
        for other, other_pack in sorted(packs.items())
        if other != pack_id
        and language_of(other_pack.locale) == language_of(pack.locale)
        and not (other_pack.is_reskin or pack.is_reskin)
    ]
    matches: dict[str, Match] = {}
    for other in (pack_id, *kin) if source else ():
        entries: Sequence[Entry] = [
            entry
            for line_key, entry in content[entries_of(other)].items()
            if entry.text and entry.state != "draft" and (line_key != key or other != pack_id)
        ]
        if not entries:
            continue
        scores = process.cdist(
            [_compared(source)],
            [_compared(entry.source) for entry in entries],
            scorer=fuzz.ratio,
            score_cutoff=_LEAST_LIKENESS,
        )[0]
        for index in (-scores).argsort(kind="stable")[: 4 * _MOST_MATCHES]:
            entry, known = entries[index], matches.get(entries[index].text)
            likeness = min(int(scores[index]), 100 if entry.source == source else 99)
            if likeness and (known is None or known.likeness < likeness):
                matches[entry.text] = Match(likeness, entry.source, entry.text, other)
    return sorted(matches.values(), key=lambda match: -match.likeness)[:_MOST_MATCHES]


def _compared(source: str) -> str:
    """Two lines are not alike for having the same long condition."""
    return sketch(source, " ") if "{" in source and ALTERNATIVES.search(source) else source


def word_changes(old: str, new: str) -> list[tuple[str, str]]:
    """The stretches of both texts in order, each "same", "gone" or "new"."""
    before, after = (re.findall(r"(?:[\u3040-\u9fff]|\w+|\S)\s*|\s+", text) for text in (old, new))
    # A word is the same whether or not a space follows it.
    words = [[piece.rstrip() or piece for piece in side] for side in (before, after)]
    stretches = []
    for tag, start, end, new_start, new_end in SequenceMatcher(
        None, words[0], words[1], len(before) > 2000
    ).get_opcodes():
        gone, come = before[start:end], after[new_start:new_end]
        if tag != "equal":
            stretches += [("gone", "".join(gone)), ("new", "".join(come))]
            continue
        for was, now in zip(gone, come, strict=True):
            kept = was if was == now else was.rstrip()
            stretches += [("same", kept), ("gone", was[len(kept) :]), ("new", now[len(kept) :])]
    runs = groupby((stretch for stretch in stretches if stretch[1]), lambda pair: pair[0])
    return [(kind, "".join(text for _, text in run)) for kind, run in runs]
