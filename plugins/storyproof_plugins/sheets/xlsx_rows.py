"""A sheet's XML without the rows and cells that hold only formatting.

Formatting whole columns can leave a million of them, which an XML parser would need a minute for.
"""

import re
from collections.abc import Iterator
from typing import IO

ROW = re.compile(rb"<(?:\w+:)?row[\s/>]")

_PIECE = 1 << 16
# Only rows and cells that state their position can be dropped, since the others are placed by counting.
_NUMBERED_ROW = re.compile(rb"<(?:\w+:)?row\s(?:[^<>]*\s)?r=")
_EMPTY_CELL = re.compile(rb'<(?:\w+:)?c r="\w+"[^<>]*(?:/>|></(?:\w+:)?c>)')
_EMPTY_ROW = re.compile(rb'<(?:\w+:)?row r="\d+"[^<>]*(?:/>|>\s*</(?:\w+:)?row>)')
# The ends of the tags of a value, an inline string and a formula, and the start of a shared formula.
_CONTENT = (b"v>", b"is>", b"f>", b"<f ")


def without_empty_rows(stream: IO[bytes]) -> Iterator[bytes]:
    rest = b""
    while data := stream.read(_PIECE):
        data = rest + data
        end = _last_row_start(data)
        piece, rest = (data[:end], data[end:]) if end else (data, b"")
        is_whole_rows = end and _NUMBERED_ROW.match(piece)
        if not is_whole_rows or any(tag in piece for tag in _CONTENT):
            yield piece if b"<![CDATA[" in piece else _EMPTY_ROW.sub(b"", _EMPTY_CELL.sub(b"", piece))
    yield rest


def _last_row_start(data: bytes) -> int:
    """Returns 0 if no row starts in the data."""
    end = len(data)
    while (end := data.rfind(b"row ", 0, end)) > 0:
        if (start := data.rfind(b"<", max(end - 16, 0), end)) >= 0 and ROW.match(data, start):
            return start
    return 0
