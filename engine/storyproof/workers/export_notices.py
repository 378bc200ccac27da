"""What an exported game ships with, that its writer should know before a player finds it."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial

from storyproof.base.progress import Progress
from storyproof.base.wording import counted, listed, quoted
from storyproof.editing.migrations import migrations_of, release_of
from storyproof.editing.releases import plan_release
from storyproof.formats import Loss
from storyproof.model.content import Content
from storyproof.model.editor_state import node_titles
from storyproof.model.envelope import ENVELOPE
from storyproof.packs.schema import PACKS
from storyproof.packs.stack import apply_packs
from storyproof.packs.string_table import DONE, TO_DO, StringTable
from storyproof.project.exchange import Export
from storyproof.validation.report import Report
from storyproof.validation.traps import is_trap
from storyproof.workers.client import Worker
from storyproof.workers.project_check import reskin_traps
from storyproof.workers.proving import prove
from storyproof.workers.testing import testing_of

EXPORT_BUDGET = 10.0
_MOST_TRAPS = 10


def shipping_notices(
    content: Content, export: Export, budget: float, progress: Progress, report: Report | None = None
) -> list[Loss]:
    """`report` is a finished proof of the first edition, where there is one already."""
    if not export.is_playable:
        return list(testing_of(content).missing_logic(content))
    return [
        *_traps(content, export, budget, progress, report),
        *testing_of(content).missing_logic(content),
        *_languages(content, export),
        *_refused_saves(content, export),
    ]


def _traps(
    content: Content, export: Export, budget: float, progress: Progress, report: Report | None
) -> Iterator[Loss]:
    if not testing_of(content).is_proved:
        return
    first, *others = export.editions
    with closing(Worker()) as worker:
        looking = partial(progress, "Looking for traps", 0.9)
        report = report or prove(worker, apply_packs(content, first), budget, idle=looking)
        findings = [*report.findings]
        if first and () in others:
            own = prove(worker, content, budget, idle=looking).findings
            known = {(finding.code, finding.node) for finding in findings}
            findings += [finding for finding in own if (finding.code, finding.node) not in known]
        findings += reskin_traps(
            worker, content, (packs[0] for packs in others if packs), report, budget, progress
        )
    traps = [finding for finding in findings if is_trap(finding)]
    yield from (Loss(trap.where, trap.message) for trap in traps[:_MOST_TRAPS])
    if more := traps[_MOST_TRAPS:]:
        yield Loss("the story", f"It has {counted(len(more), 'more trap')}, which a check lists.")
    if any(finding.code == "undecided" for finding in findings):
        yield Loss("the story", "The proof was not finished, so it may have traps that were not found.")


def _languages(content: Content, export: Export) -> Iterator[Loss]:
    pack_ids = [packs[-1] for packs in export.editions if packs and packs[-1] in content[PACKS]]
    translations = [pack_id for pack_id in pack_ids if not content[PACKS][pack_id].is_reskin]
    if not translations:
        return
    table = StringTable(content)
    for pack_id in translations:
        pack, lines = content[PACKS][pack_id], table.progress(pack_id)[0]
        untranslated = lines["missing"] + lines["draft"]
        total = sum(lines[status] for status in (*DONE, *TO_DO))
        if 2 * untranslated > total:
            yield Loss(
                f"the pack {quoted(pack.name)}",
                f"It is mostly untranslated: {untranslated:,} of {total:,} lines fall back to the source.",
            )


def _refused_saves(content: Content, export: Export) -> Iterator[Loss]:
    version, release = content.one(ENVELOPE).campaign.version, release_of(content)
    advice = "File › Release version… in the studio carries saves over."
    handed_out = {old for old in (release.version, export.earlier_version) if old is not None}
    if refused := sorted(handed_out - {version, *migrations_of(content)}):
        yield Loss(
            f"version {version}", f"It will refuse players' saves from version {listed(refused)}. {advice}"
        )
    elif handed_out and (gone := plan_release(content).removed_nodes):
        removed = node_titles(content, gone)
        yield Loss(f"version {version}", f"It will refuse players' saves at {removed}, now removed. {advice}")
