"""The public functions that take a path. `storyproof` offers them with the rest of the public API."""

import os
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from storyproof.authoring.compile import playable_campaign
from storyproof.authoring.packs.findings import check_with_packs
from storyproof.authoring.packs.stack import apply_packs
from storyproof.core.findings import SEVERITIES, Finding, finding_json
from storyproof.core.game import Campaign
from storyproof.core.progress import Progress, silently
from storyproof.project.folder import Project, open_project
from storyproof.prover.report import Report
from storyproof.workers.client import Worker
from storyproof.workers.proving import DEFAULT_BUDGET, prove


def load_campaign(path: str | os.PathLike[str], *, packs: Sequence[str] = ()) -> Campaign:
    """A project folder or campaign file, ready to play. Raises `FileError` or `ContentError`."""
    return playable_campaign(apply_packs(open_project(Path(path)).content, _ids(packs)), os.fspath(path))


def check(
    path: str | os.PathLike[str],
    *,
    tier: int = 3,
    budget: float = DEFAULT_BUDGET,
    strict: bool = False,
    packs: Sequence[str] = (),
) -> dict[str, Any]:
    """What `storyproof check --json` prints."""
    project = open_project(Path(path))
    return check_json(project, *check_project(project, tier, budget, packs=_ids(packs)), strict)


def _ids(packs: Sequence[str]) -> Sequence[str]:
    return [packs] if isinstance(packs, str) else packs


def check_project(
    project: Project, tier: int, budget: float, progress: Progress = silently, packs: Sequence[str] = ()
) -> tuple[list[Finding], Report | None]:
    """Tier 3 runs only on a story that passes Tier 1."""
    progress("Checking", 0)
    content, findings = check_with_packs(project.content, packs, tier)
    if tier < 3 or content is None:
        return findings, None
    progress("Proving", 0)
    with closing(Worker()) as worker:
        report = prove(worker, content, budget, lambda so_far: progress("Proving", so_far.share_settled))
    return sorted([*findings, *report.findings], key=lambda each: SEVERITIES.index(each.severity)), report


def check_json(
    project: Project, findings: list[Finding], report: Report | None, strict: bool
) -> dict[str, Any]:
    failing = ("error", "warning") if strict else ("error",)
    return {
        "ok": not any(each.severity in failing for each in findings),
        "findings": [finding_json(each, project.campaign_file.name) for each in findings],
        **({"proof": report.proof} if report and not report.observed else {}),
    }
