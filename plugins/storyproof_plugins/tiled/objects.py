"""Reading one of Tiled's objects, with its template."""

from pathlib import PurePosixPath

import numpy as np

from storyproof.model.art import FLIPS, TILE_BITS
from storyproof_plugins.tiled.fields import FieldGroup
from storyproof_plugins.tiled.model import Form, Layer, Map, MapObject, Points
from storyproof_plugins.tiled.tilesets import GidTable, TilesetLibrary, joined

_FORMS: tuple[Form, ...] = ("polygon", "polyline", "ellipse", "capsule", "point", "text")


def read_item(own: FieldGroup, layer: Layer, numbering: GidTable, library: TilesetLibrary) -> MapObject:
    path, node, properties = joined("", own.text("template")), own, own.properties
    if path and (template := library.template(path)):
        node, properties = _filled_in(own, template[0]), template[0].properties | properties
        numbering = numbering if own.integer("gid") else template[1]
    gid, width, height = node.integer("gid"), node.number("width"), node.number("height")
    form: Form = "tile" if gid & TILE_BITS else _form_of(node) or "rectangle"
    item = MapObject(
        own.integer("id"),
        node.text("name"),
        node.type_name,
        # Before Tiled had point objects, people used a rectangle of no size.
        "point" if form in ("rectangle", "ellipse") and not (width or height) else form,
        own.number("x") + layer.x,
        own.number("y") + layer.y,
        0 if form == "point" else width,
        0 if form == "point" else height,
        node.number("rotation") % 360,
        node.flag("visible", True),
        properties,
        _points(node, form) if form in ("polygon", "polyline") else np.empty((0, 2)),
        PurePosixPath(path).stem,
    )
    if form == "tile":
        item.tile, item.flips = numbering.tile(gid), gid & FLIPS
        item.type_name = item.type_name or item.tile.details.type_name
    return item


def _form_of(node: FieldGroup) -> Form | None:
    return next((form for form in _FORMS if form in node and node.raw[form] is not False), None)


def _filled_in(own: FieldGroup, template: FieldGroup) -> FieldGroup:
    hidden = (*(_FORMS if _form_of(own) else ()), *(("type", "class") if own.type_name else ()))
    return own.over({name: item for name, item in template.raw.items() if name not in hidden})


def _points(node: FieldGroup, form: str) -> Points:
    raw = node.raw[form]
    try:
        pairs = [part.split(",") for part in raw.split()] if isinstance(raw, str) else None
        points = np.array([(item["x"], item["y"]) for item in raw] if pairs is None else pairs, float)
        if not len(points) or (points.shape[1:] == (2,) and (abs(points) < 2**32).all()):
            return points.reshape(-1, 2)
    except (ValueError, TypeError, KeyError, OverflowError):
        pass
    raise node.error(f"the points of the {form} should be pairs of numbers")


def anchor(item: MapObject, tiled: Map) -> None:
    """A tile object is positioned by the alignment point that its tileset names."""
    assert item.tile
    tileset, size = item.tile.tileset, item.tile.details.size
    item.width = item.width or size[0] or tileset.width or tiled.tile_width
    item.height = item.height or size[1] or tileset.height or tiled.tile_height
    word = "bottomleft" if tileset.alignment in ("", "unspecified") else tileset.alignment
    across = 0 if "left" in word else 1 if "right" in word else 0.5
    down = 0 if "top" in word else 1 if "bottom" in word else 0.5
    item.corner = (-across * item.width, -down * item.height)
