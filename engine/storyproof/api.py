"""The public functions that take a path. `storyproof` offers them with the rest of the public API."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from storyproof.model.findings import Finding, finding_json
from storyproof.packs.stack import apply_packs
from storyproof.project.folder import Project, open_project
from storyproof.runtime.game import Campaign
from storyproof.validation.report import Report
from storyproof.validation.traps import is_trap
from storyproof.validation.validator import playable_campaign
from storyproof.workers.project_check import check_project
from storyproof.workers.proving import DEFAULT_BUDGET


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
    return check_json(project, *check_project(project.content, tier, budget, packs=_ids(packs)), strict)


def _ids(packs: Sequence[str]) -> Sequence[str]:
    return [packs] if isinstance(packs, str) else packs


def check_json(
    project: Project, findings: list[Finding], report: Report | None, strict: bool
) -> dict[str, Any]:
    failing = ("error", "warning") if strict else ("error",)
    return {
        "ok": not any(finding.severity in failing or is_trap(finding) for finding in findings),
        "findings": [finding_json(finding, project.campaign_file.name) for finding in findings],
        **({"proof": report.proof} if report and not report.observed else {}),
    }
