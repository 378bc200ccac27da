"""Tables of strings: CSV, TSV and XLSX. Their libraries load only when a file is read or written."""

from functools import partial

from storyproof.formats import Format, Loss, Source, Strings


def _read_delimited(source: Source) -> tuple[Strings, list[Loss]]:
    from storyproof_plugins.sheets.delimited import read_delimited

    return read_delimited(source)


def _write_delimited(delimiter: str, strings: Strings) -> tuple[bytes, list[Loss]]:
    from storyproof_plugins.sheets.delimited import write_delimited

    return write_delimited(strings, delimiter), []


def _read_workbook(source: Source) -> tuple[Strings, list[Loss]]:
    from storyproof_plugins.sheets.xlsx_reading import read_workbook

    return read_workbook(source)


def _write_workbook(strings: Strings) -> tuple[bytes, list[Loss]]:
    from storyproof_plugins.sheets.xlsx_writing import write_workbook

    return write_workbook(strings), []


CSV = Format(
    name="csv",
    title="CSV",
    extensions=(".csv",),
    read_strings=_read_delimited,
    write_strings=partial(_write_delimited, ","),
)
TSV = Format(
    name="tsv",
    title="Tab-separated text",
    extensions=(".tsv", ".txt", ".tab"),
    read_strings=_read_delimited,
    write_strings=partial(_write_delimited, "\t"),
)
XLSX = Format(
    name="xlsx",
    title="Excel workbook",
    extensions=(".xlsx",),
    read_strings=_read_workbook,
    write_strings=_write_workbook,
)
