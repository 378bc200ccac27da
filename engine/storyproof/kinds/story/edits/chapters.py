"""Chapters, and the status, tags and note that they and nodes can have."""

from collections.abc import Collection, Iterable
from typing import Any, get_args

from storyproof.base.errors import EditError
from storyproof.base.identifiers import slug, unique
from storyproof.kinds.story.edits.changes import words_in
from storyproof.kinds.story.edits.nodes import put_note
from storyproof.kinds.story.schema import NODES
from storyproof.model.content import Content, Place
from storyproof.model.editor_state import CHAPTERS, NOTES, Chapter, Color
from storyproof.model.patch import Patch, WorkingCopy

COLORS: tuple[Color, ...] = get_args(Color)


def members(content: Content) -> dict[str, list[str]]:
    """Gives the nodes of each chapter. An empty chapter stays, with its notes, until it is removed."""
    found: dict[str, list[str]] = {key: [] for key in sorted(content[CHAPTERS])}
    nodes = content[NODES]
    for node_id, note in content[NOTES].items() if found else ():
        if note.chapter in found and node_id in nodes:
            found[note.chapter].append(node_id)
    return found


def add_chapter(content: Content, node_ids: Collection[str]) -> Patch:
    chapters, work = content[CHAPTERS], WorkingCopy(content)
    titles, number = {chapter.title for chapter in chapters.values()}, len(chapters) + 1
    while f"Chapter {number}" in titles:
        number += 1
    # The key comes from a node and never changes, so chapters made on two branches do not clash.
    key = unique(slug(min(node_ids, default=""), "chapter"), chapters)
    work.put(CHAPTERS, key, Chapter(title=f"Chapter {number}", color=COLORS[len(chapters) % len(COLORS)]))
    work.apply(label_nodes(work, node_ids, "chapter", key))
    return work.patch()


def remove_chapters(content: Content, keys: Collection[str]) -> Patch:
    """Removes the chapters and keeps their nodes."""
    work, inside = WorkingCopy(content), members(content)
    for key in keys:
        for node_id in inside[key]:
            put_note(work, node_id, chapter=None)
        work.put(CHAPTERS, key, None)
    return work.patch()


def fold_chapters(content: Content, keys: Collection[str], folded: bool) -> Patch:
    work = WorkingCopy(content)
    for key in keys:
        work.set(CHAPTERS.place(key, "folded"), folded or None)
    return work.patch()


def label_nodes(content: Content, node_ids: Collection[str], field: str, value: Any) -> Patch:
    work = WorkingCopy(content)
    for node_id in node_ids:
        put_note(work, node_id, **{field: value or None})
    return work.patch()


def set_label(content: Content, place: Place, value: Any) -> Patch:
    """Sets a field of a chapter or of a node's note. An empty value is left out of the file."""
    if place.table == NOTES.name:
        return label_nodes(content, [place.key], str(place.path[0]), value)
    if place.path == ("title",) and not value:
        raise EditError("A chapter needs a name.")
    work = WorkingCopy(content)
    work.set(place, value or None)
    return work.patch()


def set_tags(content: Content, place: Place, typed: str) -> Patch:
    """Sets the tags from a text that has commas between them."""
    tags = (" ".join(part.split()) for part in typed.split(","))
    return set_label(content, place, tuple(dict.fromkeys(filter(None, tags))))


def all_tags(content: Content) -> list[str]:
    tagged = [note.tags for note in content[NOTES].values()] + [
        chapter.tags for chapter in content[CHAPTERS].values()
    ]
    return sorted({tag for tags in tagged if tags for tag in tags}, key=lambda tag: (tag.casefold(), tag))


class NodeWords:
    """Caches each node's word count, which is worked out when it is first asked for."""

    def __init__(self) -> None:
        self._counts: dict[str, int] = {}

    def forget(self, node_ids: Iterable[str] | None = None) -> None:
        for node_id in list(self._counts) if node_ids is None else node_ids:
            self._counts.pop(node_id, None)

    def total(self, content: Content, node_ids: Collection[str]) -> int:
        counts = self._counts
        for node_id in node_ids:
            if node_id not in counts:
                counts[node_id] = words_in(content, [node_id])
        return sum(map(counts.__getitem__, node_ids))
