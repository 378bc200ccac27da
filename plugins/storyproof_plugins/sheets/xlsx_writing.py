"""openpyxl makes the workbook and its headings. The rows go in as XML.

openpyxl would be several times slower over them, and cut a long cell short once it is escaped.
"""

import re
from html import escape as escape_markup
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl import Workbook
from openpyxl.styles import Alignment, Font

from storyproof.formats import Strings, Unit
from storyproof_plugins.escapes import unwritable
from storyproof_plugins.sheets.columns import ROLES, letter
from storyproof_plugins.sheets.table import written_rows
from storyproof_plugins.sheets.xlsx_archive import MOST_ROWS
from storyproof_plugins.sheets.xlsx_text import escape

_WIDTHS = (28, 60, 60, 12, 30, 45, 40, 12, 24)
_LETTERS = [letter(index) for index in range(len(ROLES))]
_LONGEST_CELL = 32_767
_SHEET = "xl/worksheets/sheet1.xml"
_TEXT_FORMAT = "@"


def write_workbook(strings: Strings) -> bytes:
    result = BytesIO()
    with ZipFile(_empty_workbook()) as parts, ZipFile(result, "w", ZIP_DEFLATED) as archive:
        for name in parts.namelist():
            data = parts.read(name)
            archive.writestr(name, _with_rows(data.decode(), strings) if name == _SHEET else data)
    return result.getvalue()


def _with_rows(sheet: str, strings: Strings) -> str:
    # Every column has the same style, and the cells take it too.
    style = re.findall(r'<col [^>]*style="(\d+)"', sheet)[0]
    rows = [_row(number, unit, texts, style) for number, (unit, texts) in enumerate(written_rows(strings), 2)]
    sheet = sheet.replace(f'"A1:{_LETTERS[-1]}1"', f'"A1:{_LETTERS[-1]}{len(rows) + 1}"')
    return sheet.replace("</sheetData>", "".join([*rows, "</sheetData>"]))


def _empty_workbook() -> BytesIO:
    workbook = Workbook()
    workbook.properties.creator = "Storyproof"
    sheet = workbook.worksheets[0]
    sheet.title, sheet.freeze_panes = "Strings", "A2"
    for name, heading, width in zip(_LETTERS, ROLES, _WIDTHS, strict=True):
        column, cell = sheet.column_dimensions[name], sheet[f"{name}1"]
        column.width = width
        column.number_format = cell.number_format = _TEXT_FORMAT
        column.alignment = cell.alignment = Alignment(wrap_text=True, vertical="top")
        cell.value, cell.font = heading, Font(name="Calibri", size=11, bold=True)
    file = BytesIO()
    workbook.save(file)
    return file


def _row(number: int, unit: Unit, texts: list[str], style: str) -> str:
    if number > MOST_ROWS:
        raise unwritable(unit, f"a sheet holds at most {MOST_ROWS:,} rows")
    cells = []
    for name, heading, text in zip(_LETTERS, ROLES, texts, strict=True):
        # Excel counts an emoji as two characters.
        if len(text.encode("utf-16-le")) > 2 * _LONGEST_CELL:
            raise unwritable(unit, f"its {heading} is over the {_LONGEST_CELL:,} characters of an XLSX cell")
        start = f'<c r="{name}{number}" s="{style}"'
        if text:
            content = escape_markup(escape(text), quote=False)
            cells.append(f'{start} t="inlineStr"><is><t xml:space="preserve">{content}</t></is></c>')
        else:
            cells.append(f"{start}/>")
    return f'<row r="{number}">{"".join(cells)}</row>'
