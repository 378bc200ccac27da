"""Twine can go from passage to passage for ever. Here a step has a limit, so longer ones pause."""

from storyproof.kinds.story.schema import NEW_SETTLE_GUARD
from storyproof_plugins.twine.lowering.conditions import Compare
from storyproof_plugins.twine.lowering.graph import Graph, Node, Way
from storyproof_plugins.twine.lowering.report import ImportReport
from storyproof_plugins.twine.lowering.steps import Effect
from storyproof_plugins.twine.lowering.variables import Variables
from storyproof_plugins.twine.lowering.weaving import CONTINUE

_MOST_MOVES = NEW_SETTLE_GUARD - 1


def add_pauses(graph: Graph, start: str, variables: Variables, report: ImportReport) -> None:
    order, loops = _in_order(graph, start)

    def pause(way: Way, passage: str) -> Node:
        report.passage, node = passage, graph.further(passage)
        report.say(f"After up to {_MOST_MOVES} nodes with no choice, the story waits here for “{CONTINUE}”")
        node.ways = [Way(way.goto, label=CONTINUE)]
        return node

    def onward(node: Node) -> list[Way]:
        return [way for way in node.ways if way not in loops and not graph.nodes[way.goto].stops]

    # The most moves since a stop or the start of a lap, with room left for a loop's gate.
    made = {node.id: 1 for node in order}
    for node in order:
        for way in onward(node):
            if made[node.id] >= _MOST_MOVES - bool(loops):
                way.goto = pause(way, node.passage).id
            else:
                made[way.goto] = max(made[way.goto], made[node.id] + 1)
    if not loops:
        return
    ahead: dict[str, int] = {}
    for node in reversed(order):
        gate = any(way in loops for way in node.ways)
        ahead[node.id] = 1 + max([int(gate), *(ahead[way.goto] for way in onward(node))])
    room = _MOST_MOVES - 1 - max(made[node.id] for node in loops.values())
    moves = variables.helper("moves_in_a_row", _MOST_MOVES)
    leading = set(loops.values())
    for node in reversed(order):
        leading |= {node} if any(graph.nodes[way.goto] in leading for way in onward(node)) else set()
    for way, node in loops.items():
        gate_node, lap = graph.further(node.passage), ahead[way.goto]
        go_round = Way(way.goto, [Effect(moves, lap, adds=True)], Compare(moves.field, "<=", room - lap))
        gate_node.kind, gate_node.ways = "branch", [go_round, Way(pause(way, node.passage).id)]
        way.goto = gate_node.id
    for node in graph.nodes.values():
        for way in node.ways if node.stops else ():
            way.effects += [Effect(moves, 0)] if graph.nodes[way.goto] in leading else []


def _in_order(graph: Graph, start: str) -> tuple[list[Node], dict[Way, Node]]:
    """The nodes that do not stop, each before those it leads to, but for the ways that close a loop."""
    finished: list[Node] = []
    loops: dict[Way, Node] = {}
    seen: set[Node] = set()
    for root in (graph.nodes[start], *graph.nodes.values()):
        path = {} if root.stops or root in seen else {root: iter(root.ways)}
        seen.add(root)
        while path:
            node = next(reversed(path))
            if (way := next(path[node], None)) is None:
                finished.append(path.popitem()[0])
            elif (target := graph.nodes[way.goto]) in path:
                loops[way] = node
            elif not target.stops and target not in seen:
                seen.add(target)
                path[target] = iter(target.ways)
    return finished[::-1], loops
