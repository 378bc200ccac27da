"""How the commands write: never over a file without leave, and with an earlier version of a project kept."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from storyproof.base.errors import FileError
from storyproof.base.progress import Progress, silently
from storyproof.base.wording import listed
from storyproof.cli.console import warn
from storyproof.model.content import Content
from storyproof.project.folder import Project, save_project
from storyproof.project.versions import Versions, data_folder

force_option = click.option("--force", is_flag=True, help="Replace a file that is already there.")


def confirm_replacing(files: Sequence[Path], force: bool) -> None:
    if force or not files:
        return
    names = listed(map(str, files), "and", most=4)
    exists, it = ("already exists", "it") if len(files) == 1 else ("already exist", "them")
    is_terminal = sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()
    if not (is_terminal and click.confirm(f"{names} {exists}. Replace {it}?", err=True)):
        raise FileError(f"{names} {exists}, so nothing was written. Add --force to replace {it}.")


def save_with_version(project: Project, content: Content, progress: Progress = silently) -> Project:
    """The files as they were, and as they now are, show under File › Earlier versions in the studio."""
    if content == project.content:
        return project
    _keep_version(project)
    _keep_version(saved := save_project(project, content, progress))
    return saved


def _keep_version(project: Project) -> None:
    versions = Versions(data_folder() / "versions", project.campaign_file)
    try:
        if snapshot := versions.snapshot(project):
            versions.keep(snapshot)
    except FileError as error:
        warn(f"No earlier version could be kept. {error}")
