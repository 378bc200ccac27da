"""Refusing a workbook that is too large or unsafe, before any of it is parsed."""

from io import BytesIO
from zipfile import ZipFile

from storyproof.formats import FileError, Source
from storyproof_plugins.sheets.xlsx_rows import ROW, without_empty_rows

MOST_ROWS = 1_000_000

_MOST_BYTES = 1_000_000_000


def check_archive(source: Source) -> None:
    with ZipFile(BytesIO(source.data)) as archive:
        # zipfile never unpacks more than a part declares.
        if sum(part.file_size for part in archive.infolist()) > _MOST_BYTES:
            raise FileError(f"{source.name}: the workbook unpacks to more than the limit of 1 GB.")
        rows = 0
        for part in archive.infolist():
            with archive.open(part) as stream:
                for chunk in without_empty_rows(stream):
                    if b"<!ENTITY" in chunk and part.filename.endswith((".xml", ".rels")):
                        raise FileError(
                            f"{source.name}: the workbook uses XML entities of its own, which are not read."
                        )
                    rows += len(ROW.findall(chunk))
                    if rows > MOST_ROWS:
                        raise FileError(f"{source.name}: the workbook has more than {MOST_ROWS:,} rows.")
