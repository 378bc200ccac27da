"""The art of a world's map. Only the editor draws it, and none of it changes how a game plays."""

from typing import Annotated

from pydantic import Field

from storyproof.model.content import Table
from storyproof.model.records import Many, Record

# The top bits of a tile's number mirror it: across, then down, and before both along its diagonal.
ACROSS, DOWN, DIAGONAL = 1 << 31, 1 << 30, 1 << 29
FLIPS = ACROSS | DOWN | DIAGONAL
TILE_BITS = (1 << 28) - 1

LARGEST_PICTURE = 16_384
MOST_PIXELS = 64_000_000
MOST_ART_BYTES = 50_000_000
MOST_LAYERS = 64
FARTHEST = 10_000_000
IMAGE_NAME = r"[\w-][\w. -]{0,99}\.png"

_Size = Annotated[int, Field(ge=1, le=LARGEST_PICTURE)]
_Gap = Annotated[int, Field(ge=0, le=LARGEST_PICTURE)]
_Shift = Annotated[int, Field(ge=-FARTHEST, le=FARTHEST)]
_Length = Annotated[int, Field(ge=1, le=FARTHEST)]
_Number = Annotated[int, Field(ge=1, le=TILE_BITS)]
_Percent = Annotated[int, Field(ge=0, le=100)]


class Sheet(Record):
    """An image with `count` tiles in rows, numbered from `first`. Lengths are in pixels."""

    image: Annotated[str, Field(pattern=f"^{IMAGE_NAME}$")]
    first: _Number
    count: _Number = 1
    columns: _Size = 1
    width: _Size
    height: _Size
    margin: _Gap = 0
    spacing: _Gap = 0
    # A tile stands on the bottom left corner of its cell, moved by so much, unless it is fitted to the cell.
    x: _Shift = 0
    y: _Shift = 0
    fitted: bool = False


class ArtLayer(Record):
    name: str
    opacity: _Percent = 100
    x: _Shift = 0
    y: _Shift = 0


class Art(Record):
    tile_width: _Size
    tile_height: _Size
    sheets: Many[Sheet] = ()
    layers: Annotated[Many[ArtLayer], Field(max_length=MOST_LAYERS)] = ()


class Figure(Record):
    """An object's picture. `x` and `y` lead from the object's corner to its own, about which it turns."""

    tile: Annotated[int, Field(ge=1, lt=2**32)]
    x: _Shift = 0
    y: _Shift = 0
    width: _Length
    height: _Length
    # In hundredths of a degree, clockwise.
    rotation: _Shift = 0
    opacity: _Percent = 100
    # How many layers lie under it, and its turn among the figures.
    above: _Gap = 0
    order: _Shift = 0


ART = Table[Art]("art")
# Like a row of terrain, where each word is a cell's tiles from the lowest layer up: `7+0+12*3 .*2`.
ART_ROWS = Table[str]("art_rows")
# By the ids of the placements.
FIGURES = Table[Figure]("art_figures")
# PNG files by their names.
IMAGES = Table[bytes]("art_images")
ART_TABLES = (ART.name, ART_ROWS.name, FIGURES.name, IMAGES.name)


def picture_size(png: bytes) -> tuple[int, int]:
    """Gives (0, 0) if the data is not a PNG."""
    is_png = png.startswith(b"\x89PNG\r\n\x1a\n")
    return (int.from_bytes(png[16:20]), int.from_bytes(png[20:24])) if is_png else (0, 0)
