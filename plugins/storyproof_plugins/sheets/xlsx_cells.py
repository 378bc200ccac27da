"""The cells of a workbook as text.

This drives openpyxl's readers itself. `load_workbook` damages `_x005F_` escapes, shows either a formula
or its value but not that the value is missing, and is slower.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any
from xml.etree.ElementTree import Element, iterparse

from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.worksheet._reader import WorkSheetParser
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from storyproof.formats import Loss
from storyproof_plugins.sheets.columns import Row, letter
from storyproof_plugins.sheets.xlsx_rows import without_empty_rows
from storyproof_plugins.sheets.xlsx_text import unescape
from storyproof_plugins.sheets.xlsx_values import shown

_STRING, _INLINE, _RUN, _TEXT, _FORMULA = (f"{{{SHEET_MAIN_NS}}}{tag}" for tag in ("si", "is", "r", "t", "f"))


@dataclass(frozen=True)
class Worksheet:
    name: str
    is_hidden: bool
    rows: list[Row] = field(default_factory=list)
    losses: list[Loss] = field(default_factory=list)


class _Parser(WorkSheetParser):
    def parse_cell(self, element: Any) -> dict[str, Any]:
        inline = element.find(_INLINE)
        if inline is not None:
            element.remove(inline)
        cell: dict[str, Any] = super().parse_cell(element)
        if inline is not None:
            cell["value"] = _text(inline)
        elif cell["value"] is None and element.get("t") != "str" and element.find(_FORMULA) is not None:
            cell["data_type"] = "f"
        return cell


class _Joined:
    """Pieces of XML as a file, for a parser that takes whatever amount it is given."""

    def __init__(self, pieces: Iterator[bytes]) -> None:
        self._pieces = filter(None, pieces)

    def read(self, _size: int = -1, /) -> bytes:
        return next(self._pieces, b"")


def read_sheets(data: bytes) -> Iterator[Worksheet]:
    reader: Any = ExcelReader(BytesIO(data), data_only=True, keep_links=False)
    reader.read_manifest()
    reader.read_workbook()
    workbook = reader.wb
    apply_stylesheet(reader.archive, workbook)
    strings = _shared_strings(reader)
    styles = workbook.create_sheet()
    for entry, part in reader.parser.find_sheets():
        if "chartsheet" in part.Type:
            continue
        sheet = Worksheet(entry.name, entry.state != "visible")
        with reader.archive.open(part.target) as stream:
            formats = (workbook._date_formats, workbook._timedelta_formats)
            filled = _Joined(without_empty_rows(stream))
            for number, cells in _Parser(filled, strings, True, workbook.epoch, *formats).parse():
                _add_row(sheet, number, cells, styles)
        yield sheet


def _shared_strings(reader: Any) -> list[str]:
    strings = []
    if (part := reader.package.find(SHARED_STRINGS)) is not None:
        with reader.archive.open(part.PartName[1:]) as stream:
            for _, element in iterparse(stream):
                if element.tag == _STRING:
                    strings.append(_text(element))
                    element.clear()
    return strings


def _text(string: Element) -> str:
    """Without the phonetic readings that Japanese text comes with."""
    return "".join([each.findtext(_TEXT, "") for each in (string, *string.findall(_RUN))])


def _add_row(sheet: Worksheet, number: int, cells: list[dict[str, Any]], styles: Any) -> None:
    texts = {}
    for cell in cells:
        index, value = cell["column"] - 1, cell["value"]
        if cell["data_type"] == "f":
            message = (
                f"Cell {letter(index)}{number} holds a formula with no saved value, so it was read as empty."
            )
            sheet.losses.append(Loss(f"row {number}", message))
        elif isinstance(value, str):
            if value:
                texts[index] = unescape(value)
        elif value is not None:
            texts[index] = shown(value, ReadOnlyCell(styles, **cell).number_format or "General")
    if texts:
        sheet.rows.append(Row(number, texts))
