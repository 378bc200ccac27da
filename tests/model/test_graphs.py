import random

import networkx as nx

from storyproof.base.graphs import loops, reach, reversed_links


def test_reach_and_loops_agree_with_networkx():
    for seed in range(200):
        rng = random.Random(seed)
        names = ["", *map(str, range(rng.randint(1, 12)))]
        links = {name: rng.choices(names, k=rng.randint(0, 2)) for name in names}
        graph = nx.DiGraph(links)
        components = nx.strongly_connected_components(graph)
        cyclic = [sorted(each) for each in components if graph.subgraph(each).number_of_edges()]
        assert sorted(map(sorted, loops(links, reversed_links(links)))) == sorted(cyclic)
        assert set(reach(links, ["0"])) == {"0", *nx.descendants(graph, "0")}
