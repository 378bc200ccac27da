"""A layer's cells, from any of Tiled's encodings. Nothing is unpacked beyond what the layer can hold."""

import base64
import zlib

import numpy as np
import zstandard
from numpy.typing import NDArray

from storyproof.base.wording import quoted
from storyproof_plugins.tiled.fields import FieldGroup

Cells = NDArray[np.uint32]


def read_cells(layer: FieldGroup, holder: FieldGroup, width: int, height: int) -> Cells:
    """`holder` is the layer itself, or one of its chunks."""
    data, encoding, wanted = holder.raw.get("data"), layer.text("encoding") or "csv", width * height
    what = f"the layer {quoted(layer.text('name'))}"
    if encoding not in ("csv", "base64"):
        raise layer.error(f"{what} is in the encoding {quoted(encoding)}, and Tiled's are csv and base64")
    if data is None or (isinstance(data, str) and not data.strip()):
        return np.zeros((height, width), np.uint32)
    if encoding == "base64" and isinstance(data, str):
        try:
            raw = _unpacked(layer, base64.b64decode("".join(data.split()), validate=True), wanted * 4 + 4)
        except (ValueError, zlib.error, zstandard.ZstdError):
            raise holder.error(f"the tiles of {what} are damaged or cut off") from None
        cells = np.frombuffer(raw[: len(raw) // 4 * 4], "<u4").astype(np.uint32)
    else:
        words = data.strip().rstrip(",").split(",", wanted + 1) if isinstance(data, str) else data
        try:
            cells = np.array([_gid(word) for word in words[: wanted + 1]], np.uint32)
        except (ValueError, TypeError, KeyError, OverflowError):
            raise holder.error(f"{what} has a tile that is not a whole number of 32 bits") from None
    if len(cells) != wanted:
        found = "more" if len(cells) > wanted else f"{len(cells):,}"
        raise holder.error(f"{what} should hold {width} × {height} = {wanted:,} tiles, and holds {found}")
    return cells.reshape(height, width)


def _gid(word: object) -> int:
    if isinstance(word, str):
        return int(word)
    if type(word) is int or (type(word) is float and word.is_integer()):
        return int(word)
    raise TypeError


def _unpacked(layer: FieldGroup, packed: bytes, most: int) -> bytes:
    compression = layer.text("compression")
    if compression == "zstd":
        return zstandard.ZstdDecompressor().stream_reader(packed).read(most)
    if compression in ("zlib", "gzip"):
        stream = zlib.decompressobj(zlib.MAX_WBITS | 32)
        raw = stream.decompress(packed, most)
        if len(raw) < most and not stream.eof:
            raise ValueError
        return raw
    if compression:
        raise layer.error(f"the compression {quoted(compression)} is none of Tiled's zlib, gzip and zstd")
    return packed
