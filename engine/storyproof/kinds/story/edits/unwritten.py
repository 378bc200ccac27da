"""Finds the scenes that have no text yet."""

from collections.abc import Iterator

from storyproof.kinds.story.schema import NODES, STORY, ChoiceNode, EndingNode, ways
from storyproof.model.content import STRINGS, Content


def unwritten_nodes(content: Content) -> set[str]:
    """A pass-through node needs no text, so it never counts as unwritten."""
    strings = content[STRINGS]
    return {
        key
        for key, node in content[NODES].items()
        if isinstance(node, ChoiceNode | EndingNode)
        and not node.passages
        and not strings.get(node.text_key, "").strip()
    }


def next_unwritten(content: Content, here: str | None) -> str | None:
    """Prefers a node that `here` leads to, if `here` is written. Otherwise takes the next in order."""
    nodes, unwritten = content[NODES], unwritten_nodes(content)
    if here is not None and here not in unwritten:
        for way in ways(nodes[here]):
            if way.goto in unwritten:
                return way.goto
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
            waiting += [way.goto for way in reversed(ways(nodes[key]))]
