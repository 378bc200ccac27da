"""What a draft would do to a project, by the validator that judges every edit."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from storyproof.model.content import STRINGS, Content
from storyproof.model.findings import Finding
from storyproof.model.patch import Patch
from storyproof.model.text_keys import is_game_table
from storyproof.validation.report import Report
from storyproof.validation.validator import errors_in
from storyproof.workers.client import Worker
from storyproof.workers.proving import prove
from storyproof.workers.tasks import check_all

_BUDGET = 30
# These count a pack's lines, and move on to the next line as each is done.
_TALLIES = ("translation_missing", "translation_draft", "translation_stale", "translation_obsolete")
_PROOF_KEYS = {"dead_end": "deadEndNodes", "soft_lock": "softLockNodes"}


@dataclass(frozen=True)
class Verdict:
    # The errors and warnings that the project does not have without it.
    added: list[Finding] = field(default_factory=list)
    cut_off: list[str] = field(default_factory=list)
    # Of the finding that it was to fix. None if there is none, or it cannot be told.
    is_gone: bool | None = None
    # Why no patch could be made of it.
    unreadable: str | None = None
    # False where errors kept Tier 3 from running on a change that bears on it.
    is_proved: bool = True

    @property
    def is_acceptable(self) -> bool:
        return not self.unreadable and not errors_in(self.added)

    @property
    def is_clean(self) -> bool:
        return self.is_acceptable and not self.added and not self.cut_off and self.is_gone is not False

    @property
    def badness(self) -> tuple[int, ...]:
        return (
            bool(self.unreadable),
            len(errors_in(self.added)),
            self.is_gone is False,
            len(self.cut_off),
            len(self.added),
        )


class _Seen(NamedTuple):
    findings: list[Finding]
    # None where Tier 3 did not run.
    report: Report | None


class Judge:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._before: tuple[Content, bool, _Seen] | None = None

    def judge(
        self, content: Content, patch: Patch, finding: Finding | None, should_stop: Callable[[], bool]
    ) -> Verdict:
        is_mechanical = any(
            is_game_table(entry.table) and entry.table != STRINGS.name for entry in patch.entries
        )
        deep = is_mechanical or bool(finding and finding.tier == 3)
        if self._before is None or self._before[0] is not content or self._before[1] != deep:
            self._before = content, deep, self._look(content, deep, should_stop)
        before, after = self._before[2], self._look(patch.apply(content), deep, should_stop)
        known = set(map(_identity, before.findings))
        added = [
            finding
            for finding in after.findings
            if finding.severity != "note"
            and finding.code not in _TALLIES
            and _identity(finding) not in known
            # What Tier 3 finds once it can run at last was most likely there all along.
            and (finding.tier < 3 or before.report)
        ]
        lost = [
            set(seen.report.proof["unattainableEndings"]) if seen.report else None for seen in (before, after)
        ]
        cut_off = sorted(lost[1] - lost[0]) if lost[0] is not None and lost[1] is not None else []
        is_proved = not deep or bool(before.report and after.report)
        return Verdict(added, cut_off, _is_gone(finding, after) if finding else None, is_proved=is_proved)

    def _look(self, content: Content, deep: bool, should_stop: Callable[[], bool]) -> _Seen:
        own, packs = self._worker.call_with_retry(content, check_all(None), should_stop=should_stop)
        report = (
            prove(self._worker, content, _BUDGET, should_stop=should_stop)
            if deep and not errors_in(own)
            else None
        )
        return _Seen([*own, *packs.findings, *(report.findings if report else ())], report)


def _identity(finding: Finding) -> tuple[object, ...]:
    # Two errors in one text have one place. Other messages have counts in them, which a harmless edit moves.
    return (
        finding.code,
        finding.place,
        finding.severity == "error" and finding.message.partition(" Did you mean")[0],
    )


def _is_gone(finding: Finding, after: _Seen) -> bool | None:
    place, report = finding.place, after.report
    if finding.code in _TALLIES:
        return None
    if finding.tier == 3 and (
        report is None or any(finding.code == "undecided" for finding in report.findings)
    ):
        return None
    if report and place.key in report.proof.get(_PROOF_KEYS.get(finding.code, ""), ()):
        return False
    # Cutting a scene off silences what was wrong in it, and mends nothing.
    if finding.tier == 3 and report and place.key in report.proof["unreachableNodes"]:
        return False
    return not any(
        (other.code, other.place.entry, other.place.path[:2]) == (finding.code, place.entry, place.path[:2])
        for other in after.findings
    )
