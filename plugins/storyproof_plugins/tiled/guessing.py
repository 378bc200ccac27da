"""A first guess at the terrain of each tile and layer, with the reason for it."""

import colorsys
import re
from typing import Any, NamedTuple

from storyproof.base.wording import humanized, quoted
from storyproof.kinds.world.checks.consistency import MOST_SORTS
from storyproof.text.names import word_slug
from storyproof_plugins.tiled.fields import is_true, plain
from storyproof_plugins.tiled.model import Layer
from storyproof_plugins.tiled.pictures import Pictures
from storyproof_plugins.tiled.tilesets import ONLY_ART, OURS, PLAIN, Tile

NO_GROUND, BENEATH, BY_TILES = "(none)", "(beneath)", "(tiles)"
GROUND = "ground"
_SLOWEST = 20
# For each usual terrain: its colour, its pattern, its cost, and the words that suggest it.
_USUAL = {
    GROUND: ("#c9bb98", "plain", 1, "ground dirt earth soil mud land"),
    "grass": ("#9ccb72", "grass", 1, "grass meadow lawn field"),
    "path": ("#d9cfb8", "paving", 1, "path road street pavement paving cobble cobblestone"),
    "floor": ("#c79f6e", "planks", 1, "floor bridge plank deck pier dock stair door"),
    "sand": ("#ecd9a0", "sand", 1, "sand beach desert dune"),
    "snow": ("#f2f5f8", "snow", 1, "snow ice"),
    "water": ("#62aee0", "water", 0, "water sea ocean river lake pond lava"),
    "trees": ("#5c9a58", "trees", 0, "tree forest bush hedge"),
    "rock": ("#8d8a86", "rock", 0, "rock cliff mountain boulder"),
    "wall": ("#9a8578", "bricks", 0, "wall fence building house obstacle solid barrier"),
}
_BLOCKING = {"collision", "collide", "collider", "collidable", "solid", "block", "blocked", "blocking"}
_BLOCKING |= {"blocker", "impassable", "unwalkable", "obstacle", "wall"}
# These names mark a collision layer. No layer of graphics would have one.
_ONLY_BLOCKING = {"collision", "collide", "collider", "collidable", "impassable", "unwalkable"}
_FREE = {"walkable", "passable", "walk"}
_OVERHEAD = {"above", "over", "overhead", "foreground", "fringe", "roof", "shadow", "light", "canopy"}
_TERRAIN_PROPERTIES = ("terrain", "type", "kind", "material", "surface")


class Guess(NamedTuple):
    value: str
    reason: str


ADDED_ART = Guess(BENEATH, "It was added to an exported map, so it is art")


def words_of(name: str) -> list[str]:
    """Splits a name into words and their singulars: `DeepWaters2` gives deep, waters and water."""
    words = [match.lower() for match in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]
    return [form for word in words for form in dict.fromkeys((word, word.removesuffix("s")))]


def _family(name: str) -> str | None:
    """The last word counts most, so a forest floor is a floor."""
    words = reversed(words_of(name))
    return next((key for word in words for key, usual in _USUAL.items() if word in usual[3].split()), None)


def _blocking(properties: dict[str, Any]) -> tuple[bool, str] | None:
    for name, value in properties.items():
        words = set(words_of(name)) - {"is", "can", "has", "ha", "i", "ge"}
        stems = {word.removesuffix("s") for word in words}
        if len(stems) == 1 and words & (_BLOCKING | _FREE) and not isinstance(value, dict | list):
            # In old maps a property had no value, and its presence meant true.
            holds = is_true(value) or value == ""
            return holds == bool(words & _BLOCKING), f"Its property {quoted(name)}"
    return None


def is_understood(name: str, value: Any) -> bool:
    return name.lower() in (*_TERRAIN_PROPERTIES, "cost", OURS) or bool(_blocking({name: value}))


def _by_color(color: tuple[int, int, int]) -> str:
    hue, saturation, value = colorsys.rgb_to_hsv(*(channel / 255 for channel in color))
    if saturation < 0.16:
        return "snow" if value > 0.88 else "path" if value > 0.3 else GROUND
    if 0.48 < hue < 0.68 and saturation > 0.35 and value > 0.4:
        return "water"
    return "grass" if 0.19 < hue <= 0.48 else "sand" if 0.09 < hue <= 0.19 and value > 0.72 else GROUND


