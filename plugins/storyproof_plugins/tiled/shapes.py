"""Finds the tiles that a shape covers: those whose centres are inside it, or that a line crosses."""

from typing import NamedTuple

import numpy as np

from storyproof.formats import FileError
from storyproof.kinds.world.edits.shapes import Mask, Region
from storyproof.kinds.world.paths import Ints
from storyproof_plugins.tiled.model import Layer, Map, MapObject, Points
from storyproof_plugins.tiled.report import ImportReport

_MOST_WORK = 100_000_000
_MOST_AT_ONCE = 5_000_000
_ARC = np.linspace(0, np.pi / 2, 65)


class Cover(NamedTuple):
    item: MapObject
    area: tuple[slice, slice]
    mask: Mask


def covers_of(tiled: Map, file: str, report: ImportReport) -> dict[Layer, list[Cover]]:
    covers: dict[Layer, list[Cover]] = {}
    work = 0
    for layer in tiled.layers:
        for item in (
            map_object for map_object in layer.items if not map_object.is_placed and map_object.form != "text"
        ):
            report.allow_cancel()
            points = _outline(item) / tiled.tile_size
            low, high = np.floor(points.min(axis=0)), np.floor(points.max(axis=0)) + 1
            box = Region(*map(int, low), *map(int, high - low)).within((tiled.height, tiled.width))
            box = box or Region(0, 0, 0, 0)
            # No edge crosses more rows and columns than the box has.
            steps = int(np.minimum(abs(np.diff(points, axis=0)).sum(axis=1), sum(box[2:])).sum()) + len(
                points
            )
            if (work := work + box.width * box.height + 8 * steps) > _MOST_WORK or steps > _MOST_AT_ONCE:
                raise FileError(f"{file}, {item.title}: the map's shapes are too many or too intricate.")
            covers.setdefault(layer, []).append(Cover(item, box.area, _mask(item, points - box[:2], box)))
    return covers


def _outline(item: MapObject) -> Points:
    if item.form not in ("ellipse", "capsule"):
        return item.outline
    size = np.array([item.width, item.height])
    radius = size / 2 if item.form == "ellipse" else np.full(2, abs(size).min() / 2)
    quarters = (
        size / 2 + (size / 2 - radius) * side + radius * np.column_stack([np.cos(arc), np.sin(arc)])
        for turn, side in enumerate(((1, 1), (-1, 1), (-1, -1), (1, -1)))
        for arc in [_ARC + turn * np.pi / 2]
    )
    return item.on_map(np.concatenate(list(quarters)))


def _mask(item: MapObject, points: Points, box: Region) -> Mask:
    if item.form != "polyline" and (inside := _inside(points, box)).any():
        return inside
    # A shape that is too thin to contain any tile's centre still covers one tile.
    mask, middle = np.zeros((box.height, box.width), bool), (points.min(axis=0) + points.max(axis=0)) / 2
    if item.form != "polyline":
        points = middle + (np.concatenate([points, points[:1]]) - middle) * 0.999
    is_small = np.ptp(points, axis=0).max() <= 1
    x, y = np.floor(middle[None] if is_small else _along(points, box)).astype(int).T
    within = (x >= 0) & (x < box.width) & (y >= 0) & (y < box.height)
    mask[y[within], x[within]] = True
    return mask


def _expand_counts(counts: Ints) -> tuple[Ints, Ints]:
    """Expands counts into owners and offsets: [2, 3] gives [0, 0, 1, 1, 1] and [0, 1, 0, 1, 2]."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]


def _along(points: Points, box: Region) -> Points:
    spans = np.diff(points, axis=0)
    counts = np.minimum(abs(spans).sum(axis=1), 2 * (box.width + box.height)).astype(int) * 3 + 2
    edge, step = _expand_counts(counts)
    return np.asarray(points[edge] + spans[edge] * (step / (counts[edge] - 1))[:, None])


def _inside(points: Points, box: Region) -> Mask:
    """Fills by the even-odd rule: each edge flips the tiles to its right in every row that it crosses."""
    ends = np.concatenate([points[1:], points[:1]])
    first, last = (
        np.clip(np.ceil(nout(points[:, 1], ends[:, 1]) - 0.5), 0, box.height).astype(int)
        for nout in (np.minimum, np.maximum)
    )
    edge, step = _expand_counts(last - first)
    row, start, span = first[edge] + step, points[edge], (ends - points)[edge]
    x = start[:, 0] + (row + 0.5 - start[:, 1]) / span[:, 1] * span[:, 0]
    flips = np.zeros((box.height, box.width + 1), np.uint8)
    np.bitwise_xor.at(flips, (row, np.clip(np.ceil(x - 0.5), 0, box.width).astype(int)), 1)
    return np.bitwise_xor.accumulate(flips, axis=1)[:, :-1].astype(bool)
