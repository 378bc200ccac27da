"""Merging two people's edits to the steps of one scene."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from difflib import SequenceMatcher
from typing import Any

from storyproof.base.identifiers import unique
from storyproof.editing.kind import Join
from storyproof.kinds.story.schema import NODES
from storyproof.model.content import STRINGS, Content, Table
from storyproof.model.editor_state import LINE_NOTES
from storyproof.model.patch import WorkingCopy
from storyproof.model.records import Path, Record, same, walk
from storyproof.model.text_keys import TEXT_FIELDS
from storyproof.packs.schema import PACKS, TakenKeys, entries_of

# The fields that hold steps, or parts with steps in them, by the kind of their step. Others have "steps".
_LISTS = {"if": ("arms", "otherwise"), "choices": ("choices",), "pool": ("entries", "otherwise")}
Items = dict[Hashable, Record]


def with_steps_apart(base: Content, mine: Content, theirs: Content) -> Content:
    """Both sides give a scene's next step the same key or id. Mine gets another, so that both are kept."""
    work = WorkingCopy(mine)
    both = mine[STRINGS].keys() & theirs[STRINGS].keys() - base[STRINGS].keys()
    clashing = {key for key in both if mine[STRINGS][key] != theirs[STRINGS][key]}
    for node_id in base[NODES].keys() & theirs[NODES].keys() & mine[NODES].keys():
        if mine[NODES][node_id].steps and theirs[NODES][node_id].steps:
            _rekey_texts(work, node_id, clashing, theirs)
            _rename_parts(work, node_id, _parts(base, node_id), _parts(theirs, node_id))
    return Content(work.tables)


def _rekey_texts(work: WorkingCopy, node_id: str, clashing: set[str], theirs: Content) -> None:
    tables: list[Table[Any]] = [STRINGS, LINE_NOTES, *map(entries_of, work[PACKS])]
    for path, old in list(TEXT_FIELDS.located(work[NODES][node_id])) if clashing else ():
        if path[0] == "steps" and old in clashing:
            new = unique(old, _Taken(work, theirs))
            work.set(NODES.place(node_id, *path), new)
            for table in tables:
                work.set(table.place(new), work.at(table.place(old)))
                work.set(table.place(old), None)


def _parts(content: Content, node_id: str) -> dict[str, tuple[Path, Record]]:
    """The parts of a node that have an id, by that id."""
    found = ((getattr(part, "id", None), path, part) for path, part in walk(content[NODES][node_id]) if path)
    return {name: (path, part) for name, path, part in found if isinstance(name, str)}


def _rename_parts(
    work: WorkingCopy, node_id: str, was: Collection[str], theirs: Mapping[str, tuple[Path, Record]]
) -> None:
    mine = _parts(work, node_id)
    taken = {*was, *mine, *theirs}
    for name, (path, part) in mine.items():
        if path[0] == "steps" and name not in was and name in theirs and not same(part, theirs[name][1]):
            taken.add(new := unique(name, taken))
            work.set(NODES.place(node_id, *path, "id"), new)


class _Taken:
    def __init__(self, *sides: Content) -> None:
        self._keys = [TakenKeys(side) for side in sides]

    def __contains__(self, key: object) -> bool:
        return any(key in taken for taken in self._keys)


def joined_scene(usual: Join, base: Any, winner: Any, other: Any) -> Any:
    """Merges a node, a step or a part of one. `usual` merges all of it but its lists of steps."""
    sides = base, winner, other
    if not all(isinstance(side, Record) and not side.flaws for side in sides):
        return usual(*sides)
    names = _LISTS.get(getattr(base, "kind", ""), ("steps",))
    lists = {name: [getattr(side, name, None) for side in sides] for name in names}
    lists = {name: values for name, values in lists.items() if any(values)}
    if not lists:
        return usual(*sides)
    rest = usual(*(side.edited(**dict.fromkeys(lists, ())) for side in sides))
    return rest.edited(**{name: _joined_list(usual, *values) for name, values in lists.items()})


def _joined_list(usual: Join, base: Any, winner: Any, other: Any) -> Any:
    if same(base, winner) or same(base, other) or same(winner, other):
        return other if same(base, winner) else winner
    was: Items = {(_identity(item), index): item for index, item in enumerate(base or ())}
    won, lost = _matched(was, winner or ()), _matched(was, other or ())
    items = (
        joined_scene(usual, was.get(key), won.get(key), lost.get(key)) for key in _order(list(was), won, lost)
    )
    return tuple(item for item in items if item is not None)


def _name(item: Record) -> str | None:
    return getattr(item, "id", None) or getattr(item, "text_key", None)


def _identity(item: Record) -> tuple[str, str]:
    """An "if" or an effect has no id, so it is known by all that it holds."""
    return type(item).__name__, _name(item) or repr(item)


def _matched(was: dict[Any, Record], items: Sequence[Record]) -> Items:
    """Gives each item the key of the one in the base that it was made from, or a new key."""
    old, now = list(was), [_identity(item) for item in items]
    keys: dict[int, Hashable] = {}
    spans = SequenceMatcher(None, [identity for identity, _ in old], now, autojunk=False).get_opcodes()

    def pair(indexes: range, candidates: Sequence[Any], is_exact: bool) -> None:
        free = [key for key in candidates if key not in keys.values()]
        for index in (index for index in indexes if index not in keys):
            is_edited = not is_exact and not _name(items[index])
            alike = (
                key for key in free if key[0] == now[index] or (is_edited and key[0][0] == now[index][0])
            )
            if found := next(alike, None):
                keys[index] = found
                free.remove(found)

    for tag, start, end, first, last in spans:
        keys |= zip(range(first, last), old[start:end], strict=True) if tag == "equal" else ()
    # What is left was moved, or else edited where it stands, or else is new.
    pair(range(len(items)), old, True)
    for _, start, end, first, last in spans:
        pair(range(first, last), old[start:end], False)
    matched: Items = {}
    anchor: Hashable = None
    for index, item in enumerate(items):
        key = keys.get(index) or (now[index], None if _name(item) else anchor)
        anchor = key = (key, anchor) if key in matched else key
        matched[key] = item
    return matched


def _order(was: list[Any], won: Items, lost: Items) -> list[Hashable]:
    """Keeps the order of the side that moved steps. A new step follows the one that it was written after."""
    known = set(was)

    def is_rearranged(side: Items) -> bool:
        return [key for key in side if key in known] != [key for key in was if key in side]

    order = [key for key in won if key in known] if is_rearranged(won) else []
    order = order or ([key for key in lost if key in known] if is_rearranged(lost) else list(was))
    for index, key in enumerate(was):
        if key not in order:
            order.insert(order.index(was[index - 1]) + 1 if index else 0, key)
    runs: dict[Hashable, list[list[Hashable]]] = {}
    for side in (won, lost):
        run: list[Hashable] = []
        runs.setdefault(None, []).append(run)
        for key in side:
            if key in known:
                runs.setdefault(key, []).append(run := [])
            else:
                run.append(key)
    merged: list[Hashable] = []
    for anchor in (None, *order):
        merged += [anchor, *(key for run in sorted(runs.get(anchor, ()), key=repr) for key in run)]
    return list(dict.fromkeys(merged[1:]))
