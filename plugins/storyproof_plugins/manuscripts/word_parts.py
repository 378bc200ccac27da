"""The parts of a Word file, and its styles. Only text is ever unpacked, and only within the limits."""

import posixpath
import re
import zlib
from dataclasses import dataclass
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from lxml import etree

from storyproof.formats import FileError, Source
from storyproof_plugins.manuscripts.text import require_count, require_size
from storyproof_plugins.xmltree import local_name, parse_xml

Element = etree._Element

_OLD_OR_LOCKED = b"\xd0\xcf\x11\xe0"
_PARAGRAPH = re.compile(rb"<(?:\w+:)?p[ />]")
_ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError)
_HEADING = re.compile(r"heading ([1-9])")
_BODY_LEVEL = "9"


def attribute(element: Element | None, name: str = "val") -> str | None:
    """By its local name, because Word's strict format has other namespaces."""
    items = element.attrib.items() if element is not None else ()
    return next((str(value) for key, value in items if str(key).rpartition("}")[2] == name), None)


def words_in(element: Element) -> str:
    pieces = (
        " " if local_name(part) in ("p", "tab", "br") else part.text or ""
        for part in element.iter("{*}p", "{*}tab", "{*}br", "{*}t", "{*}delText")
    )
    return " ".join("".join(pieces).split())


class Package:
    def __init__(self, source: Source) -> None:
        self._source, self._unpacked = source, 0
        if source.data.startswith(_OLD_OR_LOCKED):
            raise FileError(
                f"{source.name}: it has a password, or is in Word's older .doc format. "
                "Save it from Word as a .docx with no password."
            )
        try:
            self._archive = ZipFile(BytesIO(source.data))
        except _ZIP_ERRORS:
            raise FileError(f"{source.name}: this is not a Word file, or it is cut off.") from None
        self._parts = {part.filename.lower(): part for part in self._archive.infolist()}
        main = next(iter(self._targets("").get("officeDocument", ())), "word/document.xml")
        document = self._part(main)
        if document is None or (body := document.find("{*}body")) is None:
            raise FileError(f"{source.name}: there is no Word document in it.")
        self.body, self._related = body, self._targets(main)

    def related(self, sort: str) -> list[Element]:
        """The document's parts of a sort, such as "styles" or "header"."""
        return [root for root in map(self._part, self._related.get(sort, ())) if root is not None]

    def _targets(self, name: str) -> dict[str, list[str]]:
        folder, file = posixpath.split(name)
        root = self._part(posixpath.join(folder, "_rels", f"{file}.rels"))
        targets: dict[str, list[str]] = {}
        for link in root if root is not None else ():
            path = posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")
            targets.setdefault(link.get("Type", "").rpartition("/")[2], []).append(path)
        return targets

    def _part(self, name: str) -> Element | None:
        if (part := self._parts.get(name.lower())) is None:
            return None
        # zipfile never unpacks more than a part declares.
        self._unpacked += part.file_size
        require_size(self._source, self._unpacked)
        try:
            data = self._archive.read(part)
        except _ZIP_ERRORS:
            raise FileError(f"{self._source.name}: its part {name} is damaged.") from None
        require_count(self._source, _PARAGRAPH.subn(b"", data)[1], "paragraphs")
        return parse_xml(Source(data, f"{self._source.name}, part {name}"))[0]


def switches(properties: Element | None) -> dict[str, bool]:
    """Such as "i" for italic, from the properties of a run."""
    return {
        local_name(switch): attribute(switch) not in ("0", "false", "off", "none")
        for switch in (properties if properties is not None else ())
    }


def outline_level(properties: Element | None) -> int | None:
    """The level of a heading, counting the title as 1. Body text has 0."""
    level = attribute(properties.find("{*}outlineLvl")) if properties is not None else None
    return None if not (level and level.isdecimal()) else 0 if level == _BODY_LEVEL else int(level[0]) + 2


@dataclass(frozen=True)
class Style:
    name: str
    level: int
    switches: dict[str, bool]
    is_list: bool


def read_styles(package: Package) -> dict[str | None, Style]:
    """By their ids, each with what it inherits. Word stores English names, whatever its own language."""
    elements = {
        attribute(style, "styleId"): style
        for root in package.related("styles")
        for style in root.iterfind("{*}style")
    }
    return {key: _style(element, elements) for key, element in elements.items()}


def _style(element: Element, elements: dict[str | None, Element]) -> Style:
    chain = [element]
    while (
        len(chain) < 10 and (base := elements.get(attribute(chain[-1].find("{*}basedOn")) or "")) is not None
    ):
        chain.append(base)
    name = (attribute(element.find("{*}name")) or "").lower()
    levels = (outline_level(style.find("{*}pPr")) for style in chain)
    level = next((level for level in levels if level is not None), 0)
    if heading := _HEADING.fullmatch(name):
        level = int(heading[1]) + 1
    inherited = {key: on for style in reversed(chain) for key, on in switches(style.find("{*}rPr")).items()}
    is_list = any(style.find("{*}pPr/{*}numPr") is not None for style in chain)
    return Style(name, 1 if name == "title" else level, inherited, is_list)
