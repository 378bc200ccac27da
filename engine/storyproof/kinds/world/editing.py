"""What the editing of any project needs to know about a world. NumPy is imported only when needed."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any

from storyproof.base.wording import counted, listed
from storyproof.editing.kind import Editing, FixEdit, Join
from storyproof.kinds.world.edits.adventure_starter import starter_adventure
from storyproof.kinds.world.edits.records import use_module
from storyproof.kinds.world.edits.starter import starter_world
from storyproof.kinds.world.schema import PLACEMENTS, TABLES, TERRAIN_ROWS, WORLD, ZONE_ROWS
from storyproof.model.content import Content, Place
from storyproof.model.patch import Patch

_ON_THE_MAP = ("terrains", "zones", "placements")


def _mend_rows(content: Content, _: Place, __: None) -> Patch:
    from storyproof.kinds.world.edits.painting import mend_rows

    return mend_rows(content)


def _join_tiles(join: Join, base: str | None, winner: str | None, other: str | None) -> Any:
    """Two edits of one row of the map clash only if they change the same tile."""
    from storyproof.kinds.world.rows import row_of, tiles_of

    was, won, lost = (tiles_of(row or "") for row in (base, winner, other))
    if was and len(was) == len(won) == len(lost) and base not in (winner, other):
        return row_of(map(join, was, won, lost))
    return join(base, winner, other)


class WorldEditing(Editing):
    starters: Mapping[str, Callable[[str], Content]] = {"": starter_world, "adventure": starter_adventure}
    fixes: Mapping[str, FixEdit] = {
        "use_module": lambda content, _, name: use_module(content, name, True),
        "mend_rows": _mend_rows,
    }

    def extent(self, content: Content) -> str:
        return f"a world of {content.one(WORLD).width} × {content.one(WORLD).height} tiles"

    def extent_json(self, content: Content) -> dict[str, Any]:
        size = {"width": content.one(WORLD).width, "height": content.one(WORLD).height}
        return {"world": size | {name: len(content[TABLES[name].table]) for name in _ON_THE_MAP}}

    def map_inventory(self, content: Content) -> str:
        return listed(
            (counted(len(content[TABLES[name].table]), TABLES[name].noun) for name in _ON_THE_MAP), "and"
        )

    def figure_owners(self, content: Content) -> Collection[str]:
        return content[PLACEMENTS]

    def joiner(self, table: str, usual: Join) -> Join:
        return partial(_join_tiles, usual) if table in (TERRAIN_ROWS.name, ZONE_ROWS.name) else usual


PART = WorldEditing()
