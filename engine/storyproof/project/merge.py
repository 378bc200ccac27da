"""Two people's changes to the same content, put together record by record."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from pydantic import ValidationError

from storyproof.editing.kind import editing_of
from storyproof.editing.text_index import TextIndex
from storyproof.model.content import STRINGS, Content, Place
from storyproof.model.editor_state import EDITOR_TABLES, POSITIONS
from storyproof.model.patch import Patch, WorkingCopy
from storyproof.model.records import Record, fields_of, same
from storyproof.model.text_keys import text_keys


class Clash(NamedTuple):
    """Each side's value has those changes of the other that do not clash. None if that side deleted it."""

    place: Place
    base: Any
    mine: Any
    theirs: Any


@dataclass(frozen=True)
class Merge:
    mine: Content
    theirs: Content
    # Theirs, with all of my changes that do not clash.
    agreed: Content
    clashes: tuple[Clash, ...]

    def resolved(self, take_theirs: Collection[Place] = ()) -> Content:
        """My side wins each clash that is not in `take_theirs`."""
        work, index = WorkingCopy(self.agreed), cache(lambda is_theirs: TextIndex(sides[is_theirs]))
        sides = self.mine, self.theirs
        for place, _, mine, theirs in self.clashes:
            work.set(place, theirs if place in take_theirs else mine)
        chosen = {clash.place for clash in self.clashes}
        for place, _, mine, theirs in self.clashes:
            if work.at(place) is not None and (mine is None or theirs is None):
                is_theirs = place in take_theirs
                owners = index(is_theirs).users(place.key) if place.table == STRINGS.name else [place]
                for owner in owners:
                    _revive(work, sides[is_theirs], owner, chosen)
        return Content(work.tables)


def _revive(work: WorkingCopy, side: Content, owner: Place, chosen: Collection[Place]) -> None:
    """A scene and its texts are deleted together, so keeping one of them brings back the rest."""
    if isinstance(record := side.at(owner), Record):
        texts = (STRINGS.place(key) for _, key in text_keys(record))
        for place in (owner, *texts, *(Place(table, owner.key) for table in EDITOR_TABLES)):
            if work.at(place) is None and place not in chosen:
                work.set(place, side.at(place))


def merge(base: Content, mine: Content, theirs: Content) -> Merge:
    # Their side is empty for a project that was never saved.
    work, clashes, editing = WorkingCopy(theirs), [], editing_of(mine)
    mine = editing.ready_to_merge(base, mine, theirs)
    for table, key, before, after in Patch.between(base, mine).entries:
        place = Place(table, key)
        other = theirs.at(place)
        join = editing.joiner(table, _joined)
        if table == POSITIONS.name:
            # Where a card stands is not worth a question.
            work.set(place, after)
        elif same(my_way := join(before, after, other), their_way := join(before, other, after)):
            work.set(place, my_way)
        else:
            clashes.append(Clash(place, before, my_way, their_way))
    return Merge(
        mine, theirs, Content(work.tables), tuple(sorted(clashes, key=lambda clash: str(clash.place)))
    )


def merge_edits(edits: Patch, theirs: Content) -> Merge:
    """Merges edits whose base content is no longer known, such as those of a journal."""
    base, mine = WorkingCopy(theirs), WorkingCopy(theirs)
    base.apply(edits.inverse())
    mine.apply(edits)
    return merge(base, mine, theirs)


def _joined(base: Any, winner: Any, other: Any, is_entry: bool = True) -> Any:
    """Both sides' changes, and the winner's where they clash."""
    if same(base, winner):
        return other
    if same(base, other) or same(winner, other):
        return winner
    sides = base, winner, other
    if all(type(side) is tuple and _has_ids(side) for side in sides):
        return _joined_items(*sides)
    # Half of one condition and half of another is what neither wrote, so only what has a name is taken apart.
    is_divisible = isinstance(base, Record) and (is_entry or hasattr(base, "id"))
    if not is_divisible or any(type(side) is not type(base) or side.flaws for side in sides):
        return winner
    cls: type[Record] = type(base)
    changes = {
        name: _joined(getattr(base, name), getattr(winner, name), getattr(other, name), is_entry=False)
        for name in fields_of(cls)
    }
    try:
        return winner.edited(**changes)
    except ValidationError:
        return winner


def _has_ids(items: tuple[Any, ...]) -> bool:
    ids = {getattr(item, "id", None) for item in items}
    return None not in ids and len(ids) == len(items)


def _joined_items(base: tuple[Any, ...], winner: tuple[Any, ...], other: tuple[Any, ...]) -> tuple[Any, ...]:
    """Choices, achievements and the like. What both sides added at the end goes in the order of its ids."""
    was, won, lost = ({item.id: item for item in side} for side in (base, winner, other))

    def is_rearranged(ids: Collection[str]) -> bool:
        return list(ids) != [
            *(item_id for item_id in was if item_id in ids),
            *(item_id for item_id in ids if item_id not in was),
        ]

    if is_rearranged(won):
        order = [*won, *lost]
    elif is_rearranged(lost):
        order = [*lost, *won]
    else:
        first, second = sorted([item_id for item_id in side if item_id not in was] for side in (won, lost))
        order = [*was, *first, *second]
    items = (
        _joined(was.get(item_id), won.get(item_id), lost.get(item_id)) for item_id in dict.fromkeys(order)
    )
    return tuple(item for item in items if item is not None)