class Terrains:
    """The terrains that can be chosen, as campaign records without their `nameKey`."""

    def __init__(self, carried: dict[str, dict[str, Any]], names: dict[str, str]) -> None:
        self.records, self.names, self.carried = dict(carried), dict(names), set(carried)
        for key in (usual for usual in _USUAL if usual not in carried):
            self._add(key, humanized(key), key, _USUAL[key][2])

    def _add(self, key: str, name: str, family: str, cost: int, color: str = "") -> None:
        usual, pattern, _, _ = _USUAL[family]
        self.records[key] = {"color": color or usual, "pattern": pattern, "cost": cost, "buildable": cost > 0}
        self.names[key] = name

    def blocks(self, key: str) -> bool:
        return key == NO_GROUND or (key in self.records and self.records[key].get("cost") == 0)

    def is_own_tile(self, tile: Tile) -> bool:
        """Returns whether an export drew this tile to stand for a terrain."""
        return tile.tileset.is_plain and tile.details.type_name in self.records

    def named(self, name: str, blocks: bool | None = None, cost: int | None = None, color: str = "") -> str:
        """Creates the terrain if it is new. A slower, blocked or free variant is a separate terrain."""
        key, family = name if name in self.records else word_slug(name, "terrain"), _family(name) or GROUND
        usual = self.records[key].get("cost", 1) if key in self.records else _USUAL[family][2]
        cost = 0 if blocks else cost if cost is not None else max(usual, int(blocks is False))
        title = self.names.get(key) or humanized(name)
        if key in self.records and cost != usual:
            suffix = "blocked" if not cost else "walkable" if cost == 1 else f"cost {cost}"
            key, title = f"{key}_{suffix.replace(' ', '_')}", f"{title} ({suffix})"
        if key not in self.records:
            if len(self.records) >= MOST_SORTS:
                return GROUND if cost else "wall"
            self._add(key, title, family, cost, color)
        return key


def guess_layer(layer: Layer) -> Guess:
    words, is_tiled = set(words_of(layer.name)), layer.cells is not None
    said = _blocking(layer.properties)
    if layer.properties.get(OURS) == ONLY_ART:
        return Guess(BENEATH, "It was exported as art")
    if layer.properties.get(OURS) == PLAIN and is_tiled:
        return Guess(BY_TILES, "It was exported as the terrain")
    if said and said[0]:
        return Guess("wall", said[1])
    # A wall layer often includes doors, so its tiles are judged one by one.
    telling = _BLOCKING - {"wall"} if is_tiled and layer.is_visible else _BLOCKING
    if not said and words & telling and not words & {"no", "non", "not"}:
        return Guess("wall", "Its name")
    if not is_tiled:
        return Guess(BENEATH, "Its shapes are zones")
    if not layer.is_visible:
        return Guess(BENEATH, "It is hidden")
    return Guess(BENEATH, "Its name") if words & _OVERHEAD else Guess(BY_TILES, "")


def guess_added_layer(layer: Layer, has_terrain_tiles: bool) -> Guess:
    """Guesses for a layer added to an exported map, whose Terrain layer already gives the ground."""
    guess, said = guess_layer(layer), _blocking(layer.properties)
    if guess.value == "wall" and (said or _ONLY_BLOCKING & set(words_of(layer.name))):
        return guess
    if has_terrain_tiles and layer.is_visible:
        return Guess(BY_TILES, "It has tiles of the exported terrains")
    return ADDED_ART


def guess_tile(tile: Tile, layer: Layer, terrains: Terrains, pictures: Pictures) -> Guess:
    """`layer` is the layer that uses the tile most."""
    details = tile.details
    properties = {name.lower(): value for name, value in details.properties.items()}
    if terrains.is_own_tile(tile):
        return Guess(details.type_name, "It was exported as that")
    blocks, why = _blocking(details.properties) or (None, "")
    if blocks is None and details.solid >= 0.3:
        blocks, why = True, "Its collision shape"
    cost = (
        min(int(said), _SLOWEST) if re.fullmatch("[0-9]{1,9}", said := str(properties.get("cost"))) else None
    )
    color, cover = pictures.color(tile) or (None, 1)
    names = [
        (properties.get("terrain"), "Its property “terrain”"),
        (details.type_name, "Its class"),
        *(
            (properties.get(property_name), f"Its property {quoted(property_name)}")
            for property_name in _TERRAIN_PROPERTIES[1:]
        ),
        (details.painted_as, "Its terrain set"),
    ]
    for name, reason in names:
        if isinstance(name, str) and name.strip():
            spelt = f"#{bytes(color).hex()}" if color else ""
            return Guess(terrains.named(plain(name).strip(), blocks, cost, spelt), reason)
    hints = [
        (_family(details.image.rpartition("/")[2].rpartition(".")[0]), "The name of its image"),
        # Every map has a layer called the ground or the floor, whatever is on it.
        (None if (family := _family(layer.name)) in (GROUND, "floor") else family, "The name of its layer"),
        (BENEATH if cover < 0.6 and cost is None else None, "It is mostly see-through"),
        (color and _by_color(color), "Its colour"),
    ]
    family, reason = next(((hint, why) for hint, why in hints if hint), (GROUND, "Nothing says what it is"))
    if blocks:
        return Guess(family if terrains.blocks(family) else "trees" if family == "grass" else "wall", why)
    if family == BENEATH and blocks is None:
        return Guess(family, reason)
    return Guess(terrains.named(GROUND if family == BENEATH else family, blocks, cost), why or reason)
