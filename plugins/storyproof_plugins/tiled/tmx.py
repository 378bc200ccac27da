"""Converts Tiled's XML to and from the shape of its JSON, so that one reader and writer serve both."""

import re
from dataclasses import replace
from typing import Any

from lxml import etree

from storyproof.formats import FileError, Source
from storyproof_plugins.decoding import decode
from storyproof_plugins.tiled.fields import XmlFields
from storyproof_plugins.xmltree import local_name, parse_xml

_LAYERS = {"layer": "tilelayer", "objectgroup": "objectgroup", "imagelayer": "imagelayer", "group": "group"}
_LISTS = {
    "tileset": "tilesets",
    "tile": "tiles",
    "object": "objects",
    "property": "properties",
    "wangset": "wangsets",
    "wangcolor": "colors",
    "wangtile": "wangtiles",
    "terrain": "terrains",
    "frame": "animation",
}
_WRAPPERS = ("properties", "wangsets", "terraintypes", "animation")
_IMAGE = {"source": "image", "width": "imagewidth", "height": "imageheight", "trans": "transparentcolor"}
_DECLARED = re.compile(rb"""\s*<\?xml[^>]*encoding=["'](?!utf)([\w-]+)""", re.IGNORECASE)


def read_xml(source: Source) -> XmlFields:
    # An editor that saves in another encoding leaves the declaration saying UTF-8.
    declared = _DECLARED.match(source.data[:200])
    text = decode(source, declared[1].decode() if declared else None).text
    root, _ = parse_xml(replace(source, data=text.lstrip().encode(errors="replace"), encoding="utf-8"))
    if local_name(root) == "tmx":
        raise FileError(f"{source.name}: this is a translation memory, not a Tiled map.")
    fields = _fields(root)
    fields["type"] = local_name(root)
    return fields


def _attributes(element: etree._Element) -> XmlFields:
    fields = XmlFields(element.attrib)
    fields.line = element.sourceline
    return fields


def _fields(element: etree._Element) -> XmlFields:
    fields, own = _attributes(element), local_name(element)
    if own == "property":
        fields.setdefault("value", element.text or "")
        return fields
    children = [
        other for child in element for other in (child if local_name(child) in _WRAPPERS else [child])
    ]
    lists: dict[str, list[XmlFields]] = {}
    for child in children:
        name = local_name(child)
        if name in _LAYERS and own != "tile":
            lists.setdefault("layers", []).append(layer := _fields(child))
            layer["type"] = _LAYERS[name]
        elif name in _LISTS and own != "template":
            lists.setdefault(_LISTS[name], []).append(_fields(child))
        elif name == "image":
            fields.update({new: child.get(old) for old, new in _IMAGE.items()}, image=child.get("source", ""))
        elif name == "data":
            fields.update(encoding=child.get("encoding"), compression=child.get("compression"))
            if chunks := [
                _with_cells(_attributes(element), element) for element in child.iterchildren("{*}chunk")
            ]:
                fields["chunks"] = chunks
            else:
                _with_cells(fields, child)
        elif name in ("polygon", "polyline"):
            fields[name] = child.get("points", "")
        else:
            fields[name] = True if name in ("ellipse", "point", "capsule") else _fields(child)
    fields.update(lists)
    return fields


def _with_cells(fields: XmlFields, holder: etree._Element) -> XmlFields:
    fields["data"] = (
        ",".join(element.get("gid", "0") for element in holder) if len(holder) else holder.text or ""
    )
    return fields


def write_xml(document: dict[str, Any]) -> bytes:
    root = _element("map", {name: value for name, value in document.items() if name != "type"})
    etree.indent(root, " ")
    return b'<?xml version="1.0" encoding="UTF-8"?>\n' + etree.tostring(root, encoding="utf-8") + b"\n"


def _attribute_text(value: Any) -> str:
    return str(int(value)) if isinstance(value, bool) else str(value)


def _element(tag: str, fields: dict[str, Any]) -> etree._Element:
    element, singular = etree.Element(tag), {plural: name for name, plural in _LISTS.items()}
    if "image" in fields:
        image = {old: str(fields[new]) for old, new in _IMAGE.items() if new in fields}
        etree.SubElement(element, "image", image)
    for name, value in fields.items():
        if name == "layers":
            for layer in value:
                tag = next(tag for tag, sort in _LAYERS.items() if sort == layer["type"])
                element.append(_element(tag, {key: item for key, item in layer.items() if key != "type"}))
        elif name == "data":
            rows = (value[at : at + fields["width"]] for at in range(0, len(value), fields["width"]))
            text = ",\n".join(",".join(map(str, row)) for row in rows)
            etree.SubElement(element, "data", encoding="csv").text = f"\n{text}\n"
        elif name == "polygon":
            etree.SubElement(element, name, points=" ".join(f"{item['x']},{item['y']}" for item in value))
        elif isinstance(value, list):
            holder = etree.SubElement(element, name) if name in _WRAPPERS else element
            holder.extend([_element(singular[name], item) for item in value])
        elif isinstance(value, dict):
            element.append(_element(name, value))
        elif name not in _IMAGE.values():
            element.set(name, _attribute_text(value))
    return element
