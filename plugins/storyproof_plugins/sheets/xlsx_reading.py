"""Finding the sheet of a workbook that has the table."""

from storyproof.base.wording import quoted
from storyproof.formats import FileError, Loss, Source, Strings
from storyproof_plugins.sheets.columns import Header, choose_texts, find_header
from storyproof_plugins.sheets.table import no_table, read_table
from storyproof_plugins.sheets.xlsx_archive import check_archive
from storyproof_plugins.sheets.xlsx_cells import Worksheet, read_sheets


def read_workbook(source: Source) -> tuple[Strings, list[Loss]]:
    def rank(table: tuple[Worksheet, Header]) -> tuple[bool, bool, int]:
        sheet, header = table
        return choose_texts(header, source)[1] is not None, not sheet.is_hidden, header.likeness

    tables = [(sheet, header) for sheet in _sheets(source) if (header := find_header(sheet.rows, source))]
    if not tables:
        raise no_table(source)
    sheet, header = max(tables, key=rank)
    strings, losses = read_table(header, sheet.rows, source)
    unread = [
        Loss(
            f"sheet {quoted(other.name)}", f"This sheet has a table too; only {quoted(sheet.name)} was read."
        )
        for other, _ in tables
        if other is not sheet
    ]
    return strings, [*sheet.losses, *losses, *unread]


def _sheets(source: Source) -> list[Worksheet]:
    if source.data.startswith(b"\xd0\xcf\x11\xe0"):
        raise FileError(f"{source.name}: this workbook is an old .xls or has a password; save a plain .xlsx.")
    try:
        check_archive(source)
        return list(read_sheets(source.data))
    except FileError:
        raise
    except Exception as error:
        # A damaged workbook makes zipfile and the XML readers raise almost anything.
        raise FileError(f"{source.name}: the file is cut off, damaged or not an XLSX workbook.") from error
