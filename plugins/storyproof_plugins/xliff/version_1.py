"""XLIFF 1.2."""

from typing import Literal

from lxml import etree

from storyproof.formats import Loss, Strings, Unit
from storyproof_plugins.xliff import units
from storyproof_plugins.xliff.inline import InlineReader, write_text
from storyproof_plugins.xliff.parsing import namespace, place

_NAMESPACE = "urn:oasis:names:tc:xliff:document:1.2"
_NS = f"{{{_NAMESPACE}}}"
_STALE = "x-stale"
_PREVIOUS = "previous-version"
_STATES = {
    "draft": {"state": "needs-review-translation"},
    "stale": {"state": "needs-review-translation", "state-qualifier": _STALE},
    "translated": {"state": "translated"},
    "reviewed": {"state": "signed-off"},
}


def write(strings: Strings) -> bytes:
    root = etree.Element(_NS + "xliff", version="1.2", nsmap={None: _NAMESPACE, "sp": units.OWN_NAMESPACE})
    file = etree.SubElement(root, _NS + "file", original=units.title_of(strings), datatype="plaintext")
    file.set("source-language", strings.source_locale or "und")
    if strings.target_locale:
        file.set("target-language", strings.target_locale)
    body = etree.SubElement(file, _NS + "body")
    for name, unit in units.identified(strings):
        _write_unit(etree.SubElement(body, _NS + "trans-unit", id=name), unit)
    return units.serialized(root, (_NS + tag for tag in ("xliff", "file", "body", "trans-unit")))


def _write_unit(element: etree._Element, unit: Unit) -> None:
    units.write_key(element, "resname", unit.key)
    element.set(units.XML_SPACE, "preserve")
    if unit.stamp:
        element.set(units.STAMP, unit.stamp)
    if unit.max_length is not None:
        element.attrib.update({"maxwidth": str(unit.max_length), "size-unit": "char"})
    write_text(element, _NS + "source", unit.source or "", version=1)
    if unit.target:
        target = write_text(element, _NS + "target", unit.target, version=1)
        target.attrib.update(_STATES.get(unit.state or "", {}))
        if unit.state == "reviewed":
            element.set("approved", "yes")
    for author, text in (("developer", unit.context), ("translator", unit.note)):
        if text:
            note = etree.SubElement(element, _NS + "note", {"from": author})
            note.text = units.plain_text(note, text)
    if unit.previous_source is not None:
        previous = etree.SubElement(element, _NS + "alt-trans", alttranstype=_PREVIOUS)
        previous.set(units.XML_SPACE, "preserve")
        write_text(previous, _NS + "source", unit.previous_source, version=1)
        write_text(previous, _NS + "target", unit.target, version=1)


def read(root: etree._Element, encoding: str) -> tuple[Strings, list[Loss]]:
    ns = namespace(root)
    files = list(root.iter(ns + "file")) or [root]
    locales = [locale for file in files if (locale := file.get("target-language"))]
    losses = [
        Loss(place(file), f"This part is in {locale}, but the file began in {locales[0]}.")
        for file in files
        if (locale := file.get("target-language")) and locale.lower() != locales[0].lower()
    ]
    losses += [Loss(place(element), "A binary unit was left out.") for element in root.iter(ns + "bin-unit")]
    strings = Strings(
        units=[_read_unit(element, ns, losses) for element in root.iter(ns + "trans-unit")],
        title=files[0].get("original", ""),
        source_locale=units.read_locale(files[0].get("source-language")),
        target_locale=units.read_locale(next(iter(locales), None)),
        encoding=encoding,
    )
    return strings, losses


def _read_unit(element: etree._Element, ns: str, losses: list[Loss]) -> Unit:
    source = target = previous = None
    notes: list[str] = []
    context: list[str] = []
    for child in element:
        tag = str(child.tag).removeprefix(ns)
        if tag == "source":
            source = child
        elif tag == "target":
            target = child
        elif tag == "note":
            (context if units.is_context(child.get("from")) else notes).append(units.read_note(child))
        elif tag == "context-group" and child.get("purpose") != "location":
            context.extend(map(units.read_note, child))
        elif tag == "alt-trans" and child.get("alttranstype") == _PREVIOUS:
            previous = child.find(ns + "source")
    inline = InlineReader()
    source_text, target_text = inline.text(source), inline.text(target)
    is_in_characters = element.get("size-unit", "char") == "char"
    return Unit(
        key=units.read_key(element, "resname"),
        source=None if source is None else source_text,
        target=target_text,
        state=_state(element, target, losses) if target is not None and target_text else None,
        note=units.joined(notes),
        previous_source=None if previous is None else inline.text(previous),
        context=units.joined(context),
        max_length=units.read_number(element.get("maxwidth")) if is_in_characters else None,
        stamp=element.get(units.STAMP),
        where=place(element),
    )


def _state(
    unit: etree._Element, target: etree._Element, losses: list[Loss]
) -> Literal["draft", "translated", "reviewed", "stale"] | None:
    state = target.get("state", "")
    if state == "new" or state.startswith("needs-"):
        return "stale" if target.get("state-qualifier") == _STALE else "draft"
    if state in ("final", "signed-off") or unit.get("approved") == "yes":
        return "reviewed"
    if state == "translated":
        return "translated"
    if state:
        losses.append(units.unknown_state(target, state))
    return None
