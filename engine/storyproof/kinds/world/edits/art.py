"""A map's art as one more grid, so that it is painted over, moved and resized with the terrain.

A cell holds the number of its pile: the tiles of all the layers there. 0 is the empty pile.
"""

import threading
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from storyproof.kinds.world.rows import NOTHING, encode, runs_of
from storyproof.kinds.world.schema import BLUEPRINTS, PLACEMENTS, WORLD
from storyproof.model.art import ART, ART_ROWS, FIGURES, Figure
from storyproof.model.content import Content
from storyproof.model.patch import WorkingCopy

Piles = NDArray[np.int32]
# A pile keeps its number while the program runs, so a stroke reads only the rows that it changed.
_words = [NOTHING]
_numbers = {NOTHING: 0}
_lines: dict[str, Piles] = {}
_MOST_LINES = 8192
_adding = threading.Lock()


def tiles_of(pile: int) -> list[int]:
    return [int(part) for part in _words[pile].split("+")] if pile else []


def _line(row: str, width: int) -> Piles:
    if (line := _lines.get(row)) is not None and len(line) == width:
        return line
    x, line = 0, np.zeros(width, np.int32)
    with _adding:
        for word, count in runs_of(row) or ():
            if (number := _numbers.setdefault(word, len(_words))) == len(_words):
                _words.append(word)
            line[x : x + count] = number
            x += count
    _remember(row, line)
    return line


def _remember(row: str, line: Piles) -> None:
    with _adding:
        _lines[row] = line
        if len(_lines) > _MOST_LINES:
            del _lines[next(iter(_lines))]


def art_grid(content: Content) -> Piles | None:
    """Gives None for a map with no art."""
    if not content[ART]:
        return None
    world, rows = content.one(WORLD), content[ART_ROWS]
    return np.array([_line(rows.get(str(y), ""), max(world.width, 1)) for y in range(max(world.height, 1))])


def put_art(work: WorkingCopy, grid: Piles, rows: Iterable[int]) -> None:
    for y in rows:
        if row := encode(grid[y], _words) if y < len(grid) and grid[y].any() else None:
            _remember(row, grid[y].copy())
        work.put(ART_ROWS, str(y), row)


def wipe_art(work: WorkingCopy, tiles: NDArray[np.bool_]) -> None:
    if (grid := art_grid(work)) is not None:
        put_art(
            work, np.where(tiles, 0, grid), np.flatnonzero(np.logical_and(tiles, grid).any(axis=1)).tolist()
        )


def layers_of(grid: Piles | None, count: int) -> NDArray[np.uint32]:
    """The array is indexed by layer, y and x."""
    piles, at = np.unique(np.zeros((1, 1), np.int32) if grid is None else grid, return_inverse=True)
    table = np.array([(tiles_of(pile) + [0] * count)[:count] for pile in piles.tolist()], np.uint32)
    return table.T[:, at]


def rows_of_layers(layers: Sequence[NDArray[np.uint32]]) -> list[str]:
    rows = []
    for cells in np.stack(layers, axis=2) if layers else ():
        starts = np.flatnonzero(np.r_[True, (cells[1:] != cells[:-1]).any(axis=1)])
        words = [_word(cell) for cell in cells[starts].tolist()]
        rows.append(encode(np.repeat(np.arange(len(starts)), np.diff([*starts, len(cells)])), words))
    return rows


def _word(tiles: list[int]) -> str:
    while tiles and not tiles[-1]:
        tiles.pop()
    return "+".join(map(str, tiles)) or NOTHING


def standing(content: Content, figure: Figure, blueprint: str) -> Figure:
    """The figure upright, with its feet at the bottom middle of the tiles that the blueprint covers."""
    art, record = content.one(ART), content[BLUEPRINTS].get(blueprint)
    footprint = record and record.footprint
    across, down = (footprint.width, footprint.height) if footprint else (1, 1)
    x, y = (across * art.tile_width - figure.width) // 2, down * art.tile_height - figure.height
    return figure.edited(x=x, y=y, rotation=0)


def usual_figures(content: Content) -> dict[str, Figure]:
    """By blueprint, the figure for a new object: that of another of its sort."""
    placed, figures = content[PLACEMENTS], content[FIGURES] if content[ART] else {}
    keys = sorted(figures.keys() & placed.keys(), reverse=True)
    firsts = {placed[key].blueprint: figures[key] for key in keys}
    return {blueprint: standing(content, figure, blueprint) for blueprint, figure in firsts.items()}
