from collections import defaultdict

from storyproof_studio.kinds.story.document import StoryDocument
from storyproof_studio.kinds.story.graph.card_text import Status


def statuses_of(document: StoryDocument) -> dict[str, Status]:
    """Only the cards that have something to show get a status."""
    report, breakpoints = document.proving.report, document.playtest.breakpoints.nodes
    # Findings come worst first.
    worst = {
        finding.node: finding.severity for finding in reversed(document.proving.findings()) if finding.node
    }
    unreached = set(report.proof["unreachableNodes"] if report else ())
    dead_ways = defaultdict(set)
    for node_id, way in report.dead_ways if report else ():
        dead_ways[node_id].add(way)
    dead_paths = defaultdict(set)
    for place in report.dead_places if report else ():
        if place.path[:1] == ("steps",):
            dead_paths[place.key].add(place.path)
    return {
        key: Status(
            worst.get(key),
            key in unreached,
            frozenset(dead_ways.get(key, ())),
            key in breakpoints,
            frozenset(dead_paths.get(key, ())),
        )
        for key in {*worst, *unreached, *dead_ways, *dead_paths, *breakpoints}
    }
