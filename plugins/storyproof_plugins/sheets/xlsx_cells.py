"""Reads the cells of a workbook as text.

openpyxl's `load_workbook` is not used, because it damages `_x005F_` escapes, cannot tell that a formula has
no saved value, and is slow over rows that hold only formatting.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from io import BytesIO
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from openpyxl.styles.numbers import is_date_format, is_timedelta_format
from openpyxl.utils.cell import coordinate_to_tuple
from openpyxl.utils.datetime import from_excel, from_ISO8601

from storyproof.formats import Loss
from storyproof_plugins.sheets.columns import Row, letter
from storyproof_plugins.sheets.xlsx_parts import MAIN, WorkbookParts, string_text
from storyproof_plugins.sheets.xlsx_rows import without_empty_rows
from storyproof_plugins.sheets.xlsx_text import unescape
from storyproof_plugins.sheets.xlsx_values import displayed_text

_ROW, _VALUE, _INLINE, _FORMULA = (MAIN + tag for tag in ("row", "v", "is", "f"))


@dataclass(frozen=True)
class Worksheet:
    name: str
    is_hidden: bool
    rows: list[Row] = field(default_factory=list)
    losses: list[Loss] = field(default_factory=list)


def read_sheets(data: bytes) -> Iterator[Worksheet]:
    with ZipFile(BytesIO(data)) as archive:
        parts = WorkbookParts(archive)
        for name, is_hidden, path in parts.sheets():
            sheet, number = Worksheet(name, is_hidden), 0
            with archive.open(path) as stream:
                for _, element in iterparse(_PieceReader(without_empty_rows(stream))):
                    if element.tag == _ROW:
                        # A row or a cell that does not state its position follows the one before it.
                        number = int(float(element.get("r", number + 1)))
                        _add_row(sheet, number, element, parts)
                        element.clear()
            yield sheet


class _PieceReader:
    """Presents pieces of XML as a file, for a parser that accepts any amount from `read`."""

    def __init__(self, pieces: Iterator[bytes]) -> None:
        self._pieces = filter(None, pieces)

    def read(self, _size: int = -1, /) -> bytes:
        return next(self._pieces, b"")


def _add_row(sheet: Worksheet, number: int, row: Element, parts: WorkbookParts) -> None:
    texts, index = {}, -1
    for cell in row:
        index = coordinate_to_tuple(position)[1] - 1 if (position := cell.get("r")) else index + 1
        if (inline := cell.find(_INLINE)) is not None:
            text = unescape(string_text(inline))
        elif value := cell.findtext(_VALUE):
            text = _value_text(cell, value, parts)
        else:
            text = ""
            if cell.get("t") != "str" and cell.find(_FORMULA) is not None:
                cause = "holds a formula with no saved value, so it was read as empty"
                sheet.losses.append(Loss(f"row {number}", f"Cell {letter(index)}{number} {cause}."))
        if text:
            texts[index] = text
    if texts:
        sheet.rows.append(Row(number, texts))


def _value_text(cell: Element, value: str, parts: WorkbookParts) -> str:
    cell_type = cell.get("t", "n")
    if cell_type == "b":
        return "TRUE" if int(value) else "FALSE"
    if cell_type not in ("n", "d"):
        return unescape(parts.strings[int(value)] if cell_type == "s" else value)
    pattern = parts.number_formats[int(cell.get("s") or 0)]
    if cell_type == "d":
        return displayed_text(from_ISO8601(value), pattern)
    number = float(value)
    if not is_date_format(pattern):
        return displayed_text(number, pattern)
    try:
        return displayed_text(from_excel(number, parts.epoch, is_timedelta_format(pattern)), pattern)
    except (OverflowError, ValueError):
        return "#VALUE!"
