"""The checks, run together."""

from storyproof.kinds.simulation.checks.consistency import sense_findings
from storyproof.kinds.simulation.checks.reach import reach_findings
from storyproof.kinds.simulation.messages import MESSAGES
from storyproof.kinds.simulation.places import SimulationTexts, located
from storyproof.kinds.simulation.schema import NOUNS
from storyproof.kinds.simulation.vocabulary import Vocabulary
from storyproof.model.content import Content
from storyproof.model.findings import SEVERITIES, Finding
from storyproof.text.braces import line_brace_findings
from storyproof.validation.table_checks import table_findings

_NO_COLLECTIONS = (
    "Count with courses, seen.EVENT or done.ACTIVITY; a simulation has no collections to search."
)


def check_simulation(content: Content, tier: int) -> list[Finding]:
    vocabulary = Vocabulary(content)
    findings = [
        *table_findings(content, NOUNS, MESSAGES, vocabulary, _NO_COLLECTIONS),
        *sense_findings(content, vocabulary.readings),
        *line_brace_findings(content, SimulationTexts(content), MESSAGES),
    ]
    # What can be reached is only worked out from records that make sense.
    if tier >= 2 and all(finding.severity != "error" for finding in findings):
        findings += reach_findings(content)
    findings.sort(
        key=lambda finding: (SEVERITIES.index(finding.severity), finding.place.table, finding.place.key)
    )
    return [located(content, finding) for finding in findings if finding.tier <= tier]
