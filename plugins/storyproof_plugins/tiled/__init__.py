"""Maps from the Tiled editor, as XML or JSON. The other modules need NumPy, so they load on first use."""

import json
import re
from collections.abc import Mapping, Sequence
from functools import partial

from storyproof.formats import Format, Loss, Source, Story

_COMPANIONS = (".tsx", ".tsj", ".tx", ".tj", ".xml", ".json")
_IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp", ".tga")


def _read(source: Source) -> tuple[Story, Sequence[Loss]]:
    from storyproof_plugins.tiled.reading import read

    return read(source)


def _write(story: Story, folder: str, as_xml: bool) -> tuple[bytes, Mapping[str, bytes], Sequence[Loss]]:
    from storyproof_plugins.tiled.tmx import write_xml
    from storyproof_plugins.tiled.writing import Writer

    document = (writer := Writer(story, folder)).document()
    data = write_xml(document) if as_xml else f"{json.dumps(document, separators=(',', ':'))}\n".encode()
    return data, writer.files, writer.losses


def _is_tiled(source: Source) -> bool:
    """Tiled saved JSON maps as .json before 1.8, and many people still do."""
    data = source.data.replace(b"\0", b"")
    return bool(re.search(rb'"tilewidth"\s*:\s*"?[0-9]', data)) and not re.search(rb'[^\\]"kindId"\s*:', data)


TMX = Format(
    name="tmx",
    title="Tiled map",
    extensions=(".tmx",),
    read=_read,
    reads_beside=(*_COMPANIONS, *_IMAGES),
    write_with_files=partial(_write, as_xml=True),
    kinds=("world-graph",),
)
TMJ = Format(
    name="tmj",
    title="Tiled map as JSON",
    extensions=(".tmj",),
    read=_read,
    reads_beside=TMX.reads_beside,
    recognizes=_is_tiled,
    write_with_files=partial(_write, as_xml=False),
    kinds=TMX.kinds,
)
