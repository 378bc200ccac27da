"""Tier 2: what the links alone show, with every gate taken as open."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from storyproof.core.content import Content
from storyproof.core.editorstate import NOTES, node_title
from storyproof.core.findings import Finding, Fix, note, warning
from storyproof.core.wording import listed, quoted
from storyproof.kinds.story.schema import NODES, STORY, ChoiceNode, EndingNode, Node, PassThrough, ways

if TYPE_CHECKING:
    import networkx as nx


def link_graph(nodes: Mapping[str, Node]) -> "nx.DiGraph[str]":
    import networkx as nx

    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_nodes_from(nodes)
    graph.add_edges_from(
        (key, way.goto) for key, node in nodes.items() for way in ways(node) if way.goto in nodes
    )
    return graph


def _reach(graph: "nx.DiGraph[str]", sources: Iterable[str]) -> set[str]:
    import networkx as nx

    return {node for layer in nx.bfs_layers(graph, list(sources)) for node in layer}


def graph_findings(content: Content) -> Iterator[Finding]:
    nodes, start = content[NODES], content.one(STORY).start_node_id
    graph = link_graph(nodes)
    backward = graph.reverse(copy=False)
    # A broken link has its error already, and may lead anywhere once it is mended.
    loose = {key for key, node in nodes.items() if _is_loose(node, nodes)}
    endings = {key for key, node in nodes.items() if type(node) is EndingNode}
    stops = endings | {key for key, node in nodes.items() if type(node) is ChoiceNode}
    trapped = nodes.keys() - _reach(backward, stops | loose)
    yield from _loop_findings(content, graph, trapped)
    if start not in nodes:
        return
    reached = _reach(graph, [start])
    for key in nodes.keys() - reached:
        cause = "Only nodes that cannot be reached lead" if set(graph.pred[key]) - {key} else "Nothing leads"
        yield warning("unreachable_node", NODES.place(key), f"{cause} here, so no player will see it.")
    unsure = not loose.isdisjoint(reached)
    if not unsure and not any(type(nodes[key]) is ChoiceNode for key in reached):
        yield warning(
            "no_reachable_choice", NODES.place(start), "From the start, the player never gets a choice."
        )
    if not unsure and endings.isdisjoint(reached):
        message = "No ending can be reached from the start. Make a node an ending, and link to it."
        yield warning("no_reachable_ending", NODES.place(start), message)
        return
    for key in reached - _reach(backward, endings | loose):
        if ways(nodes[key]):
            yield warning("no_path_to_ending", NODES.place(key), "No path from here leads to an ending.")
        else:
            message = "The story stops here without ending. Add a choice, or make this an ending."
            yield warning(
                "no_path_to_ending", NODES.place(key), message, Fix("Make it an ending", "make_ending")
            )


def _is_loose(node: Node, nodes: Mapping[str, Node]) -> bool:
    is_unread = any(flaw.kind != "null" for flaw in node.flaws) or (
        isinstance(node, PassThrough) and not ways(node)
    )
    return is_unread or any(way.goto not in nodes for way in ways(node))


def _loop_findings(content: Content, graph: "nx.DiGraph[str]", trapped: set[str]) -> Iterator[Finding]:
    import networkx as nx

    start, notes = content.one(STORY).start_node_id, content[NOTES]
    for loop in nx.strongly_connected_components(graph):
        first = min(loop)
        if len(loop) == 1 and not graph.has_edge(first, first):
            continue
        entrances = [key for key in loop if key == start or not loop.issuperset(graph.pred[key])]
        first = min(entrances, default=first)
        others = listed((quoted(node_title(content, key)) for key in sorted(loop - {first})), "and", most=4)
        through = f" through {others}" if others else ""
        if first in trapped:
            message = f"The story goes round from here{through} for ever, with no choice and no way out."
            yield warning("unreachable_cycle", NODES.place(first), message)
        elif not any(key in notes and notes[key].intended_loop for key in loop):
            message = f"A player can come back here{through}. If that is meant, mark the loop."
            yield note("unmarked_loop", NODES.place(first), message, Fix("Mark as intended", "mark_loop"))
