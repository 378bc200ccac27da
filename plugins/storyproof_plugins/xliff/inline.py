"""The text of a source or a target, with its inline tags."""

import re
from collections import Counter
from collections.abc import Mapping

from lxml import etree

from storyproof_plugins.xliff.parsing import namespace
from storyproof_plugins.xliff.units import FORBIDDEN
from storyproof_plugins.xmltree import local_name

_CHARACTER_TYPE = "x-char-"
_SPLIT_AT_FORBIDDEN = re.compile(f"({FORBIDDEN.pattern})")


def write_text(parent: etree._Element, tag: str, text: str, version: int) -> etree._Element:
    element = etree.SubElement(parent, tag)
    element.text, *rest = _SPLIT_AT_FORBIDDEN.split(text)
    seen: Counter[str] = Counter()
    for character, tail in zip(rest[::2], rest[1::2], strict=True):
        code = f"{ord(character):04X}"
        seen[code] += 1
        if version == 2:
            mark = etree.SubElement(element, namespace(element) + "cp", hex=code)
        else:
            attributes = {"id": f"U{code}-{seen[code]}", "ctype": _CHARACTER_TYPE + code}
            mark = etree.SubElement(element, namespace(element) + "x", attributes)
        mark.tail = tail
    return element


class InlineReader:
    """Reads the texts of one unit, source first. An inline code becomes the text that it stands for."""

    def __init__(self, original_data: Mapping[str, str] | None = None) -> None:
        self.original_data = original_data or {}
        # A target often gives only the id of a code that its source spells out.
        self.codes: dict[tuple[str, str], str] = {}

    def text(self, element: etree._Element | None) -> str:
        if element is None:
            return ""
        return (element.text or "") + "".join(self._inline(child) + (child.tail or "") for child in element)

    def _inline(self, element: etree._Element) -> str:
        name, content, kind = local_name(element), self.text(element), element.get("ctype", "")
        if name == "cp":
            return _character(element.get("hex", ""))
        if kind.startswith(_CHARACTER_TYPE):
            return _character(kind.removeprefix(_CHARACTER_TYPE))
        if name == "pc":
            return self._code(element, "Start") + content + self._code(element, "End")
        if content or name not in ("x", "ph", "bx", "ex", "bpt", "ept", "it", "sc", "ec"):
            return content
        if code := self._code(element, ""):
            return code
        if kind == "lb" or element.get("subType") == "xlf:lb":
            return "\n"
        return f"{{{element.get('id', '')}}}" if name in ("x", "ph") else ""

    def _code(self, element: etree._Element, end: str) -> str:
        identity = (local_name(element) + end, element.get("id") or element.get("startRef", ""))
        self.codes[identity] = (
            self.original_data.get(element.get(f"dataRef{end}", ""))
            or element.get(f"disp{end}")
            or element.get("equiv-text")
            or self.codes.get(identity)
            or element.get(f"equiv{end}", "")
        )
        return self.codes[identity]


def _character(code: str) -> str:
    try:
        return chr(int(code, 16)).encode().decode()
    except (ValueError, OverflowError):
        return "\N{REPLACEMENT CHARACTER}"
