"""Putting a new node into the middle of a link, or of a text."""

from storyproof.base.errors import EditError
from storyproof.editing.texts import give_own_text, set_text, text_at
from storyproof.kinds.story.edits.card_rows import offers_of
from storyproof.kinds.story.edits.links import create_after, link, link_place
from storyproof.kinds.story.edits.nodes import UNTITLED, new_choice
from storyproof.kinds.story.edits.positions import clear_below, free_spot, spot_after
from storyproof.kinds.story.schema import NODES, AutoNode, CallStep, Choice, ChoiceNode
from storyproof.model.content import STRINGS, Content
from storyproof.model.editor_state import Position, node_title
from storyproof.model.patch import Patch, WorkingCopy
from storyproof.model.records import Path
from storyproof.model.text_keys import entries, text_keys
from storyproof.text.placeholders import template


def insert_node(content: Content, node_id: str, way: int | Path, near: Position | None = None) -> Patch:
    """The new node goes straight on, so the player has the same choices to make as before."""
    work = WorkingCopy(content)
    corner = free_spot(content, near.x, near.y) if near else spot_after(content, node_id)
    new = create_after(work, node_id, UNTITLED, corner)
    old = content.at(link_place(content, node_id, way))
    # The new node is now the one that is called, so it takes the call's arguments.
    is_call = type(old) is CallStep or (type(old) is Choice and old.call)
    parameters = content.at(NODES.place(old.goto, "parameters")) if is_call else None
    text_key = work[NODES][new].text_key
    work.put(
        NODES, new, AutoNode(id=new, kind="auto", text_key=text_key, goto=old.goto, parameters=parameters)
    )
    work.apply(link(work, node_id, way, new))
    return work.patch()


def split_node(content: Content, node_id: str, cursor: int) -> Patch:
    """What follows the cursor moves to a new node, with the passages, the steps and the ways out."""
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
    work.put(NODES, new, node.edited(id=new, text_key=tail_key, on_enter=None, parameters=None, entry=None))
    onward = new_choice(work, node_id, (), "Continue", new)
    first = ChoiceNode(
        id=node_id, kind="choice", text_key=work.at(place), on_enter=node.on_enter, choices=(onward,)
    )
    work.put(NODES, node_id, first.edited(parameters=node.parameters, entry=node.entry))
    for key, other in list(work[NODES].items()):
        if node_id in (offers := offers_of(other)):
            work.set(NODES.place(key, "offers", offers.index(node_id)), new)
    clear_below(work, new)
    return work.patch()
