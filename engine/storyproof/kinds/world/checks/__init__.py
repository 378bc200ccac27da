"""Tiers 1 and 2 for a world."""

from storyproof.kinds.world.checks.adventure import adventure_findings
from storyproof.kinds.world.checks.consistency import sense_findings
from storyproof.kinds.world.checks.farming import farming_findings, field_findings
from storyproof.kinds.world.checks.locks import lock_findings
from storyproof.kinds.world.checks.map import map_findings
from storyproof.kinds.world.checks.prices import price_findings
from storyproof.kinds.world.checks.reach import reach_findings
from storyproof.kinds.world.checks.victory import win_findings
from storyproof.kinds.world.ground import Ground
from storyproof.kinds.world.messages import MESSAGES
from storyproof.kinds.world.places import WorldTexts, located
from storyproof.kinds.world.schema import NOUNS, WORLD
from storyproof.kinds.world.vocabulary import Vocabulary
from storyproof.model.content import Content
from storyproof.model.findings import SEVERITIES, Finding
from storyproof.text.braces import line_brace_findings
from storyproof.validation.table_checks import table_findings

_NO_COLLECTIONS = "Count with placed.BLUEPRINT or crowd.ZONE; a world has no collections to search."


def check_world(content: Content, tier: int) -> list[Finding]:
    reading = table_findings(content, NOUNS, MESSAGES, Vocabulary(content), _NO_COLLECTIONS)
    world, findings = content.one(WORLD), [*reading, *sense_findings(content)]
    findings += [*adventure_findings(content), *farming_findings(content)]
    findings += line_brace_findings(content, WorldTexts(content), MESSAGES)
    if all(finding.tier > 1 for finding in findings):
        findings += win_findings(content)
    # Without a size, every row and object would be blamed for that one mistake.
    if min(world.width, world.height) >= 1:
        findings += map_findings(content, ground := Ground(content))
        findings += reach_findings(content, ground) if tier >= 2 else ()
        if tier >= 2 and "adventure" in world.modules and all(finding.tier > 1 for finding in findings):
            findings += lock_findings(content, ground)
            findings += price_findings(content)
        if (
            tier >= 2
            and "fields" in world.modules
            and all(finding.severity != "error" or finding.tier > 1 for finding in findings)
        ):
            findings += field_findings(content, ground)
    findings.sort(
        key=lambda finding: (SEVERITIES.index(finding.severity), finding.place.table, finding.place.key)
    )
    return [located(content, finding) for finding in findings if finding.tier <= tier]
