"""Loads the tilesets' images. Each is decoded and encoded again, so only pixels reach a project."""

import io
import re
import warnings

import numpy as np
from PIL import Image, ImageColor

from storyproof.base.wording import quoted
from storyproof.formats import FileError
from storyproof.model.art import LARGEST_PICTURE, MOST_PIXELS
from storyproof_plugins.tiled.report import ImportReport
from storyproof_plugins.tiled.tilesets import Tile, Tileset, TilesetLibrary

_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TGA")
_THUMBNAIL = (96, 96)


def png(image: Image.Image) -> bytes:
    image.save(out := io.BytesIO(), "PNG", compress_level=4)
    return out.getvalue()


def grid_of(tileset: Tileset, image: Image.Image) -> tuple[int, int]:
    """How many columns and rows of tiles the image holds."""
    columns, rows = (
        max((whole - tileset.margin + tileset.spacing) // (part + tileset.spacing), 0) if part else 0
        for whole, part in zip(image.size, (tileset.width, tileset.height), strict=True)
    )
    return columns, rows


class Pictures:
    def __init__(self, library: TilesetLibrary, report: ImportReport) -> None:
        self._library, self._report = library, report
        self._images: dict[tuple[str, str], Image.Image | None] = {}
        self._room = MOST_PIXELS

    def image(self, path: str, transparent: str = "") -> Image.Image | None:
        if (path, transparent) not in self._images:
            try:
                self._images[path, transparent] = self._decoded(path, transparent)
            except FileError as error:
                self._images[path, transparent] = None
                # Leaving out the path lets all the images of a missing collection share one line of the
                # report.
                cause = str(error).replace(path, "The file", 1)
                self._report.add(f"the image {quoted(path)}", f"{cause} The plain look stands in.")
        return self._images[path, transparent]

    def take_room(self, path: str, width: int, height: int) -> None:
        if max(width, height) > LARGEST_PICTURE or width * height > self._room:
            raise FileError(
                f"{path} is past the limits of {LARGEST_PICTURE:,} pixels a side and "
                f"{MOST_PIXELS // 10**6} million pixels for all the art."
            )
        self._room -= width * height

    def _decoded(self, path: str, transparent: str) -> Image.Image:
        self._report.allow_cancel()
        data = self._library.fetch(path)
        try:
            with (
                warnings.catch_warnings(action="ignore"),
                Image.open(io.BytesIO(data), formats=_FORMATS) as file,
            ):
                self.take_room(path, *file.size)
                pixels = np.array(file.convert("RGBA"))
        except Image.DecompressionBombError:
            raise FileError(f"{path} has far more pixels than the art may have.") from None
        except (OSError, ValueError, SyntaxError, EOFError):
            raise FileError(f"{path} is damaged, or is not an image.") from None
        if re.fullmatch(r"#?[0-9a-fA-F]{6}", transparent):
            pixels[(pixels[..., :3] == ImageColor.getrgb(f"#{transparent[-6:]}")).all(axis=2)] = 0
        return Image.fromarray(pixels)

    def of(self, tile: Tile) -> Image.Image | None:
        tileset, details = tile.tileset, tile.details
        if not (path := tileset.image or details.image):
            if not tileset.is_missing:
                self._report.add(f"the tile {quoted(tile.key)}", "Its tileset names no image file for it.")
            return None
        if (image := self.image(path, tileset.transparent)) is None:
            return None
        if tileset.image:
            columns, rows = grid_of(tileset, image)
            if tile.number >= columns * rows:
                self._report.add(f"the tile {quoted(tile.key)}", "It lies beyond its tileset's image.")
                return None
            row, column = divmod(tile.number, columns)
            width, height = tileset.width, tileset.height
            x, y = (
                tileset.margin + at * (size + tileset.spacing)
                for at, size in ((column, width), (row, height))
            )
        elif details.corner and details.corner[0] < image.width and details.corner[1] < image.height:
            (x, y), (width, height) = details.corner, details.size
        else:
            return image
        return image.crop((x, y, min(x + width, image.width), min(y + height, image.height)))

    def thumbnail(self, tile: Tile) -> bytes | None:
        if (picture := self.of(tile)) is None:
            return None
        (picture := picture.copy()).thumbnail(_THUMBNAIL)
        return png(picture)

    def color(self, tile: Tile) -> tuple[tuple[int, int, int], float] | None:
        """Returns the tile's average colour, and the share of it that is opaque."""
        if (picture := self.of(tile)) is None:
            return None
        red, green, blue, alpha = np.asarray(picture.resize((1, 1), Image.Resampling.BOX))[0, 0].tolist()
        return (red, green, blue), alpha / 255
