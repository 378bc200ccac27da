"""Draws the default look of terrains and blueprints, so that Tiled has tiles to show and paint with."""

from collections.abc import Callable, Sequence
from typing import Any

from PIL import Image, ImageColor, ImageDraw

COLUMNS = 8
# Swatches are drawn at this size, and then scaled.
_SIDE = 64
# Each pattern's strokes, on a 16 by 16 grid.
_STROKES = {
    "grass": ((3, 6, 4, 3), (5, 6, 6, 4), (10, 13, 11, 10), (12, 13, 13, 11)),
    "sand": ((3, 4, 4, 4), (11, 6, 12, 6), (6, 12, 7, 12)),
    "water": ((2, 5, 4, 4, 6, 5, 8, 4), (8, 12, 10, 11, 12, 12, 14, 11)),
    "paving": ((0, 0, 16, 0), (0, 8, 16, 8), (0, 0, 0, 16), (8, 0, 8, 16)),
    "planks": ((0, 0, 16, 0), (0, 5, 16, 5), (0, 11, 16, 11)),
    "rock": ((2, 13, 6, 5, 9, 10, 11, 8, 14, 13),),
    "trees": ((8, 14, 8, 11), (3, 11, 8, 2, 13, 11, 3, 11)),
    "snow": ((4, 5, 6, 5), (10, 11, 12, 11)),
    "bricks": ((0, 0, 16, 0), (0, 8, 16, 8), (4, 0, 4, 8), (12, 8, 12, 16)),
}
Fields = dict[str, Any]


def _darker(color: str, by: float) -> tuple[int, ...]:
    return tuple(round(channel * (1 - by)) for channel in ImageColor.getrgb(color))


def draw_terrain(pen: ImageDraw.ImageDraw, terrain: Fields) -> None:
    pen.rectangle((0, 0, _SIDE, _SIDE), terrain["color"])
    for stroke in _STROKES.get(terrain["pattern"], ()):
        pen.line([point * _SIDE / 16 for point in stroke], _darker(terrain["color"], 0.2), 3)


def draw_blueprint(pen: ImageDraw.ImageDraw, blueprint: Fields) -> None:
    color = blueprint["color"]
    if "footprint" in blueprint:
        pen.rectangle((1, 1, _SIDE - 2, _SIDE - 2), color, _darker(color, 0.4), 2)
    else:
        pen.ellipse((5, 5, _SIDE - 6, _SIDE - 6), color, "white", 5)


def sheet_of(
    records: Sequence[Fields], draw: Callable[[ImageDraw.ImageDraw, Fields], None], size: tuple[int, int]
) -> Image.Image:
    columns = min(len(records), COLUMNS)
    sheet = Image.new("RGBA", (columns * size[0], -(-len(records) // columns) * size[1]))
    for at, record in enumerate(records):
        draw(ImageDraw.Draw(picture := Image.new("RGBA", (_SIDE, _SIDE))), record)
        sheet.paste(
            picture.resize(size, Image.Resampling.BOX), (at % columns * size[0], at // columns * size[1])
        )
    return sheet
