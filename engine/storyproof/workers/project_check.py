"""A whole project's findings: all three tiers, and every pack."""

from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial

from storyproof.base.progress import Progress, silently
from storyproof.model.content import Content
from storyproof.model.findings import Finding
from storyproof.packs.findings import PackChecker, check_with_packs
from storyproof.packs.schema import PACKS, record_groups
from storyproof.packs.stack import StackError, apply_packs, stack_of
from storyproof.validation.report import Report
from storyproof.validation.traps import is_trap, merged
from storyproof.validation.validator import check_content, errors_in
from storyproof.workers.client import Worker
from storyproof.workers.proving import prove
from storyproof.workers.testing import testing_of


def check_project(
    content: Content, tier: int, budget: float, progress: Progress = silently, packs: Sequence[str] = ()
) -> tuple[list[Finding], Report | None]:
    """Under these packs, or with none named, as it is and under each. Tier 3 needs Tier 1 to pass."""
    progress("Checking", 0)
    played, findings = check_with_packs(content, packs, tier)
    if not packs:
        of_packs = PackChecker().report(content, findings).findings
        known = {(finding.code, finding.place, finding.message) for finding in findings}
        findings += [
            finding
            for finding in of_packs
            if finding.tier <= tier and (finding.code, finding.place, finding.message) not in known
        ]
    if tier < 3 or played is None:
        return merged(findings, []), None
    progress("Proving", 0)
    with closing(Worker()) as worker:
        report = prove(worker, played, budget, lambda so_far: progress("Proving", so_far.share_settled))
        reskinned = reskin_traps(worker, content, () if packs else content[PACKS], report, budget, progress)
    return merged([*findings, *reskinned], report.findings), report


def reskin_traps(
    worker: Worker, content: Content, pack_ids: Iterable[str], own: Report, budget: float, progress: Progress
) -> list[Finding]:
    """The traps and open questions that a story has only under a pack that replaces its records."""
    known, found = {(finding.code, finding.node) for finding in own.findings}, []
    for pack_id in sorted(pack_ids) if testing_of(content).is_proved else ():
        if (played := _reskinned(content, pack_id)) is None:
            continue
        name = content[PACKS][pack_id].name
        report = prove(worker, played, budget, idle=partial(progress, f"Proving {name}", 0))
        found += [
            replace(finding, where=f"{name} › {finding.where}", pack=pack_id)
            for finding in report.findings
            if (is_trap(finding) or finding.code == "undecided") and (finding.code, finding.node) not in known
        ]
    return found


def _reskinned(content: Content, pack_id: str) -> Content | None:
    """None for a pack of text alone, and for one with errors, which has findings of its own."""
    with suppress(StackError):
        if any(record_groups(content, below) for below in stack_of(content, [pack_id])):
            played = apply_packs(content, [pack_id])
            return None if errors_in(check_content(played, tier=1)) else played
    return None
