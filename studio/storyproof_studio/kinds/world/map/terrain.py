"""The ground as pixels: a few pictures of each terrain, laid out by numpy and blended where they meet."""

from functools import lru_cache
from random import Random
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QColor, QImage, QPainter

from storyproof.kinds.world.edits.shapes import Region
from storyproof.kinds.world.paths import Ints
from storyproof_studio.kinds.world.map.patterns import NATURAL, PATTERNS, shade

# In pixels a tile. Below it, a tile is one colour.
PATTERNED_FROM = 6
_VARIANTS = 8
_CHANCE = np.random.default_rng(1).integers(_VARIANTS, size=(64, 64))
# Clockwise from the north, as (down, across).
_SIDES = ((-1, 0), (0, 1), (1, 0), (0, -1))


class Look(NamedTuple):
    pattern: str
    color: str


def image_of(pixels: Ints, is_opaque: bool = False) -> QImage:
    """Of premultiplied ARGB. The image shares the array's memory."""
    pixels = np.ascontiguousarray(pixels, np.uint32)
    form = QImage.Format.Format_RGB32 if is_opaque else QImage.Format.Format_ARGB32_Premultiplied
    return QImage(pixels.data, pixels.shape[1], pixels.shape[0], pixels.shape[1] * 4, form)


def tint(color: QColor | str, alpha: float) -> int:
    """As a premultiplied pixel."""
    color = QColor(color)
    parts = (255, color.red(), color.green(), color.blue())
    return int.from_bytes(bytes(round(part * alpha) for part in parts))


def _pictures(look: Look, side: int) -> Ints:
    """[variant, y, x]"""
    color, chance = QColor(look.color), Random(look.pattern)
    if side == 1:
        grain = {"trees": 0.2, "rock": 0.14, "plain": 0}.get(look.pattern, 0.035)
        shades = [shade(color, -grain * chance.random()).rgb() for _ in range(_VARIANTS)]
        return np.array(shades, np.uint32).reshape(-1, 1, 1)
    image = QImage(side, side * _VARIANTS, QImage.Format.Format_RGB32)
    image.fill(color)
    if draw := PATTERNS.get(look.pattern):
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(side, side)
            for _ in range(_VARIANTS):
                draw(painter, color, chance)
                painter.translate(0, 1)
    return np.frombuffer(image.constBits(), np.uint32).reshape(_VARIANTS, side, side).copy()


@lru_cache(maxsize=8)
def _atlas(looks: tuple[Look, ...], side: int) -> Ints:
    return np.stack([_pictures(look, side) for look in looks])


@lru_cache(maxsize=1024)
def _fringe(side: int, neighbours: int) -> Ints:
    """How much of each pixel, of 256, is covered from the neighbours: four bits of sides, four of corners."""
    y, x = (np.mgrid[:side, :side] + 0.5) / side
    reach = np.full((side, side), -1.0)
    for turn in range(4):
        near, beside = neighbours >> turn & 1, neighbours >> (turn + 1) % 4 & 1
        parts = [
            *([0.16 + 0.045 * np.sin(x * 2 * np.pi) - y] if near else []),
            *([0.16 - np.hypot(1 - x, y)] if neighbours >> 4 + turn & 1 else []),
            *([np.hypot(np.maximum(x - 0.2, 0), np.maximum(0.8 - y, 0)) - 0.64] if near and beside else []),
        ]
        for part in parts:
            reach = np.maximum(reach, np.rot90(part, -turn))
    return np.asarray(np.clip(reach / max(0.05, 1 / side) + 0.5, 0, 1) * 256, np.uint32)


def _blend(under: Ints, over: Ints, share: Ints) -> Ints:
    rest = 256 - share
    red_blue = ((under & 0xFF00FF) * rest + (over & 0xFF00FF) * share) >> 8 & 0xFF00FF
    green = ((under & 0xFF00) * rest + (over & 0xFF00) * share) >> 8 & 0xFF00
    return np.asarray(red_blue | green | 0xFF000000)


def _soften(tiles: Ints, around: Ints, looks: tuple[Look, ...]) -> None:
    """`around` is the terrain of the tiles and of a border round them."""
    # What is built keeps its straight edge. Among the rest, the rank is also the terrain's number.
    ranks = [
        (NATURAL.index(look.pattern) + 1) * len(looks) + number if look.pattern in NATURAL else 0
        for number, look in enumerate(looks)
    ]
    rank, (rows, columns, side, _) = np.array(ranks)[around], tiles.shape
    corners = [
        (one[0] + other[0], one[1] + other[1])
        for one, other in zip(_SIDES, (*_SIDES[1:], _SIDES[0]), strict=True)
    ]
    beside = np.stack([rank[1 + y : 1 + y + rows, 1 + x : 1 + x + columns] for y, x in (*_SIDES, *corners)])
    own, highest = rank[1:-1, 1:-1], beside.max(axis=0)
    if (edge := (own > 0) & (highest > own)).any():
        sets = np.packbits(beside[:, edge] == highest[edge], axis=0, bitorder="little")[0]
        colors = np.array([QColor(look.color).rgb() for look in looks], np.uint32)[highest[edge] % len(looks)]
        shares = np.stack([_fringe(side, corners) for corners in sets.tolist()])
        tiles[edge] = _blend(tiles[edge], colors[:, None, None], shares)


def terrain_image(grid: Ints, looks: tuple[Look, ...], part: Region, side: int) -> QImage:
    """A part of the map, at so many pixels a tile, or at one if that is too few for a pattern."""
    side = side if side >= PATTERNED_FROM else 1
    ys, xs = np.arange(part.y - 1, part.y + part.height + 1), np.arange(part.x - 1, part.x + part.width + 1)
    around = grid.take(ys, 0, mode="clip").take(xs, 1, mode="clip")
    variants = _CHANCE.take(ys[1:-1], 0, mode="wrap").take(xs[1:-1], 1, mode="wrap")
    tiles = _atlas(looks, side).reshape(-1, side, side).take(around[1:-1, 1:-1] * _VARIANTS + variants, 0)
    if side > 1 and (around != around[0, 0]).any():
        _soften(tiles, around, looks)
    return image_of(tiles.swapaxes(1, 2).reshape(part.height * side, -1), is_opaque=True)


def swatch(look: Look, side: int, columns: int = 3, rows: int = 2) -> QImage:
    grid = np.zeros((rows, columns), np.int16)
    return terrain_image(grid, (look,), Region(0, 0, columns, rows), side).copy()
