"""The order in which to sweep a story's links so that sets settle in few passes."""

from collections.abc import Mapping

Links = Mapping[str, tuple[str, ...]]


class Order:
    """Loops (strongly connected parts) in story order. Only what the start leads to is here."""

    def __init__(self, links: Links, start: str) -> None:
        import networkx as nx

        graph: nx.DiGraph[str] = nx.DiGraph()
        graph.add_node(start)
        # Reversed, so that the search's reverse order follows the order in which choices were written.
        graph.add_edges_from((key, target) for key, targets in links.items() for target in reversed(targets))
        place = {key: -number for number, key in enumerate(nx.dfs_postorder_nodes(graph, start))}
        loops = [
            sorted(loop, key=place.__getitem__)
            for loop in nx.strongly_connected_components(graph)
            if loop <= place.keys()
        ]
        loops.sort(key=lambda loop: place[loop[0]])
        self.loop_of = {key: number for number, loop in enumerate(loops) for key in loop}
        self.points = [key for loop in loops for key in loop]
        self.place = {key: number for number, key in enumerate(self.points)}
        self.sources = {key: list(graph.pred[key]) for key in self.points}
        # Each link as (node, index of its way out).
        self.links: list[tuple[str, int]] = []
        done: set[str] = set()
        for first in self.points:
            stack = [] if first in done else [(first, 0)]
            while stack:
                key, way = stack.pop()
                done.add(key)
                if way < len(links[key]):
                    self.links.append((key, way))
                    stack.append((key, way + 1))
                    # A spoke of a hub is followed back at once, so that one sweep combines all the spokes.
                    target = links[key][way]
                    is_spoke = self.loop_of[target] == self.loop_of[key] and len(graph.pred[target]) == 1
                    if is_spoke and target not in done and target not in links[key][way + 1 :]:
                        stack.append((target, 0))
