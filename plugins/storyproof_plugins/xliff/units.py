"""What both versions do alike: ids, keys, notes, lengths and locales."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from lxml import etree

from storyproof.base.wording import quoted
from storyproof.formats import Loss, Strings, Unit
from storyproof_plugins.escapes import escape, refuse_half_characters, unescape
from storyproof_plugins.xliff.parsing import place

OWN_NAMESPACE = "urn:storyproof:xliff"
XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
STAMP = f"{{{OWN_NAMESPACE}}}stamp"
FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

_ESCAPED = f"{{{OWN_NAMESPACE}}}escaped"
_KEYLESS = f"{{{OWN_NAMESPACE}}}keyless"
_NOT_IN_ID = re.compile(r"[^A-Za-z0-9_.:-]")
_CONTEXT_KINDS = {"developer", "context", "description", "meaning", "location", "instruction"}


def identified(strings: Strings) -> Iterator[tuple[str, Unit]]:
    """Yields the units to write, each with a unique NMTOKEN that is as close to its key as possible."""
    taken: set[str] = set()
    repeats: Counter[str] = Counter()
    for unit in strings.units:
        if unit.state == "obsolete":
            continue
        refuse_half_characters(unit)
        name = stem = _NOT_IN_ID.sub("_", unit.key or "unit")
        while name in taken:
            repeats[stem] += 1
            name = f"{stem}-{repeats[stem] + 1}"
        taken.add(name)
        yield name, unit


def title_of(strings: Strings) -> str:
    return FORBIDDEN.sub(" ", strings.title.encode(errors="replace").decode())


def serialized(root: etree._Element, containers: Iterable[str]) -> bytes:
    """Only the containers get line breaks: indenting would add space to a text made of inline tags."""
    for container in root.iter(*containers):
        container.text = "\n"
        for child in container:
            child.tail = "\n"
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True) + b"\n"


def plain_text(element: etree._Element, text: str) -> str:
    """Escapes text for a note or an attribute, where no inline tag can stand for a forbidden character."""
    if not FORBIDDEN.search(text):
        return text
    element.set(_ESCAPED, "yes")
    return escape(text, FORBIDDEN)


def write_key(element: etree._Element, attribute: str, key: str | None) -> None:
    if key:
        element.set(attribute, plain_text(element, key))
    else:
        element.set(_KEYLESS, "yes")


def read_key(element: etree._Element, attribute: str) -> str | None:
    if key := element.get(attribute):
        return unescape(key) if element.get(_ESCAPED) else key
    return None if element.get(_KEYLESS) else element.get("id")


def read_note(note: etree._Element) -> str:
    text = "".join(note.itertext()) if len(note) else note.text or ""
    return unescape(text) if note.get(_ESCAPED) else text


def is_context(kind: str | None) -> bool:
    return (kind or "").lower() in _CONTEXT_KINDS


def joined(texts: Iterable[str]) -> str | None:
    return "\n".join(filter(None, texts)) or None


def read_number(text: str | None) -> int | None:
    """Reads a number, or the maximum from XLIFF 2.0's `minimum,maximum`."""
    most = (text or "").rpartition(",")[2].strip()
    return int(most) if re.fullmatch("[0-9]{1,18}", most) else None


def read_locale(tag: str | None) -> str | None:
    return tag.replace("_", "-") if tag and tag != "und" else None


def unknown_state(element: etree._Element, state: str) -> Loss:
    return Loss(place(element), f"The state {quoted(state)} is not known and was left out.")
