"""Which rows the outline has, in which order."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from storyproof.kinds.story.edits.chapters import members
from storyproof.kinds.story.edits.layout import BAND_GAP
from storyproof.kinds.story.edits.positions import card_height, corner_of
from storyproof.kinds.story.schema import NODES, STORY
from storyproof.model.content import STRINGS, Content
from storyproof.model.editor_state import CHAPTERS, NOTES, POSITIONS, Chapter, NodeNote, node_title
from storyproof.model.text_keys import TEXT_FIELDS

_NO_NOTE = NodeNote()


class OutlineRow(NamedTuple):
    key: str
    is_chapter: bool = False


@dataclass(frozen=True)
class OutlineFilter:
    """An empty field matches every node."""

    words: str = ""
    status: str = ""
    tag: str = ""

    def fits(self, own: Chapter | NodeNote, chapter: Chapter | None = None) -> bool:
        """A node has its chapter's tags too, and its chapter's status unless it has its own."""
        tags = (*(own.tags or ()), *((chapter and chapter.tags) or ()))
        status = own.status or (chapter and chapter.status)
        return self.status in ("", status) and (not self.tag or self.tag in tags)


def list_rows(content: Content, wanted: OutlineFilter, folded: frozenset[str]) -> list[OutlineRow]:
    """Nodes in no chapter come first. A search or a filter looks inside folded chapters."""
    chapters, inside = content[CHAPTERS], members(content)
    taken = {node for node_ids in inside.values() for node in node_ids}
    rows = _node_rows(content, [node for node in content[NODES] if node not in taken], wanted, None)
    # A chapter stands where its first node does, and the empty ones last.
    firsts = {min(ids, key=partial(_place, content)): key for key, ids in inside.items() if ids}
    ordered = [firsts[node] for node in _in_reading_order(content, list(firsts))]
    for key in (*ordered, *(key for key, ids in inside.items() if not ids)):
        is_shut = key in folded and wanted == OutlineFilter()
        found = [] if is_shut else _node_rows(content, inside[key], wanted, chapters[key])
        if found or (wanted.fits(chapters[key]) and wanted.words in chapters[key].title.casefold()):
            rows += [OutlineRow(key, True), *found]
    return rows


def _node_rows(
    content: Content, ids: list[str], wanted: OutlineFilter, chapter: Chapter | None
) -> list[OutlineRow]:
    notes = content[NOTES]
    if wanted.status or wanted.tag:
        ids = [node for node in ids if wanted.fits(notes.get(node, _NO_NOTE), chapter)]
    groups = [ids]
    if wanted.words:
        named = dict.fromkeys(node for node in ids if wanted.words in node_title(content, node).casefold())
        groups = [
            list(named),
            _containing(content, [node for node in ids if node not in named], wanted.words),
        ]
    return [OutlineRow(node) for group in groups for node in _in_reading_order(content, group)]


def _place(content: Content, node_id: str) -> tuple[bool, int, int, str]:
    corner = corner_of(content, node_id)
    return node_id != content.one(STORY).start_node_id, corner.y, corner.x, node_id


def _in_reading_order(content: Content, ids: list[str]) -> list[str]:
    """The start, then left to right in bands from the top. A band ends at a gap that runs right across."""
    positions, nodes, start = content[POSITIONS], content[NODES], content.one(STORY).start_node_id
    corners = sorted((at.y, at.x, key) if (at := positions.get(key)) else (0, 0, key) for key in ids)
    order, band = [], 0
    for (above, _, last), (y, x, key) in zip(corners[:1] + corners, corners, strict=False):
        if y - above >= BAND_GAP and y - above >= card_height(nodes[last]) + BAND_GAP:
            band += 1
        order.append((key != start, band, x, y, key))
    return [node[-1] for node in sorted(order)]


def _containing(content: Content, ids: list[str], words: str) -> list[str]:
    nodes, strings, notes, found = content[NODES], content[STRINGS], content[NOTES], []
    for node_id in ids:
        texts = [strings.get(key, "") for key in TEXT_FIELDS.values(nodes[node_id])]
        if words in "\0".join((*texts, notes.get(node_id, _NO_NOTE).note or "")).casefold():
            found.append(node_id)
    return found
