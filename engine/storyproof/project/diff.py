"""How two states of a project differ, in a writer's words."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from storyproof.base.wording import counted, humanized
from storyproof.editing.kind import editing_of
from storyproof.model.content import STRINGS, Content, Place
from storyproof.model.editor_state import POSITIONS, node_title
from storyproof.model.findings import note
from storyproof.model.patch import Patch
from storyproof.model.records import Record, fields_of
from storyproof.model.text_keys import entries, is_game_table, text_keys
from storyproof.packs.schema import PACKS, Entry, Removed, pack_at
from storyproof.registry import kind_of
from storyproof.runtime.playthrough import PLAYTESTS, Playtest


class Difference(NamedTuple):
    where: str
    # Empty on the side that lacks it.
    before: str
    after: str


class PlaceNamer:
    """Says what an entry is, by the first of the contents that has it."""

    def __init__(self, *contents: Content) -> None:
        self._contents = contents
        self._uses: dict[int, dict[str, Place]] = {}

    def where(self, place: Place) -> str:
        content = next(
            (content for content in self._contents if content.at(place) is not None), self._contents[0]
        )
        if pack_id := pack_at(place):
            pack = content[PACKS].get(pack_id)
            inside = [] if place.table == PACKS.name else [self._text(place.key)]
            return " › ".join([f"Pack {pack.name if pack else pack_id}", *inside])
        if place.table == STRINGS.name:
            return self._text(place.key)
        if place.table == PLAYTESTS.name:
            return f"Playtest {place.key}"
        if is_game_table(place.table) and content.at(place) is not None:
            return _located(content, place)
        is_node = place.key in editing_of(content).node_ids(content)
        key = node_title(content, place.key) if is_node else place.key
        return " › ".join(filter(None, (key, humanized(place.table))))

    def _text(self, key: str) -> str:
        for number, content in enumerate(self._contents):
            if number not in self._uses:
                self._uses[number] = {
                    used: entry.at(*path)
                    for entry, record in entries(content)
                    for path, used in text_keys(record)
                }
            if use := self._uses[number].get(key):
                return _located(content, use)
        return f"Text {key}"


def _located(content: Content, place: Place) -> str:
    return kind_of(content).located(content, note("", place, "")).where


def compare(old: Content, new: Content, most: int) -> tuple[list[Difference], int]:
    """Gives the first `most` differences, and how many more there are."""
    patch, namer = Patch.between(old, new), PlaceNamer(new, old)
    changed = sorted(
        (entry for entry in patch.entries if entry.table != POSITIONS.name),
        key=lambda entry: (entry.table != STRINGS.name, entry[:2]),
    )
    found = [
        Difference(namer.where(Place(table, key)), *_briefly(before, after))
        for table, key, before, after in changed[:most]
    ]
    found.sort(key=lambda difference: difference.where)
    if moved := sum(bool(entry.before and entry.after) for entry in patch.within(POSITIONS)):
        found.append(Difference("The canvas", *[f"{counted(moved, 'card')} in another place."] * 2))
    return [difference for difference in found if difference.before or difference.after], max(
        len(changed) - most, 0
    )


def _briefly(before: Any, after: Any) -> list[str]:
    """A whole record that came or went needs no list of its fields."""
    if (before is None or after is None) and isinstance(before or after, Record):
        return ["" if side is None else "All of it" for side in (before, after)]
    return worded(before, after)


def worded(*values: Any) -> list[str]:
    """Each value as text. Of records, only the fields in which they differ."""
    if not any(isinstance(value, Record) for value in values):
        return [_plain(value) for value in values]
    sides = [list(_fields(value, ())) for value in values]
    shared = set.intersection(*map(set, sides))
    if all(shared.issuperset(side) for side in sides):
        # Only the order differs.
        shared = set()
    return ["\n".join(line for line in side if line not in shared) for side in sides]


def _plain(value: Any) -> str:
    if isinstance(value, Entry):
        return f"{value.text} ({'; '.join(filter(None, (value.state, value.note)))})"
    if isinstance(value, Playtest):
        runs = (
            ", ".join(action.id for action in playthrough.actions) or "No moves"
            for playthrough in value.playthroughs
        )
        return value.problem or "\n".join(runs)
    if isinstance(value, bytes):
        return f"An image of {counted(len(value), 'byte')}"
    if isinstance(value, Removed):
        return "Taken out of the game"
    return "" if value is None else str(value)


def _fields(value: Any, path: tuple[str, ...]) -> Iterator[str]:
    if isinstance(value, Record):
        for name in fields_of(type(value)):
            # A writer never sees the keys of texts.
            if not name.endswith("_key"):
                yield from _fields(getattr(value, name), (*path, name.replace("_", " ").strip()))
    elif type(value) is tuple:
        # Steps are counted among those of their own kind, so that a new line does not renumber the rest.
        counts = Counter[str]()
        for item in value:
            counts[kind := getattr(item, "kind", "")] += 1
            own = getattr(item, "text_key", "").rpartition(".")[2].replace("_", " ") if kind else ""
            yield from _fields(
                item, (*path, str(getattr(item, "id", own or f"{kind} {counts[kind]}".strip())))
            )
    elif value is not None and value != {}:
        yield f"{' › '.join(path)}: {_plain(value)}" if path else _plain(value)
