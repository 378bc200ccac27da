"""The public functions that take a path. `storyproof` offers them with the rest of the public API."""

import os
from pathlib import Path
from typing import Any

from storyproof.authoring.compile import check_content, playable_campaign
from storyproof.core.findings import finding_json
from storyproof.core.game import Campaign
from storyproof.project.folder import open_project


def load_campaign(path: str | os.PathLike[str]) -> Campaign:
    """A project folder or campaign file, ready to play. Raises `FileError` or `ContentError`."""
    return playable_campaign(open_project(Path(path)).content, os.fspath(path))


def check(path: str | os.PathLike[str], *, tier: int = 2) -> list[dict[str, Any]]:
    """The findings of the tiers up to `tier`, as `storyproof check --json` gives them."""
    project = open_project(Path(path))
    return [finding_json(each, project.campaign_file.name) for each in check_content(project.content, tier)]
