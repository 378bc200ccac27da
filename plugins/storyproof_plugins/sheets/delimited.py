"""CSV and TSV."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from storyproof.formats import FileError, Loss, Source, Strings
from storyproof_plugins.decoding import decode
from storyproof_plugins.sheets.columns import MOST_TITLE_ROWS, ROLES, Header, Row, find_header
from storyproof_plugins.sheets.table import no_table, read_table, written_rows

# A cell that looks like a formula gets an apostrophe. So does one that already has apostrophes before the
# sign, so that reading can always remove one.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[-=+@])")
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]|\A\s|\s\Z')
_SEPARATOR_LINE = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)
_DELIMITERS = ",;\t|"

csv.field_size_limit(2**31 - 1)


@dataclass(frozen=True, slots=True)
class _Record(Row):
    width: int
    line_end: str


class _QuoteError(Exception):
    def __init__(self, row: int, is_unclosed: bool) -> None:
        self.row, self.is_unclosed = row, is_unclosed


def write_delimited(strings: Strings, delimiter: str) -> bytes:
    rows = [ROLES, *(map(_written_cell, cells) for _, cells in written_rows(strings))]
    return "".join(delimiter.join(row) + "\n" for row in rows).encode("utf-8-sig")


def _written_cell(text: str) -> str:
    """The `csv` module would leave a carriage return, or another region's delimiter, unquoted."""
    if _FORMULA.match(text):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def read_delimited(source: Source) -> tuple[Strings, list[Loss]]:
    if source.data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise FileError(f"{source.name}: this is a workbook, not text; save it as .xlsx or as CSV.")
    decoded = decode(source)
    text, delimiters = decoded.text, _DELIMITERS
    if named := _SEPARATOR_LINE.match(text):
        # Spreadsheets do not count this line as a row.
        text, delimiters = text[named.end() :], named[1]
    headers = [
        (header, delimiter) for delimiter in delimiters if (header := _header(text, delimiter, source))
    ]
    if not headers:
        raise no_table(source)
    header, delimiter = max(headers, key=lambda pair: (pair[0].likeness, len(pair[0].columns)))

    heading, *records = (
        record for record in _all_records(text, delimiter, header, source.name) if record.number >= header.row
    )
    if records and not records[-1].line_end and records[-1].width < heading.width:
        raise FileError(f"{source.name}, row {records[-1].number}: the file is cut off in this row.")
    overlong = _overlong(records, heading.width)
    rows = [_row(record, heading.line_end) for record in records if record.number not in overlong]
    strings, losses = read_table(header, rows, source)
    if rows and not records[-1].line_end and not text.endswith('"'):
        strings = _with_open_end(strings, header, records[-1])
    losses += [
        Loss(f"row {number}", "This row has more cells than there are headings, so it was left out.")
        for number in sorted(overlong)
    ]
    return replace(strings, encoding=decoded.encoding, is_encoding_guessed=decoded.is_guessed), losses


def _with_open_end(strings: Strings, header: Header, last: _Record) -> Strings:
    """Some programs never end a file with a line break, so a missing one does not prove truncation."""
    target = next((column.index for column in header.columns if column.heading == strings.column), None)
    if target != last.width - 1 or not strings.units or strings.units[-1].where != f"row {last.number}":
        return strings
    *whole, unit = strings.units
    return replace(strings, units=[*whole, replace(unit, is_unterminated=bool(unit.target))])


def _header(text: str, delimiter: str, source: Source) -> Header | None:
    return find_header(list(islice(_records(text, delimiter, strict=False), MOST_TITLE_ROWS + 1)), source)


def _all_records(text: str, delimiter: str, header: Header, name: str) -> list[_Record]:
    is_spaced = _has_space_after_delimiters(text, delimiter, header)
    try:
        return list(_records(text, delimiter, strict=True, skipinitialspace=is_spaced))
    except _QuoteError as error:
        if error.is_unclosed:
            cause = "a quotation mark is never closed, so the file may be cut off"
        elif delimiter == "\t" and (records := _unquoted_records(text, header)):
            return records
        else:
            cause = "a cell goes on after its closing quotation mark; double the marks inside a cell"
        raise FileError(f"{name}, row {error.row}: {cause}.") from None


def _has_space_after_delimiters(text: str, delimiter: str, header: Header) -> bool:
    """As in `key, source, target`. Otherwise a space at the start of a cell is part of its text."""
    records = islice((record for record in _records(text, delimiter) if record.number >= header.row), 2)
    spaces = [[cell.startswith(" ") for index, cell in record.cells.items() if index] for record in records]
    return all(spaces[0]) and any(spaces[-1])


def _unquoted_records(text: str, header: Header) -> list[_Record]:
    """Some programs write tab-separated text with no quoting at all. Then every line is a full row."""
    records = [
        record for record in _records(text, "\t", quoting=csv.QUOTE_NONE) if record.number >= header.row
    ]
    return records if len({record.width for record in records}) == 1 else []


def _records(text: str, delimiter: str, **dialect: Any) -> Iterator[_Record]:
    """The records that are not empty."""
    stream = io.StringIO(text, newline="")
    number = 0
    try:
        for number, cells in enumerate(csv.reader(stream, delimiter=delimiter, **dialect), 1):
            if filled := {index: cell for index, cell in enumerate(cells) if cell}:
                end = text[max(stream.tell() - 2, 0) : stream.tell()]
                line_end = end if end == "\r\n" else end[-1] if end[-1] in "\r\n" else ""
                yield _Record(number, filled, len(cells), line_end)
    except csv.Error as error:
        raise _QuoteError(number + 1, "end of data" in str(error)) from None


def _overlong(records: list[_Record], width: int) -> set[int]:
    """Finds rows that a stray delimiter may have shifted. Empty cells that end every row are harmless."""
    is_even = len(records) > 1 and len({record.width for record in records}) == 1
    return {
        record.number
        for record in records
        if (max(record.cells) >= width if is_even else record.width > width)
    }


def _row(record: _Record, line_end: str) -> Row:
    return Row(record.number, {index: _read_cell(text, line_end) for index, text in record.cells.items()})


def _read_cell(text: str, line_end: str) -> str:
    if text.startswith("'") and _FORMULA.match(text):
        text = text[1:]
    return text.replace(line_end, "\n")
