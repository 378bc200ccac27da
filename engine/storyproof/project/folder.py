"""Opening and saving a project: a folder, or a bare campaign file."""

import gc
from dataclasses import dataclass, replace
from pathlib import Path

from storyproof.authoring.campaignjson import read_campaign, write_campaign
from storyproof.authoring.patch import Patch
from storyproof.authoring.story.placing import place_unplaced
from storyproof.core.content import Content
from storyproof.core.editorstate import EDITOR_TABLES
from storyproof.core.errors import FileError
from storyproof.core.jsontext import dump_json, parse_json
from storyproof.core.names import unique
from storyproof.core.progress import Progress, silently
from storyproof.project.editorfile import read_editor_state, write_editor_state
from storyproof.project.files import explained, read_bytes, write_atomically

CAMPAIGN_FILE = "campaign.json"
EDITOR_FILE = "editor.json"
# What a file manager or git leaves in a folder that its owner calls empty.
_CLUTTER = {".DS_Store", "Thumbs.db", "desktop.ini", ".git", ".gitignore", ".gitattributes"}


@dataclass(frozen=True)
class Project:
    campaign_file: Path
    # As it was last read or saved.
    content: Content
    # Why the editor's file could not be read, if it could not. The story opens without it.
    editor_problem: str | None = None

    @property
    def path(self) -> Path:
        """What a person calls the project."""
        return self.campaign_file.parent if self.campaign_file.name == CAMPAIGN_FILE else self.campaign_file

    @property
    def editor_file(self) -> Path:
        name = self.campaign_file.name
        return self.campaign_file.with_name(
            EDITOR_FILE if name == CAMPAIGN_FILE else f"{Path(name).stem}.{EDITOR_FILE}"
        )


def open_project(path: Path, progress: Progress = silently) -> Project:
    with explained(path, "cannot be read"):
        file = _campaign_file(path)
    progress("Reading the file", 0)
    # Collecting while so many records are made triples the time.
    gc.disable()
    try:
        project = Project(file, read_campaign(parse_json(read_bytes(file), str(file)), str(file), progress))
        return _with_editor_state(project)
    finally:
        gc.enable()


def _campaign_file(path: Path) -> Path:
    if path.is_dir():
        if not (path / CAMPAIGN_FILE).exists():
            raise FileError(f"{path} is not a project: it has no {CAMPAIGN_FILE}.")
        return path / CAMPAIGN_FILE
    if path.name.endswith(EDITOR_FILE):
        owner = path.with_name(
            CAMPAIGN_FILE if path.name == EDITOR_FILE else path.name.replace(".editor.", ".")
        )
        return owner if owner.exists() else path
    return path


def _with_editor_state(project: Project) -> Project:
    file = project.editor_file
    try:
        with explained(file, "cannot be read"):
            if not file.exists():
                return project
        tables = read_editor_state(parse_json(read_bytes(file), str(file)), str(file))
    except FileError as error:
        return replace(project, editor_problem=str(error))
    return replace(project, content=Content({**project.content.tables, **tables}))


def laid_out(project: Project, progress: Progress = silently) -> Project:
    """With a position for every node. Those made here count as saved: opening a file is no edit."""
    return replace(project, content=place_unplaced(project.content, progress).apply(project.content))


def save_project(project: Project, content: Content, progress: Progress = silently) -> Project:
    """Writes only the files whose content has changed."""
    changed = {entry.table for entry in Patch.between(project.content, content).entries}
    progress("Saving", 0)
    story = None
    if changed - set(EDITOR_TABLES) or not project.campaign_file.exists():
        story = dump_json(write_campaign(content))
    progress("Saving", 0.8)
    if story is not None:
        with explained(project.path, "cannot be made"):
            project.campaign_file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(project.campaign_file, story)
    if not changed.isdisjoint(EDITOR_TABLES):
        if project.editor_problem:
            _set_aside(project.editor_file)
        write_atomically(project.editor_file, dump_json(write_editor_state(content)))
        project = replace(project, editor_problem=None)
    return replace(project, content=content)


def _set_aside(file: Path) -> None:
    with explained(file, "could not be set aside"):
        if file.exists():
            taken = {other.name for other in file.parent.iterdir()}
            file.rename(file.with_name(unique(f"{file.name}.unreadable", taken)))


def require_vacant(folder: Path) -> None:
    with explained(folder, "cannot be used"):
        if folder.exists() and (not folder.is_dir() or {each.name for each in folder.iterdir()} - _CLUTTER):
            raise FileError(f"{folder} already exists and is not an empty folder; choose another name.")


def create_project(folder: Path, content: Content, progress: Progress = silently) -> Project:
    require_vacant(folder)
    return save_project(Project(folder / CAMPAIGN_FILE, Content({})), content, progress)
