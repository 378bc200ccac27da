"""XLIFF 2.0."""

from typing import Literal

from lxml import etree

from storyproof.formats import Loss, Strings, Unit
from storyproof_plugins.xliff import units
from storyproof_plugins.xliff.inline import InlineReader, write_text
from storyproof_plugins.xliff.parsing import namespace, place

State = Literal["draft", "translated", "reviewed", "stale"] | None

_NAMESPACE = "urn:oasis:names:tc:xliff:document:2.0"
_SIZES = "urn:oasis:names:tc:xliff:sizerestriction:2.0"
_NS = f"{{{_NAMESPACE}}}"
_MAX_LENGTH = f"{{{_SIZES}}}sizeRestriction"
_STALE = "storyproof:stale"
_PREVIOUS = "previous-source"
_WRITTEN_STATES = {
    "draft": {"state": "initial"},
    "stale": {"state": "initial", "subState": _STALE},
    "translated": {"state": "translated"},
    "reviewed": {"state": "reviewed"},
}
_READ_STATES: dict[str, State] = {
    "initial": "draft",
    "translated": "translated",
    "reviewed": "reviewed",
    "final": "reviewed",
}
_LEAST_FINISHED_FIRST: tuple[State, ...] = ("stale", "draft", None, "translated", "reviewed")


def write(strings: Strings) -> bytes:
    root = etree.Element(
        _NS + "xliff",
        version="2.0",
        srcLang=strings.source_locale or "und",
        trgLang=strings.target_locale or "und",
        nsmap={None: _NAMESPACE, "slr": _SIZES, "sp": units.OWN_NAMESPACE},
    )
    file = etree.SubElement(root, _NS + "file", id="strings", original=units.title_of(strings))
    etree.SubElement(file, f"{{{_SIZES}}}profiles", generalProfile="xliff:codepoints")
    for name, unit in units.identified(strings):
        _write_unit(etree.SubElement(file, _NS + "unit", id=name), unit)
    if len(file) == 1:
        # A file must hold a unit or a group.
        etree.SubElement(file, _NS + "group", id="empty")
    return units.serialized(root, (_NS + tag for tag in ("xliff", "file", "unit", "notes", "segment")))


def _write_unit(element: etree._Element, unit: Unit) -> None:
    units.write_key(element, "name", unit.key)
    element.set(units.XML_SPACE, "preserve")
    if unit.stamp:
        element.set(units.STAMP, unit.stamp)
    if unit.max_length is not None:
        element.set(_MAX_LENGTH, str(unit.max_length))
    texts = {
        "context": unit.context or None,
        "translator": unit.note or None,
        _PREVIOUS: unit.previous_source,
    }
    if said := {category: text for category, text in texts.items() if text is not None}:
        notes = etree.SubElement(element, _NS + "notes")
        for category, text in said.items():
            note = etree.SubElement(notes, _NS + "note", category=category)
            note.text = units.plain_text(note, text)
    segment = etree.SubElement(element, _NS + "segment")
    write_text(segment, _NS + "source", unit.source or "", version=2)
    if unit.target:
        write_text(segment, _NS + "target", unit.target, version=2)
        segment.attrib.update(_WRITTEN_STATES.get(unit.state or "", {}))


def read(root: etree._Element, encoding: str) -> tuple[Strings, list[Loss]]:
    ns = namespace(root)
    losses: list[Loss] = []
    strings = Strings(
        units=[_read_unit(element, ns, losses) for element in root.iter(ns + "unit")],
        title=next((file.get("original", "") for file in root.iter(ns + "file")), ""),
        source_locale=units.read_locale(root.get("srcLang")),
        target_locale=units.read_locale(root.get("trgLang")),
        encoding=encoding,
    )
    return strings, losses


def _read_unit(element: etree._Element, ns: str, losses: list[Loss]) -> Unit:
    notes: list[str] = []
    context: list[str] = []
    previous = None
    for note in _grandchildren(element, ns + "notes"):
        if (category := note.get("category")) == _PREVIOUS:
            previous = units.read_note(note)
        else:
            (context if units.is_context(category) else notes).append(units.read_note(note))
    source, target, state = _read_segments(element, ns, losses)
    return Unit(
        key=units.read_key(element, "name"),
        source=source,
        target=target,
        state=state,
        note=units.joined(notes),
        previous_source=previous,
        context=units.joined(context),
        max_length=units.read_number(element.get(_MAX_LENGTH)),
        stamp=element.get(units.STAMP),
        where=place(element),
    )


def _grandchildren(element: etree._Element, tag: str) -> list[etree._Element]:
    return [other for child in element.iterchildren(tag) for other in child]


def _read_segments(unit: etree._Element, ns: str, losses: list[Loss]) -> tuple[str, str, State]:
    data = _grandchildren(unit, ns + "originalData")
    inline = InlineReader({element.get("id", "?"): InlineReader().text(element) for element in data})
    sources: list[str] = []
    targets: list[tuple[int, str]] = []
    states: list[State] = []
    has_gap = False
    for position, part in enumerate(unit.iterchildren(ns + "segment", ns + "ignorable"), 1):
        source = inline.text(next(part.iterchildren(ns + "source"), None))
        element = next(part.iterchildren(ns + "target"), None)
        target = inline.text(element)
        if part.tag == ns + "ignorable":
            target = source if element is None else target
        elif target:
            states.append(_state(part, losses))
        else:
            target, has_gap = source, has_gap or bool(source.strip())
        order = None if element is None else units.read_number(element.get("order"))
        sources.append(source)
        targets.append((order or position, target))
    if not states:
        return "".join(sources), "", None
    if has_gap:
        states.append("draft")
        losses.append(
            Loss(place(unit), "A segment with no translation keeps its source, so this is a draft.")
        )
    targets.sort(key=lambda pair: pair[0])
    return (
        "".join(sources),
        "".join(text for _, text in targets),
        min(states, key=_LEAST_FINISHED_FIRST.index),
    )


def _state(segment: etree._Element, losses: list[Loss]) -> State:
    state = segment.get("state", "")
    if state == "initial" and segment.get("subState") == _STALE:
        return "stale"
    if state and state not in _READ_STATES:
        losses.append(units.unknown_state(segment, state))
    return _READ_STATES.get(state)
