"""Reads what a workbook's sheets share: their list, the shared strings, number formats and date epoch."""

import posixpath
from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from openpyxl.styles.numbers import builtin_format_code
from openpyxl.utils.datetime import CALENDAR_MAC_1904, CALENDAR_WINDOWS_1900

MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"

_STRING, _RUN, _TEXT = (MAIN + tag for tag in ("si", "r", "t"))
_RELATIONSHIP_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_STYLES = "xl/styles.xml"


class WorkbookParts:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self._path = self._part_of_type(".main+xml") or "xl/workbook.xml"
        self._workbook = self._xml(self._path)
        is_1904 = any(
            tag.get("date1904") in ("1", "true") for tag in self._workbook.iterfind("{*}workbookPr")
        )
        self.epoch = CALENDAR_MAC_1904 if is_1904 else CALENDAR_WINDOWS_1900
        self.strings = list(self._shared_strings())
        # The number format of each cell style, by the style's index.
        self.number_formats = list(self._number_formats()) or ["General"]

    def sheets(self) -> Iterator[tuple[str, bool, str]]:
        """Yields each worksheet's name, whether it is hidden, and its path in the archive."""
        folder, file = posixpath.split(self._path)
        links = {link.get("Id"): link for link in self._xml(posixpath.join(folder, "_rels", f"{file}.rels"))}
        for sheet in self._workbook.iterfind("{*}sheets/{*}sheet"):
            if (key := sheet.get(_RELATIONSHIP_ID)) and "chartsheet" not in links[key].attrib["Type"]:
                path = posixpath.normpath(posixpath.join(folder, links[key].attrib["Target"])).lstrip("/")
                yield sheet.attrib["name"], sheet.get("state", "visible") != "visible", path

    def _xml(self, path: str) -> Element:
        return fromstring(self._archive.read(path))

    def _part_of_type(self, ending: str) -> str | None:
        parts = (part.attrib for part in self._xml("[Content_Types].xml").iterfind("{*}Override"))
        return next((part["PartName"][1:] for part in parts if part["ContentType"].endswith(ending)), None)

    def _shared_strings(self) -> Iterator[str]:
        if path := self._part_of_type(".sharedStrings+xml"):
            with self._archive.open(path) as stream:
                for _, element in iterparse(stream):
                    if element.tag == _STRING:
                        yield string_text(element)
                        element.clear()

    def _number_formats(self) -> Iterator[str]:
        if _STYLES in self._archive.namelist():
            styles = self._xml(_STYLES)
            formats = styles.iterfind("{*}numFmts/{*}numFmt")
            custom = {int(tag.attrib["numFmtId"]): tag.get("formatCode") for tag in formats}
            for style in styles.iterfind("{*}cellXfs/{*}xf"):
                number = int(style.get("numFmtId", 0))
                yield custom.get(number, builtin_format_code(number)) or "General"


def string_text(string: Element) -> str:
    """Joins a string's runs, leaving out the phonetic readings that come with Japanese text."""
    return "".join([run.findtext(_TEXT, "") for run in (string, *string.findall(_RUN))])
