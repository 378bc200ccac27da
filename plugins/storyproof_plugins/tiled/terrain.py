"""Flattens the tile layers into one layer of terrain, by the import's mapping."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from storyproof.base.wording import did_you_mean, listed, nearest, quoted
from storyproof.formats import FileError, Pairing
from storyproof.kinds.world.rows import NOTHING, Grid
from storyproof.model.art import TILE_BITS
from storyproof_plugins.tiled.guessing import (
    ADDED_ART,
    BENEATH,
    BY_TILES,
    GROUND,
    NO_GROUND,
    Guess,
    Terrains,
    guess_added_layer,
    guess_layer,
    guess_tile,
)
from storyproof_plugins.tiled.model import Layer, Map
from storyproof_plugins.tiled.pictures import Pictures
from storyproof_plugins.tiled.report import ImportReport
from storyproof_plugins.tiled.shapes import Cover
from storyproof_plugins.tiled.tilesets import ONLY_ART, OURS, PLAIN, Tile

EMPTY = "empty"
_SPECIAL = {BY_TILES: "As each tile says", BENEATH: "Whatever is beneath", NO_GROUND: "No ground"}
_UNDECIDED = -1


def _added_layers(tiled: Map) -> list[Layer]:
    """Returns the tile layers that were added to an exported map, including copies of its Terrain layer."""
    layers = [layer for layer in tiled.layers if layer.cells is not None]
    marked = [layer for layer in layers if layer.properties.get(OURS) == PLAIN]
    if not marked:
        return []
    terrain = min(marked, key=lambda layer: layer.name.rpartition("/")[2] != "Terrain")
    return [layer for layer in layers if layer is not terrain and layer.properties.get(OURS) != ONLY_ART]


class TerrainMapper:
    """`grid` has each tile's index in `names`."""

    def __init__(
        self,
        tiled: Map,
        terrains: Terrains,
        pictures: Pictures,
        asked: Mapping[str, str],
        report: ImportReport,
    ) -> None:
        self._map, self._terrains, self._pictures = tiled, terrains, pictures
        self._asked, self._report = asked, report
        self.names = [NOTHING]
        self.grid: Grid = np.full((tiled.height, tiled.width), _UNDECIDED, np.int16)
        self._pairings: list[tuple[Pairing, tuple[str, ...]]] = []
        self._added = _added_layers(tiled)

    @property
    def pairings(self) -> list[Pairing]:
        terrains = self._terrains
        titles = {
            key: terrains.names[key] + " (nobody can walk here)" * terrains.blocks(key)
            for key in terrains.records
        }
        options = {
            specials: {special: _SPECIAL[special] for special in specials} | titles
            for specials in {specials for _, specials in self._pairings}
        }
        return [replace(pairing, options=options[specials]) for pairing, specials in self._pairings]

    def _pair(
        self,
        key: str,
        title: str,
        count: int,
        guess: Guess,
        specials: tuple[str, ...],
        picture: Callable[[], bytes | None] | None = None,
    ) -> str:
        value, reason = guess
        if (asked := self._asked.get(key, value).strip()) != value:
            if asked in specials or (asked and not asked.startswith(("(", NOTHING))):
                value, reason = asked if asked in specials else self._terrains.named(asked), "You chose it"
            else:
                allowed = listed(("a terrain", *specials))
                raise FileError(f"The mapping makes {quoted(key)} {quoted(asked)}, and it can be {allowed}.")
        pairing = Pairing(key=key, title=title, count=count, value=value, reason=reason, picture=picture)
        self._pairings.append((pairing, specials))
        return value

    def _number(self, value: str) -> int:
        if value in (BENEATH, NO_GROUND):
            return _UNDECIDED if value == BENEATH else 0
        if value not in self.names:
            self.names.append(value)
        return self.names.index(value)

    def lay(self, covers: Mapping[Layer, list[Cover]]) -> None:
        """Upper layers win, except that a layer that blocks as a whole blocks from anywhere in the stack."""
        masks, values = {}, {}
        for layer in self._map.layers:
            mask = np.zeros(self.grid.shape, bool) if layer.cells is None else layer.cells != 0
            for cover in covers.get(layer, ()):
                mask[cover.area] |= cover.mask
            if count := int(mask.sum()):
                specials = (BY_TILES,) * (layer.cells is not None) + (BENEATH, NO_GROUND)
                title = f"{'Shapes' if layer.cells is None else 'Layer'} {quoted(layer.name)}"
                masks[layer] = mask
                values[layer] = self._pair(layer.key, title, count, self._guess(layer), specials)
        by_tiles = [layer for layer, value in values.items() if value == BY_TILES]
        # In these layers only the terrains' own tiles count. The other tiles are art.
        mixed = [layer for layer in by_tiles if layer in self._added and self._guess(layer).value == BY_TILES]
        gids, numbers = self._tile_numbers(by_tiles, mixed)
        blocks = self._terrains.blocks
        for layer in sorted(values, key=lambda layer: blocks(values[layer])):
            mask, value = masks[layer], values[layer]
            if layer.cells is not None and value == BY_TILES:
                new = numbers[np.searchsorted(gids, layer.cells & TILE_BITS)]
                self.grid = np.where(new == _UNDECIDED, self.grid, new)
            elif value != BENEATH:
                number = self._number(value)
                # Water under a collision layer is still water.
                kept = [at for at, name in enumerate(self.names) if blocks(name) and value != NO_GROUND]
                self.grid[mask & ~np.isin(self.grid, kept if blocks(value) else [])] = number
        for layer in by_tiles:
            if layer not in mixed and (bare := masks[layer] & (self.grid == _UNDECIDED)).any():
                self.grid[bare] = self._number(GROUND)
        self._fill_the_rest()
        known = {pairing.key for pairing, _ in self._pairings} | {
            tile.key for tile in self._map.tiles.values()
        }
        for key in (asked for asked in self._asked if asked not in known and asked != EMPTY):
            hint = did_you_mean(nearest(key, known)) if len(self._asked) < 100 else ""
            self._report.add(f"{quoted(key)} in the mapping", f"The map has no such tile or layer.{hint}")

    def _guess(self, layer: Layer) -> Guess:
        if layer not in self._added:
            return guess_layer(layer)
        assert layer.cells is not None
        tiles = (self._map.tiles[gid] for gid in np.unique(layer.cells & TILE_BITS).tolist() if gid)
        return guess_added_layer(layer, any(map(self._terrains.is_own_tile, tiles)))

    def _tile_numbers(self, layers: list[Layer], mixed: list[Layer]) -> tuple[list[int], Grid]:
        """Returns the tiles of these layers in order, and the terrain of each tile."""
        uses: dict[Tile, Counter[Layer]] = {}
        for layer in layers:
            assert layer.cells is not None
            gids, counts = np.unique(layer.cells[layer.cells != 0] & TILE_BITS, return_counts=True)
            for gid, count in zip(gids.tolist(), counts.tolist(), strict=True):
                uses.setdefault(self._map.tiles[gid], Counter())[layer] += count
        numbers = {}
        for tile, used in sorted(uses.items(), key=lambda pair: -pair[1].total()):
            self._report.allow_cancel()
            guess = guess_tile(tile, used.most_common(1)[0][0], self._terrains, self._pictures)
            if used.keys() <= set(mixed) and not self._terrains.is_own_tile(tile):
                guess = ADDED_ART
            title, picture = (
                f"Tile {tile.number} of {tile.tileset.name}",
                partial(self._pictures.thumbnail, tile),
            )
            value = self._pair(tile.key, title, used.total(), guess, (BENEATH, NO_GROUND), picture)
            numbers[tile] = self._number(value)
        tiles = self._map.tiles
        return [0, *tiles], np.array(
            [_UNDECIDED, *(numbers.get(tile, _UNDECIDED) for tile in tiles.values())], np.int16
        )

    def _fill_the_rest(self) -> None:
        if not (empty := self.grid == _UNDECIDED).any():
            return
        tiled = self._map
        spots = (tiled.spot_of(map_object) for map_object in tiled.items if map_object.is_placed)
        free = [at for at, name in enumerate(self.names) if at and not self._terrains.blocks(name)]
        if self._terrains.carried:
            guess = Guess(NO_GROUND, "It was exported as that")
        elif not np.isin(self.grid, free).any():
            guess = Guess(GROUND, "There is nowhere else to walk")
        elif any(0 <= x < tiled.width and 0 <= y < tiled.height and empty[y, x] for x, y in spots):
            guess = Guess(GROUND, "Objects stand there")
        else:
            guess = Guess(NO_GROUND, "Nothing stands there")
        self.grid[empty] = self._number(self._pair(EMPTY, "No tile", int(empty.sum()), guess, (NO_GROUND,)))
