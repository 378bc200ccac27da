"""An XLIFF file as an XML tree."""

from lxml import etree

from storyproof.formats import FileError, Source
from storyproof_plugins.xmltree import local_name, parse_xml


def parse(source: Source) -> tuple[etree._Element, str]:
    """The `xliff` element, and the file's encoding."""
    root, encoding = parse_xml(source)
    if local_name(root) != "xliff":
        raise FileError(f"{source.name}, {place(root)}: this is XML but not XLIFF.")
    return root, encoding


def namespace(element: etree._Element) -> str:
    """Returns the namespace in braces, as it appears in lxml's tag names."""
    return str(element.tag).removesuffix(local_name(element))


def place(element: etree._Element) -> str:
    return f"line {element.sourceline}"
