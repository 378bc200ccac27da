"""Tier 2's findings that follow from the links alone, with every condition taken to hold."""

from collections.abc import Iterator

from storyproof.base.graphs import Links, loops, reach, reversed_links
from storyproof.base.wording import listed, quoted
from storyproof.kinds.story.schema import NODES, STORY, ChoiceNode, EndingNode, Node, PassThrough, ways
from storyproof.model.content import Content
from storyproof.model.editor_state import NOTES, node_title
from storyproof.model.findings import Finding, Fix, note, warning


def graph_findings(content: Content) -> Iterator[Finding]:
    nodes, start = content[NODES], content.one(STORY).start_node_id
    graph = {key: [way.goto for way in ways(node)] for key, node in nodes.items()}
    # A broken link has its error already, and may lead anywhere once it is mended.
    broken = {key for key, node in nodes.items() if (node.flaws or not graph[key]) and _is_damaged(node)}
    if missing := set[str]().union(*graph.values()) - nodes.keys():
        for key, targets in graph.items():
            if not missing.isdisjoint(targets):
                broken.add(key)
                targets[:] = [target for target in targets if target not in missing]
    backward = reversed_links(graph)
    endings = {key for key, node in nodes.items() if type(node) is EndingNode}
    stops = endings | {key for key, node in nodes.items() if type(node) is ChoiceNode}
    trapped = set(nodes).difference(reach(backward, stops | broken))
    yield from _loop_findings(content, graph, backward, trapped)
    if start not in nodes:
        return
    reached = set(reach(graph, [start]))
    for key in nodes.keys() - reached:
        cause = "Only nodes that cannot be reached lead" if set(backward[key]) - {key} else "Nothing leads"
        yield warning("unreachable_node", NODES.place(key), f"{cause} here, so no player will see it.")
    is_unsure = not broken.isdisjoint(reached)
    if not is_unsure and not any(type(nodes[key]) is ChoiceNode for key in reached):
        yield warning(
            "no_reachable_choice", NODES.place(start), "From the start, the player never gets a choice."
        )
    if not is_unsure and endings.isdisjoint(reached):
        message = "No ending can be reached from the start. Make a node an ending, and link to it."
        yield warning("no_reachable_ending", NODES.place(start), message)
        return
    for key in reached.difference(reach(backward, endings | broken)):
        if ways(nodes[key]):
            yield warning("no_path_to_ending", NODES.place(key), "No path from here leads to an ending.")
        else:
            message = "The story stops here without ending. Add a choice, or make this an ending."
            yield warning(
                "no_path_to_ending", NODES.place(key), message, Fix("Make it an ending", "make_ending")
            )


def _is_damaged(node: Node) -> bool:
    return any(flaw.kind != "null" for flaw in node.flaws) or (
        isinstance(node, PassThrough) and not ways(node)
    )


def _loop_findings(content: Content, graph: Links, backward: Links, trapped: set[str]) -> Iterator[Finding]:
    start, notes = content.one(STORY).start_node_id, content[NOTES]
    for loop in loops(graph, backward):
        entrances = [key for key in loop if key == start or not loop.issuperset(backward[key])]
        first = min(entrances, default=min(loop))
        others = listed((quoted(node_title(content, key)) for key in sorted(loop - {first})), "and", most=4)
        through = f" through {others}" if others else ""
        if first in trapped:
            message = f"The story goes round from here{through} for ever, with no choice and no way out."
            yield warning("unreachable_cycle", NODES.place(first), message)
        elif not any(key in notes and notes[key].intended_loop for key in loop):
            message = f"A player can come back here{through}. If that is meant, mark the loop."
            yield note("unmarked_loop", NODES.place(first), message, Fix("Mark as intended", "mark_loop"))
