"""The public functions that take a path. `storyproof` offers them with the rest of the public API."""

import os
from contextlib import closing
from pathlib import Path
from typing import Any

from storyproof.authoring.compile import check_content, errors_in, playable_campaign
from storyproof.core.findings import SEVERITIES, Finding, finding_json
from storyproof.core.game import Campaign
from storyproof.core.progress import Progress, silently
from storyproof.project.folder import Project, open_project
from storyproof.prover.report import Report
from storyproof.workers.client import Worker
from storyproof.workers.proving import DEFAULT_BUDGET, prove


def load_campaign(path: str | os.PathLike[str]) -> Campaign:
    """A project folder or campaign file, ready to play. Raises `FileError` or `ContentError`."""
    return playable_campaign(open_project(Path(path)).content, os.fspath(path))


def check(
    path: str | os.PathLike[str], *, tier: int = 3, budget: float = DEFAULT_BUDGET, strict: bool = False
) -> dict[str, Any]:
    """What `storyproof check --json` prints."""
    project = open_project(Path(path))
    return check_json(project, *check_project(project, tier, budget), strict)


def check_project(
    project: Project, tier: int, budget: float, progress: Progress = silently
) -> tuple[list[Finding], Report | None]:
    """Tier 3 runs only on a story that passes Tier 1."""
    progress("Checking", 0)
    findings = check_content(project.content, tier)
    if tier < 3 or errors_in(findings):
        return findings, None
    progress("Proving", 0)
    with closing(Worker()) as worker:
        report = prove(
            worker, project.content, budget, lambda so_far: progress("Proving", so_far.share_settled)
        )
    return sorted([*findings, *report.findings], key=lambda each: SEVERITIES.index(each.severity)), report


def check_json(
    project: Project, findings: list[Finding], report: Report | None, strict: bool
) -> dict[str, Any]:
    failing = ("error", "warning") if strict else ("error",)
    return {
        "ok": not any(each.severity in failing for each in findings),
        "findings": [finding_json(each, project.campaign_file.name) for each in findings],
        **({"proof": report.proof} if report else {}),
    }
