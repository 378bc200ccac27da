"""Finds the scenes that have no text yet."""

from collections.abc import Iterator

from storyproof.kinds.story.edits.card_rows import linked_nodes
from storyproof.kinds.story.schema import NODES, STORY, ChoiceNode, EndingNode, LineStep, Node, ReturnNode
from storyproof.model.content import STRINGS, Content
from storyproof.model.records import walk


def unwritten_nodes(content: Content) -> set[str]:
    """A pass-through node needs no text, so it never counts as unwritten."""
    strings = content[STRINGS]
    return {
        key
        for key, node in content[NODES].items()
        if (isinstance(node, ChoiceNode | EndingNode) or _is_empty_return(node))
        and not node.passages
        and not strings.get(node.text_key, "").strip()
        and not (node.steps and any(strings.get(line.text_key, "").strip() for line in lines_of(node)))
    }


def _is_empty_return(node: Node) -> bool:
    return type(node) is ReturnNode and not node.steps and not node.on_enter


def lines_of(node: Node) -> list[LineStep]:
    """Lists the lines among its steps, at any depth."""
    return [part for step in node.steps or () for _, part in walk(step) if type(part) is LineStep]


def next_unwritten(content: Content, here: str | None) -> str | None:
    """Prefers a node that `here` leads to, if `here` is written. Otherwise takes the next in order."""
    nodes, unwritten = content[NODES], unwritten_nodes(content)
    if here is not None and here not in unwritten:
        for target in linked_nodes(nodes[here]):
            if target in unwritten:
                return target
    order = list(_depth_first(content))
    after = 0 if here is None else order.index(here) + 1
    return next((key for key in order[after:] + order[:after] if key in unwritten), None)


def _depth_first(content: Content) -> Iterator[str]:
    """Gives the nodes depth first from the start, and then those that the start does not reach."""
    nodes, seen = content[NODES], set()
    waiting = [*sorted(nodes, reverse=True), content.one(STORY).start_node_id]
    while waiting:
        if (key := waiting.pop()) in nodes and key not in seen:
            seen.add(key)
            yield key
            waiting += reversed(linked_nodes(nodes[key]))
