"""Parses XML, with entities and network access turned off."""

from lxml import etree

from storyproof.formats import FileError, Source
from storyproof_plugins.decoding import decode


def parse_xml(source: Source) -> tuple[etree._Element, str]:
    """The root element, and the file's encoding."""
    named = decode(source) if source.encoding else None
    parser = etree.XMLParser(
        encoding="utf-8" if named else None,
        resolve_entities=False,
        no_network=True,
        load_dtd=False,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        root = etree.fromstring(named.text.encode(errors="replace") if named else source.data, parser)
    except etree.XMLSyntaxError as error:
        cause = " ".join(str(error.msg).partition(", line ")[0].split()).rstrip(".")
        raise FileError(
            f"{source.name}, line {error.lineno or 1}: the XML is cut off or damaged ({cause})."
        ) from None
    document = root.getroottree().docinfo
    undeclared = [entry.line for entry in parser.error_log if "ENTITY" in entry.type_name]
    if undeclared or (document.internalDTD is not None and document.internalDTD.entities()):
        raise FileError(
            f"{source.name}, line {min(undeclared, default=1)}: the file uses XML entities of its own, "
            "which are not read."
        )
    return root, named.encoding if named else (document.encoding or "utf-8").lower()


def local_name(element: etree._Element) -> str:
    return str(element.tag).rpartition("}")[2]
