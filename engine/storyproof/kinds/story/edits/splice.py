"""Putting a new node into the middle of a link, or of a text."""

from storyproof.base.errors import EditError
from storyproof.editing.texts import give_own_text, set_text, text_at
from storyproof.kinds.story.edits.links import create_after, link
from storyproof.kinds.story.edits.nodes import UNTITLED, new_choice
from storyproof.kinds.story.edits.positions import clear_below, free_spot, spot_after
from storyproof.kinds.story.schema import NODES, AutoNode, ChoiceNode, ways
from storyproof.model.content import STRINGS, Content
from storyproof.model.editor_state import Position, node_title
from storyproof.model.patch import Patch, WorkingCopy
from storyproof.model.text_keys import entries, text_keys
from storyproof.text.placeholders import template


def insert_node(content: Content, node_id: str, way: int, near: Position | None = None) -> Patch:
    """The new node goes straight on, so the player has the same choices to make as before."""
    work = WorkingCopy(content)
    corner = free_spot(content, near.x, near.y) if near else spot_after(content, node_id)
    new = create_after(work, node_id, UNTITLED, corner)
    target = ways(content[NODES][node_id])[way].goto
    work.put(NODES, new, AutoNode(id=new, kind="auto", text_key=work[NODES][new].text_key, goto=target))
    work.apply(link(work, node_id, way, new))
    return work.patch()


def split_node(content: Content, node_id: str, cursor: int) -> Patch:
    """What follows the cursor moves to a new node, with the passages and the ways out."""
    node, place = content[NODES][node_id], NODES.place(node_id, "text_key")
    text = text_at(content, place)
    head, tail = text[:cursor].rstrip(), text[cursor:].lstrip()
    if not head or not tail:
        raise EditError("Put the cursor in the node's text, where the second node should start.")
    whole, halves = template(text), (template(head), template(tail))
    is_cut = sum(len(halve.placeholders) for halve in halves) < len(whole.placeholders)
    if not whole.problem and (is_cut or any(halve.problem for halve in halves)):
        raise EditError("The cursor is inside {braces}. Move it before or after them.")
    work = WorkingCopy(content)
    if sum(key == node.text_key for _, record in entries(content) for _, key in text_keys(record)) > 1:
        work.apply(give_own_text(work, place))
    work.apply(set_text(work, place, head))
    new = create_after(work, node_id, f"{node_title(content, node_id)} continued", spot_after(work, node_id))
    tail_key = work[NODES][new].text_key
    work.put(STRINGS, tail_key, tail)
    work.put(NODES, new, node.edited(id=new, text_key=tail_key, on_enter=None))
    onward = new_choice(work, node_id, (), "Continue", new)
    first = ChoiceNode(
        id=node_id, kind="choice", text_key=work.at(place), on_enter=node.on_enter, choices=(onward,)
    )
    work.put(NODES, node_id, first)
    clear_below(work, new)
    return work.patch()
