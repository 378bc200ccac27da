"""Refusing a workbook that is too large or unsafe, before any of it is parsed."""

import re
from io import BytesIO
from zipfile import ZipFile

from storyproof.formats import FileError, Source

MOST_ROWS = 1_000_000

_MOST_BYTES = 1_000_000_000
_ROW = re.compile(rb"<(?:\w+:)?row[\s/>]")
_CHUNK = 1 << 20


def check_archive(source: Source) -> None:
    with ZipFile(BytesIO(source.data)) as archive:
        # zipfile never unpacks more than a part declares.
        if sum(part.file_size for part in archive.infolist()) > _MOST_BYTES:
            raise FileError(f"{source.name}: the workbook unpacks to more than the limit of 1 GB.")
        rows = 0
        for part in archive.infolist():
            with archive.open(part) as stream:
                while chunk := stream.read(_CHUNK):
                    if b"<!ENTITY" in chunk and part.filename.endswith((".xml", ".rels")):
                        raise FileError(
                            f"{source.name}: the workbook uses XML entities of its own, which are not read."
                        )
                    rows += len(_ROW.findall(chunk))
                    if rows > MOST_ROWS:
                        raise FileError(f"{source.name}: the workbook has more than {MOST_ROWS:,} rows.")
