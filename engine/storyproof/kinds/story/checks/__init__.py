"""Tiers 1 and 2 for a story."""

from storyproof.core.content import Content
from storyproof.core.findings import SEVERITIES, Finding
from storyproof.kinds.story.checks.graph import graph_findings
from storyproof.kinds.story.checks.reading import Reading
from storyproof.kinds.story.naming import located


def check_story(content: Content, tier: int) -> list[Finding]:
    reading = Reading(content)
    findings = [finding for finding in reading.findings() if finding.tier <= tier]
    if tier >= 2:
        findings += graph_findings(content)
    # The sort is stable, so the findings of one record stay in its own order.
    findings.sort(key=lambda each: (SEVERITIES.index(each.severity), each.place.table, each.place.key))
    return [located(content, finding) for finding in findings]
