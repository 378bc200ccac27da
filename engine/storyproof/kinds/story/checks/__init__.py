"""Tiers 1 and 2 for a story."""

from storyproof.kinds.story.checks.cache import CheckCache
from storyproof.kinds.story.checks.graph import graph_findings
from storyproof.kinds.story.checks.records import RecordChecker
from storyproof.kinds.story.places import located
from storyproof.model.content import Content
from storyproof.model.findings import SEVERITIES, Finding


def check_story(content: Content, tier: int, memory: CheckCache | None = None) -> list[Finding]:
    """With a memory, only what has changed since its last use is read again."""
    if memory:
        memory.follow(content)
    findings = [finding for finding in RecordChecker(content, memory).findings() if finding.tier <= tier]
    if tier >= 2:
        links = memory.links if memory and memory.links is not None else list(graph_findings(content))
        findings += links
        if memory:
            memory.links = links
    # The sort is stable, so the findings of one record stay in its own order.
    findings.sort(key=lambda each: (SEVERITIES.index(each.severity), each.place.table, each.place.key))
    return [located(content, finding) for finding in findings]
