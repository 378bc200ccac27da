"""Tiers 1 and 2 for a story."""

from storyproof.kinds.story.checks.cache import CheckCache
from storyproof.kinds.story.checks.graph import check_graph
from storyproof.kinds.story.checks.records import RecordChecker
from storyproof.kinds.story.places import located
from storyproof.kinds.story.schema import NODES
from storyproof.model.content import Content
from storyproof.model.findings import SEVERITIES, Finding


def check_story(content: Content, tier: int, cache: CheckCache | None = None) -> list[Finding]:
    """With a cache, only what has changed since its last use is checked again."""
    if cache:
        cache.invalidate(content)
    findings = [finding for finding in RecordChecker(content, cache).findings() if finding.tier <= tier]
    if tier >= 2:
        cache = cache or CheckCache()
        graph = cache.graph = cache.graph or check_graph(content)
        # No player reads the text of a node that only lends its choices.
        unread = {NODES.place(key, "text_key") for key in graph.lenders}
        findings = [
            finding for finding in findings if finding.code != "empty_text" or finding.place not in unread
        ]
        findings += graph.findings
    # The sort is stable, so the findings of one record stay in its own order.
    findings.sort(
        key=lambda finding: (SEVERITIES.index(finding.severity), finding.place.table, finding.place.key)
    )
    return [located(content, finding) for finding in findings]
