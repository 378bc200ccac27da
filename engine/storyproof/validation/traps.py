"""The findings that fail a check, and the writer's mark that one is intended."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from storyproof.model.content import Content
from storyproof.model.editor_state import Trap, is_intended
from storyproof.model.findings import SEVERITIES, Finding, Fix

_CODES = ("dead_end", "soft_lock", "unwinnable")
_MARK, _UNMARK = "Mark as intended", "No longer intended"


def is_trap(finding: Finding) -> bool:
    """Whether it is proved to ruin a game, and is not marked as intended."""
    return finding.tier == 3 and finding.code in _CODES and finding.severity != "note"


def with_mark(content: Content, finding: Finding, code: Trap, nodes: Sequence[str]) -> Finding:
    """A trap at these nodes is only a note if they are all marked. Either way, a fix changes the mark."""
    marks = tuple((node, code) for node in nodes)
    if not all(is_intended(content, node, code) for node in nodes):
        return replace(finding, fixes=(Fix(_MARK, "mark_traps", marks),))
    message = f"{finding.message} It is marked as intended."
    return replace(finding, severity="note", message=message, fixes=(Fix(_UNMARK, "unmark_traps", marks),))


def merged(known: Iterable[Finding], proved: Sequence[Finding], keeps_repeats: bool = True) -> list[Finding]:
    """The findings of all three tiers, worst first.

    Where the links alone already show a trap, that warning goes once the trap is marked. Until then it
    offers the mark too, so it can stand for the trap if repeats are not wanted.
    """
    traps = [trap for trap in proved if trap.code in ("dead_end", "soft_lock")]
    by_node, findings, repeats = {trap.node: [trap] for trap in traps}, [], set[int]()
    for finding in known:
        same = traps if finding.code == "no_reachable_ending" else []
        same = by_node.get(finding.node, []) if finding.code == "no_path_to_ending" else same
        if marks := tuple(mark for trap in same if is_trap(trap) for mark in trap.fixes[0].value):
            findings.append(replace(finding, fixes=(*finding.fixes, Fix(_MARK, "mark_traps", marks))))
            repeats.update(map(id, same))
        elif not same:
            findings.append(finding)
    findings += [finding for finding in proved if keeps_repeats or id(finding) not in repeats]
    return sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity))


def is_mark(fix: Fix) -> bool:
    return fix.edit in ("mark_traps", "unmark_traps")
