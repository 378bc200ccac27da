"""What the checks and the prover have to say about the lines of a script."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from storyproof.kinds.story.schema import NODES
from storyproof.kinds.story.script.notation import CUE, EFFECTS, TAG, TARGET, WORDS, Part
from storyproof.kinds.story.script.rows import Row, after_inner, row_at
from storyproof.model.findings import Finding

_UNREACHED = "No player reaches this node: every way to it is shut, or starts where no player gets."
# These are about a line and all that is under it.
_NEVER_TAKEN = ("passage_never_shown", "choice_never_available", "case_never_taken", "unreachable_node")
_NEVER_PASSED = "never_reached"
# The part of a line in which each field of its record is written.
_PARTS = {
    "requirements": "needs",
    "requirement_fail_key": "needs",
    "show_when": "if",
    "when": "if",
    "effects": EFFECTS,
    "on_enter": EFFECTS,
    "parameters": "takes",
    "priority": "priority",
    "weight": "weight",
    "goto": TARGET,
    "speaker": "speaker",
    "var": CUE,
    "tags": TAG,
}


def annotate(
    sections: Mapping[str, Sequence[Row]], findings: Iterable[Finding], unreached: Collection[str] | None
) -> list[Row]:
    """Gives the rows that changed. With no `unreached`, the proof is stale and its old verdicts stay."""
    found: defaultdict[Row, list[Finding]] = defaultdict(list)
    for finding in findings:
        section = sections.get(finding.place.key) if finding.place.table == NODES.name else None
        if section and (unreached is not None or finding.tier < 3):
            found[row_at(section, finding.place)].append(finding)
    changed = []
    for node_id, section in sections.items():
        for row in section if unreached is None else ():
            found[row] += (finding for finding in row.findings if finding.tier == 3)
        is_cut_off = section[0].unread == _UNREACHED if unreached is None else node_id in unreached
        reasons = (dict.fromkeys(section, _UNREACHED) if is_cut_off else {}) | _unread(section, found)
        for row in section:
            if (news := (tuple(found[row]), reasons.get(row, ""))) != (row.findings, row.unread):
                row.findings, row.unread = news
                changed.append(row)
    return changed


def _unread(section: Sequence[Row], found: Mapping[Row, Sequence[Finding]]) -> dict[Row, str]:
    reasons: dict[Row, str] = {}
    for index, row in enumerate(section):
        for finding in found.get(row, ()):
            if finding.code in _NEVER_TAKEN or (finding.code == _NEVER_PASSED and row.node_id):
                # A finding that no line shows has fallen to the heading, and is not about the whole node.
                if not (row.node_id and finding.place.path):
                    reasons |= dict.fromkeys(section[index : after_inner(section, index)], finding.message)
            elif finding.code == _NEVER_PASSED and row.sign == "@call":
                later = range(index + 1, len(section))
                end = next((at for at in later if section[at].depth < row.depth), len(section))
                reasons |= dict.fromkeys(section[index + 1 : end], finding.message)
    return reasons


def underlined(row: Row, parts: Sequence[Part], finding: Finding) -> tuple[int, int]:
    """The stretch of the line that a finding is about."""
    own = max((len(place.path) for place in row.places if place.contains(finding.place)), default=0)
    field = next(iter(finding.place.path[own:]), "")
    for name in (_PARTS.get(str(field)), WORDS):
        if named := [part for part in parts if part.name == name and part.end > part.start]:
            return named[0].start, named[-1].end
    return parts[0].start, parts[-1].end
