"""Converts shapes to zones. Shapes with the same name make one zone."""

from collections.abc import Mapping

import numpy as np

from storyproof.base.wording import humanized
from storyproof.kinds.world.rows import NOTHING, Grid
from storyproof.kinds.world.schema import MOST_ZONES
from storyproof_plugins.tiled.draft import Ids, WorldDraft
from storyproof_plugins.tiled.model import Layer, Map
from storyproof_plugins.tiled.report import ImportReport
from storyproof_plugins.tiled.shapes import Cover


def lay_zones(
    tiled: Map, covers: Mapping[Layer, list[Cover]], draft: WorldDraft, report: ImportReport
) -> tuple[Grid, list[str]]:
    """Where they overlap, a smaller shape wins, so that a room within a house is not lost."""
    shapes = [(layer, cover) for layer in covers for cover in covers[layer] if cover.mask.any()]
    for other in (cover for group in covers.values() for cover in group if not cover.mask.any()):
        report.add(other.item.title, "It lies off the map.")
    known = draft.table("zones")
    names = [_name(layer, cover, is_shared=False) for layer, cover in shapes]
    if len({*names, *known}) > MOST_ZONES:
        shared = [_name(layer, cover, is_shared=True) for layer, cover in shapes]
        for (layer, _), name, new in zip(shapes, names, shared, strict=True):
            if name != new:
                report.add(
                    layer.title, f"Shapes with no name share a zone, as a world has {MOST_ZONES} at most."
                )
        names = shared
    numbers = {name: at for at, name in enumerate(dict.fromkeys(["", *names]))}
    grid = np.zeros((tiled.height, tiled.width), np.int32)
    order = sorted(
        zip(names, (cover for _, cover in shapes), strict=True),
        key=lambda pair: (pair[1].item.form != "polyline", -int(pair[1].mask.sum())),
    )
    for name, cover in order:
        grid[cover.area][cover.mask] = numbers[name]
    present, keys, ids = set(np.unique(grid).tolist()), [NOTHING], Ids(known, "zone")
    renumbered = np.zeros(len(numbers), np.int16)
    for name, number in numbers.items():
        if number and number in present and (ids.find(name) or len(known) < MOST_ZONES):
            if not (key := ids.find(name)):
                draft.add("zones", key := ids.make(name), humanized(name))
            renumbered[number] = len(keys)
            keys.append(key)
    for name, cover in order:
        own = grid[cover.area][cover.mask] == numbers[name]
        if not own.all():
            fate = "Some of its tiles went" if own.any() else "All its tiles went"
            report.add(cover.item.title, f"{fate} to another shape, as a tile is in one zone at most.")
        if own.any() and not renumbered[numbers[name]]:
            report.add(cover.item.title, f"It is left out, as a world has {MOST_ZONES} zones at most.")
        elif cover.item.form == "polyline":
            report.add(cover.item.title, "A line becomes a zone of the tiles that it passes through.")
    return renumbered[grid], keys


def _name(layer: Layer, cover: Cover, is_shared: bool) -> str:
    item = cover.item
    stem = item.type_name.strip() or item.template or layer.name.rpartition("/")[2].strip() or "Zone"

    return item.name.strip() or (stem if is_shared else f"{stem} {item.number}")
