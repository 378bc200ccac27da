"""Every choice of a story, at the place where it was written."""

from collections.abc import Iterator

from storyproof.kinds.story.schema import NODES, ChoiceBase, ChoiceNode, InnerChoice, Node
from storyproof.model.content import Content, Place
from storyproof.model.records import walk


def choices_in(node: Node) -> Iterator[tuple[Place, ChoiceBase]]:
    """Its inner choices, and then its own. Those that it offers for another node belong to that node."""
    for index, step in enumerate(node.steps or ()):
        for path, part in walk(step, ("steps", index)):
            if type(part) is InnerChoice:
                yield NODES.place(node.id, *path), part
    if type(node) is ChoiceNode:
        for index, choice in enumerate(node.choices):
            yield NODES.place(node.id, "choices", index), choice


def offered_at(content: Content, node_id: str) -> dict[str, Place]:
    """Where each choice that a node can offer was written, by the id of its action."""
    node = content[NODES][node_id]
    places = {choice.id: place for place, choice in choices_in(node)}
    for owner in (node.offers or ()) if type(node) is ChoiceNode else ():
        shared = choices_in(content[NODES][owner])
        places |= {f"{owner}/{choice.id}": place for place, choice in shared if place.path[0] == "choices"}
    return places
