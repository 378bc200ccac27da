"""`packs/ID.json`."""

from pathlib import Path

from storyproof.base.errors import FileError
from storyproof.base.gc_pause import paused_collector
from storyproof.base.json_text import parse_json
from storyproof.base.progress import Progress
from storyproof.model.content import Content
from storyproof.model.table_json import Tables
from storyproof.packs.edits import PACK_ID
from storyproof.packs.pack_json import read_pack
from storyproof.packs.schema import UNREADABLE_PACKS
from storyproof.project.files import read_bytes


@paused_collector()
def with_packs(content: Content, files: list[Path], progress: Progress) -> Content:
    """A file that cannot be read does not keep its project from opening, and is never written over."""
    tables: Tables = {}
    for done, file in enumerate(files):
        progress("Reading packs", done / len(files))
        try:
            if not PACK_ID.fullmatch(file.stem):
                raise FileError(f"{file}: a pack's file is named with plain letters, digits and dashes.")
            read = read_pack(parse_json(read_bytes(file), str(file)), file.stem, content, str(file))
        except FileError as error:
            read = {UNREADABLE_PACKS.name: {file.stem: str(error)}}
        for name, table in read.items():
            tables[name] = tables[name] | table if name in tables else table
    return Content({**content.tables, **tables})
