"""Nodes that stand in for what a story lacks, so that it always plays."""

from storyproof_plugins.twine.lowering.graph import Graph, Way
from storyproof_plugins.twine.lowering.prose import paragraphs
from storyproof_plugins.twine.lowering.report import ImportReport
from storyproof_plugins.twine.lowering.steps import Words
from storyproof_plugins.twine.lowering.weaving import CONTINUE, THE_END
from storyproof_plugins.twine.names import Names
from storyproof_plugins.twine.statements import Snippet

_JUNCTION = "Where a script leads"


def add_stub(graph: Graph, passage: str) -> None:
    stub = graph.entry(passage)
    stub.kind, stub.prose = "ending", paragraphs([Words(f"“{passage}” has not been written yet.")])


def add_junction(
    graph: Graph, scenes: list[str], start: str, scripts: dict[str, str], report: ImportReport
) -> None:
    """A page with code and no link may lead to any passage that nothing leads to, so it offers those."""
    linked = {
        graph.nodes[way.goto].passage
        for node in graph.nodes.values()
        for way in node.ways
        if graph.nodes[way.goto].passage != node.passage
    }
    orphans = [scene for scene in scenes if scene not in linked and scene != start]
    stranded = [
        node for node in graph.nodes.values() if node.passage in scripts and node.stops and not node.ways
    ]
    if not orphans or not stranded:
        return
    junction = graph.entry(Names(*graph.entries).new(_JUNCTION))
    junction.prose = paragraphs(
        [Words("In Twine, a script may choose the next passage. No link leads to these.")]
    )
    junction.ways = [
        Way(graph.entry(orphan).id, label=paragraphs([Words(orphan)], is_label=True)[0][1] or CONTINUE)
        for orphan in orphans
    ]
    for node in stranded:
        report.passage = node.passage
        report.unconverted(
            Snippet(scripts[node.passage]),
            f"It has no link, and its code may lead anywhere, so it leads to “{junction.passage}”",
        )
        node.ways = [Way(junction.id, label=CONTINUE)]
        if node.kind == "ending" and node.passage != start:
            (end := graph.further(node.passage)).kind = "ending"
            node.ways.append(Way(end.id, label=THE_END))
        node.kind = "choice"
