"""Finds paths through a story from its links alone, ignoring conditions."""

from collections import defaultdict
from collections.abc import Mapping

from storyproof.base.progress import Progress, silently
from storyproof.kinds.story.edits.card_rows import offers_of, row_links
from storyproof.kinds.story.edits.layout import Links
from storyproof.kinds.story.edits.positions import links_among
from storyproof.kinds.story.schema import NODES, STORY, EndingNode, Node, ways
from storyproof.model.content import Content


def before_and_after(content: Content, node_id: str) -> tuple[set[str], set[str]]:
    """Gives the other nodes that lead to this node, and those that it leads to."""
    onward, back = links_among(content[NODES]), defaultdict(list)
    for source, targets in onward.items():
        for target in targets:
            back[target].append(source)
    return _reached(back, node_id), _reached(onward, node_id)


def _reached(links: Links, start: str) -> set[str]:
    seen, waiting = {start}, [start]
    while waiting:
        fresh = set(links[waiting.pop()]) - seen
        seen |= fresh
        waiting += fresh
    return seen - {start}


def unavoidable(content: Content, progress: Progress = silently) -> list[str]:
    """Lists the nodes that lie on every path from the start to an ending, in order, if there is one."""
    import networkx as nx

    progress("Following the links", 0)
    nodes, start = content[NODES], content.one(STORY).start_node_id
    if start not in nodes:
        return []
    # No id is a tuple, so this can be an extra node that every ending leads to.
    over = ()
    graph: nx.DiGraph[object] = nx.DiGraph()
    graph.add_nodes_from(nodes)
    graph.add_edges_from(
        (key, target) for key in nodes for target in _moves_from(nodes, key) if target in nodes
    )
    graph.add_edges_from((key, over) for key, node in nodes.items() if isinstance(node, EndingNode))
    progress("Following the links", 0.5)
    dominator = nx.immediate_dominators(graph, start)
    if over not in dominator:
        return []
    chain = [str(dominator[over])]
    while chain[-1] != start:
        chain.append(str(dominator[chain[-1]]))
    return chain[::-1]


def _moves_from(nodes: Mapping[str, Node], key: str) -> list[str]:
    """A player who takes a shared choice never enters the node where it was written."""
    own = [target for target, _ in row_links(nodes[key]) if target is not None]
    return own + [way.goto for owner in offers_of(nodes[key]) if owner in nodes for way in ways(nodes[owner])]
