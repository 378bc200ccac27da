"""Adds and links a node's ways out, and adds its passages."""

import re
from dataclasses import dataclass
from typing import assert_never

from storyproof.base.errors import EditError
from storyproof.base.identifiers import LONGEST_SLUG, slug
from storyproof.base.wording import humanized
from storyproof.editing.fields import append
from storyproof.editing.references import renaming, rewrite_records
from storyproof.editing.texts import add_text, set_text
from storyproof.expressions.conditions import AllOf
from storyproof.kinds.story.edits.nodes import UNTITLED, change_kind, create_node, new_choice, put_note
from storyproof.kinds.story.edits.positions import clear_below, spot_after
from storyproof.kinds.story.schema import (
    NODES,
    AutoNode,
    BranchNode,
    Case,
    ChoiceNode,
    EndingNode,
    Passage,
    RandomNode,
    ReturnNode,
    Transition,
    way_path,
)
from storyproof.model.content import Content, Place
from storyproof.model.editor_state import NOTES, Position, chapter_of, node_title
from storyproof.model.patch import Patch, WorkingCopy
from storyproof.model.records import Path

_LINK = re.compile(r"\[\[([^\[\]\n]+)\]\]")
_SENTENCE_END = re.compile(r"""(^|[.!?…。！？؟।]["'“”’«»」』)}*\s]*)$""")


@dataclass(frozen=True)
class TypedLink:
    label: str
    target: str
    start: int
    end: int


def typed_links(text: str) -> list[TypedLink]:
    """Finds each `[[label->target]]`, `[[target<-label]]`, `[[label|target]]` and `[[target]]`."""
    links = []
    for match in _LINK.finditer(text):
        inside = label = target = match[1]
        if "->" in inside:
            label, _, target = inside.rpartition("->")
        elif "<-" in inside:
            target, _, label = inside.partition("<-")
        elif "|" in inside:
            label, _, target = inside.rpartition("|")
        if target.strip():
            links.append(TypedLink(label.strip() or target.strip(), target.strip(), *match.span()))
    return links


def without_brackets(text: str, links: list[TypedLink]) -> str:
    """Replaces a link inside a sentence with its label, and removes links after a line's last sentence."""
    for link in reversed(links):
        before, after = text[: link.start], text[link.end :]
        line_before, line_after = before.rpartition("\n")[2], after.partition("\n")[0]
        if line_after.strip() or not _SENTENCE_END.search(_LINK.sub("", line_before).strip()):
            text = before + link.label + after
        elif after.strip():
            text = before.rstrip(" \t") + after[len(line_after) :]
        else:
            text = before.rstrip()
    return text


def find_node(content: Content, name: str) -> str | None:
    """Finds the node that a writer means by an id or a title."""
    nodes, folded = content[NODES], name.casefold()
    if name in nodes:
        return name
    titled = (
        key
        for key, note in content[NOTES].items()
        if key in nodes and (note.title or "").casefold() == folded
    )
    alike = (key for key in nodes if humanized(key).casefold() == folded)
    as_id = slug(name, "")
    # A slug is cut short, and two long titles may start alike.
    is_whole = as_id in nodes and len(name) <= LONGEST_SLUG
    return min(titled, default=None) or min(alike, default=None) or (as_id if is_whole else None)


def takes_choices(content: Content, node_id: str) -> bool:
    return isinstance(content[NODES].get(node_id), ChoiceNode | AutoNode)


def write_with_links(content: Content, place: Place, text: str, links: list[TypedLink]) -> Patch:
    """Sets a node's text, and makes a choice of each link, with a node for each new target."""
    work = WorkingCopy(content)
    work.apply(set_text(content, place, text))
    work.apply(change_kind(work, place.key, "choice"))
    for link in links:
        _add_way(work, place.key, found_or_created(work, place.key, link.target), link.label)
    return work.patch()


def add_way(content: Content, node_id: str, target: str = "", label: str | None = None) -> Patch:
    work = WorkingCopy(content)
    _add_way(work, node_id, target, label)
    return work.patch()


def link_place(content: Content, node_id: str, way: int | Path) -> Place:
    """Takes the index of one of the node's own ways out, or the path to any way out, call or jump."""
    return NODES.place(node_id, *(way_path(content[NODES][node_id], way) if isinstance(way, int) else way))


def link(content: Content, node_id: str, way: int | Path | None, target: str) -> Patch:
    """Points a link at a node. With no `way`, adds a way out."""
    if way is None:
        return add_way(content, node_id, target)
    work = WorkingCopy(content)
    work.set(link_place(content, node_id, way).at("goto"), target)
    return work.patch()


def link_to_new(content: Content, node_id: str, way: int | Path | None, corner: Position) -> Patch:
    work = WorkingCopy(content)
    target = create_after(work, node_id, UNTITLED, corner)
    work.apply(
        add_way(work, node_id, target, "Continue") if way is None else link(work, node_id, way, target)
    )
    return work.patch()


def link_by_name(content: Content, place: Place, name: str) -> Patch:
    """Sets a field that names a node, creating the node if it is new."""
    work = WorkingCopy(content)
    work.set(place, found_or_created(work, place.key, name.strip()) if name.strip() else "")
    return work.patch()


def add_passage(content: Content, node_id: str) -> Patch:
    work = WorkingCopy(content)
    passage = Passage(text_key=add_text(work, "node", node_id, "passage", ""))
    append(work, NODES.place(node_id, "passages"), passage)
    return work.patch()


def create_after(work: WorkingCopy, source: str, title: str, corner: Position) -> str:
    """A node that follows another starts in its chapter."""
    node_id = create_node(work, title, corner)
    put_note(work, node_id, chapter=chapter_of(work, source))
    return node_id


def adopt_links(work: WorkingCopy, node_id: str) -> None:
    """Links that were typed in a script before any node had this one's title now lead to it."""
    title = node_title(work, node_id)
    if typed := {name for name in (title, title.lower(), title.capitalize()) if name not in work[NODES]}:
        rewrite_records(work, typed, renaming(NODES.name, dict.fromkeys(typed, node_id), ()))


def found_or_created(work: WorkingCopy, source: str, name: str) -> str:
    found = find_node(work, name)
    return create_after(work, source, name, spot_after(work, source)) if found is None else found


def _add_way(work: WorkingCopy, node_id: str, target: str, label: str | None) -> None:
    match node := work[NODES][node_id]:
        case AutoNode():
            work.apply(change_kind(work, node_id, "choice"))
            _add_way(work, node_id, target, label)
            return
        case ChoiceNode():
            words = (node_title(work, target) if target else "") if label is None else label
            append(
                work, NODES.place(node_id, "choices"), new_choice(work, node_id, node.choices, words, target)
            )
        case RandomNode():
            append(work, NODES.place(node_id, "transitions"), Transition(weight=1, goto=target))
        case BranchNode():
            append(work, NODES.place(node_id, "cases"), Case(when=AllOf(all=()), goto=target))
        case EndingNode():
            raise EditError("An ending has no ways out. Change its kind first.")
        case ReturnNode():
            raise EditError("A return goes back to its caller, and has no ways out. Change its kind first.")
        case _:
            assert_never(node)
    clear_below(work, node_id)
