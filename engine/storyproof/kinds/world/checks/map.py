"""Tier 1 for the map: its rows, and whether each object may stand where it does."""

from collections.abc import Iterator

from storyproof.base.wording import counted, did_you_mean, nearest, quoted
from storyproof.kinds.world.ground import Ground, Lots, Obstacle, placed_shapes
from storyproof.kinds.world.messages import REFUSALS
from storyproof.kinds.world.places import describe_place
from storyproof.kinds.world.rows import NOTHING, runs_of
from storyproof.kinds.world.schema import PLACEMENTS, TERRAIN_ROWS, ZONE_ROWS
from storyproof.model.content import Content, Table
from storyproof.model.findings import Finding, Fix, error

_MEND = Fix("Blank what cannot be read", "mend_rows")
OBSTACLE_CODES = {
    "off_map": "out_of_bounds",
    **dict.fromkeys(("overlap", "blocks_way"), "overlap"),
    **dict.fromkeys(("cannot_stand", "cannot_build", "entrance_blocked"), "bad_ground"),
}


def map_findings(content: Content, ground: Ground) -> Iterator[Finding]:
    yield from _row_findings(content, ground, TERRAIN_ROWS, ground.terrains, "terrain")
    # A map with no zones may leave the layer out.
    yield from _row_findings(content, ground, ZONE_ROWS, ground.zones, "zone") if content[ZONE_ROWS] else ()
    lots, shapes = Lots(ground), placed_shapes(content)
    keys = list(shapes)
    for number, (key, shape) in enumerate(shapes.items()):
        if obstacle := lots.obstacle(shape):
            code, message = OBSTACLE_CODES[obstacle.code], obstacle_text(content, obstacle, keys)
            yield error(code, PLACEMENTS.place(key), message, Fix("Remove it", "set"))
        lots.add(number, shape)


def obstacle_text(content: Content, obstacle: Obstacle, keys: list[str]) -> str:
    other = "" if obstacle.other is None else describe_place(content, PLACEMENTS.place(keys[obstacle.other]))
    return REFUSALS[obstacle.code] + (other and f" That is {other}.")


def _row_findings(
    content: Content, ground: Ground, table: Table[str], names: list[str], noun: str
) -> Iterator[Finding]:
    """Reports only the first row that has each fault."""
    rows, told = content[table], set[str]()
    if len(rows) != ground.height:
        message = f"The map is {ground.height} tiles high, and this layer has {counted(len(rows), 'row')}."
        yield error("out_of_bounds", table.place(), message, _MEND)
    for key in sorted(rows, key=int):
        if (runs := runs_of(rows[key])) is None:
            faults = {
                "unread": ("invalid_shape", f"A row is written like sand*4 sea*2, not {quoted(rows[key])}.")
            }
        else:
            faults = {
                f"name {name}": (
                    "dangling_reference",
                    f"There is no {noun} called {quoted(name)}.{did_you_mean(nearest(name, names))}",
                )
                for name, _ in runs
                if name != NOTHING and name not in names and f"name {name}" not in told
            }
            if (length := sum(count for _, count in runs)) != ground.width:
                faults["length"] = (
                    "out_of_bounds",
                    f"The map is {ground.width} tiles wide, and this row has {length:,}.",
                )
        for fault in sorted(faults.keys() - told):
            yield error(faults[fault][0], table.place(key), faults[fault][1], _MEND)
        told |= faults.keys()
