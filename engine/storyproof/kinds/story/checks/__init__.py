"""Tiers 1 and 2 for a story."""

from storyproof.kinds.story.checks.cache import CheckCache
from storyproof.kinds.story.checks.graph import graph_findings
from storyproof.kinds.story.checks.records import RecordChecker
from storyproof.kinds.story.places import located
from storyproof.model.content import Content
from storyproof.model.findings import SEVERITIES, Finding


def check_story(content: Content, tier: int, cache: CheckCache | None = None) -> list[Finding]:
    """With a cache, only what has changed since its last use is checked again."""
    if cache:
        cache.invalidate(content)
    findings = [finding for finding in RecordChecker(content, cache).findings() if finding.tier <= tier]
    if tier >= 2:
        cache = cache or CheckCache()
        if cache.graph_findings is None:
            cache.graph_findings = list(graph_findings(content))
        findings += cache.graph_findings
    # The sort is stable, so the findings of one record stay in its own order.
    findings.sort(
        key=lambda finding: (SEVERITIES.index(finding.severity), finding.place.table, finding.place.key)
    )
    return [located(content, finding) for finding in findings]
