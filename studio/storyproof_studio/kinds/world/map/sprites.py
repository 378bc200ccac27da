"""The pictures of a map's art, cut from its sheets, mirrored and scaled when first needed."""

from bisect import bisect_right
from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QImage, QTransform

from storyproof.kinds.world.paths import Ints
from storyproof.model.art import ACROSS, DIAGONAL, DOWN, MOST_PIXELS, TILE_BITS, Art, Sheet, picture_size

_FORM = QImage.Format.Format_ARGB32_Premultiplied
# In pixels.
_MOST_KEPT = 24_000_000


class Sprites:
    def __init__(self, art: Art, files: Mapping[str, bytes]) -> None:
        self.art, self._files = art, files
        self._firsts = [sheet.first for sheet in art.sheets]
        self._images: dict[str, QImage] = {}
        self._room, self._kept = MOST_PIXELS, 0
        self._scaled: dict[tuple[int, int, int], QImage] = {}
        self._squares: dict[tuple[int, int], Ints] = {}

    def _image(self, name: str) -> QImage:
        if name not in self._images:
            data = self._files.get(name, b"")
            width, height = picture_size(data)
            is_fit = 0 < width * height <= self._room
            self._room -= width * height * is_fit
            self._images[name] = QImage.fromData(data).convertToFormat(_FORM) if is_fit else QImage()
        return self._images[name]

    def sheet(self, tile: int) -> Sheet | None:
        """None if the tile has no picture."""
        at = bisect_right(self._firsts, tile & TILE_BITS) - 1
        if at < 0 or (tile & TILE_BITS) - self._firsts[at] >= (sheet := self.art.sheets[at]).count:
            return None
        return sheet if self._image(sheet.image).rect().contains(_part(sheet, tile)) else None

    def size(self, tile: int, sheet: Sheet) -> tuple[int, int]:
        """As it is drawn in a layer, in the art's pixels."""
        if sheet.fitted:
            return self.art.tile_width, self.art.tile_height
        return (sheet.height, sheet.width) if tile & DIAGONAL else (sheet.width, sheet.height)

    def scaled(self, tile: int, width: int, height: int) -> QImage:
        """Never scales a sprite up, because the painter enlarges it at no cost."""
        if (key := (tile, width, height)) not in self._scaled:
            picture = self._cut(tile)
            self._scaled[key] = self._counted(
                _resized(picture, min(width, picture.width()), min(height, picture.height()))
            )
        return self._scaled[key]

    def square(self, tile: int, side: int) -> Ints:
        """Its pixels, as [y, x]."""
        if (tile, side) not in self._squares:
            picture = self._counted(_resized(self._cut(tile), side, side))
            self._squares[tile, side] = (
                np.frombuffer(picture.constBits(), np.uint32).reshape(side, side).copy()
            )
        return self._squares[tile, side]

    def _counted(self, picture: QImage) -> QImage:
        self._kept += picture.width() * picture.height() + 64
        if self._kept > _MOST_KEPT:
            self._kept = 0
            self._scaled.clear()
            self._squares.clear()
        return picture

    def _cut(self, tile: int) -> QImage:
        sheet = self.sheet(tile)
        assert sheet
        picture = self._image(sheet.image).copy(_part(sheet, tile))
        if tile & DIAGONAL:
            picture = picture.transformed(QTransform(0, 1, 1, 0, 0, 0))
        for bit, way in ((ACROSS, Qt.Orientation.Horizontal), (DOWN, Qt.Orientation.Vertical)):
            picture = picture.flipped(way) if tile & bit else picture
        return picture


def _part(sheet: Sheet, tile: int) -> QRect:
    row, column = divmod((tile & TILE_BITS) - sheet.first, sheet.columns)
    x, y = column * (sheet.width + sheet.spacing), row * (sheet.height + sheet.spacing)
    return QRect(sheet.margin + x, min(sheet.margin + y, 2**30), sheet.width, sheet.height)


def _resized(picture: QImage, width: int, height: int) -> QImage:
    """Pixel art keeps its hard edges as it grows."""
    modes = Qt.TransformationMode
    mode = modes.FastTransformation if width >= picture.width() else modes.SmoothTransformation
    size = max(width, 1), max(height, 1)
    return picture.scaled(*size, Qt.AspectRatioMode.IgnoreAspectRatio, mode).convertToFormat(_FORM)
