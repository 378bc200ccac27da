"""Opening and saving a project: a folder, or a bare campaign file."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from storyproof.base.errors import FileError
from storyproof.base.gc_pause import paused_collector
from storyproof.base.identifiers import unique
from storyproof.base.json_text import dump_json, parse_json
from storyproof.base.progress import Progress, silently
from storyproof.editing.kind import editing_of
from storyproof.model.art import IMAGES
from storyproof.model.content import Content, Place
from storyproof.model.editor_state import EDITOR_TABLES
from storyproof.model.patch import Patch
from storyproof.model.table_json import Rewriting, Written
from storyproof.packs.pack_json import write_pack
from storyproof.packs.schema import PACKS, UNREADABLE_PACKS, is_pack_table, pack_at
from storyproof.project.art_file import image_files, is_image_name, read_images
from storyproof.project.editor_file import read_editor_state, write_editor_state
from storyproof.project.files import Stamp, explained, files_in, read_bytes, require_portable, stamp
from storyproof.project.pack_files import with_packs
from storyproof.project.playtest_files import read_playtest, write_playtest
from storyproof.project.transaction import settle, write_together
from storyproof.runtime.playthrough import PLAYTESTS
from storyproof.validation.campaign_json import read_campaign, write_campaign

CAMPAIGN_FILE = "campaign.json"
EDITOR_FILE = "editor.json"
# What a file manager or git leaves in a folder that its owner calls empty.
_CLUTTER = {".DS_Store", "Thumbs.db", "desktop.ini", ".git", ".gitignore", ".gitattributes"}
_OWN_FOLDERS = ("packs", "playtests", "art")
_TEXT_KEY = re.compile(rb'(\n    "(?:[^"\\]++|\\.)*+":) ')
_SETTLED = {
    None: None,
    "undone": "The last save was interrupted. The files are whole, as they were before it.",
    "finished": "The last save was interrupted, and has now been finished. The files are whole.",
}


@dataclass(frozen=True)
class Project:
    campaign_file: Path
    # As it was last read or saved.
    content: Content
    # Why the editor's file could not be read, if it could not. The story opens without it.
    editor_problem: str | None = None
    # The size and time of each file, as it was last read or saved.
    stamps: Mapping[Path, Stamp] = field(default_factory=dict)
    # What was done on opening about a save that had been interrupted.
    interruption: str | None = None
    # What the last save made of each record.
    written: Written = field(default_factory=dict, compare=False, repr=False)

    @property
    def path(self) -> Path:
        """The path by which a person knows the project."""
        return self.campaign_file.parent if self.campaign_file.name == CAMPAIGN_FILE else self.campaign_file

    @property
    def editor_file(self) -> Path:
        return self._beside(EDITOR_FILE)

    @property
    def playtests_folder(self) -> Path:
        return self._beside("playtests")

    @property
    def packs_folder(self) -> Path:
        return self._beside("packs")

    @property
    def art_folder(self) -> Path:
        return self._beside("art")

    def _beside(self, name: str) -> Path:
        file = self.campaign_file
        return file.with_name(name if file.name == CAMPAIGN_FILE else f"{file.stem}.{name}")


def open_project(path: Path, progress: Progress = silently) -> Project:
    with explained(path, "cannot be read"):
        # A first save that was interrupted may have no campaign file yet.
        settled = settle(path / CAMPAIGN_FILE) if path.is_dir() else None
        file = _campaign_file(path)
        settled = settled or settle(file)
    progress("Reading the file", 0)
    with paused_collector():
        project = Project(file, Content({}), interruption=_SETTLED[settled])
        stamps = stamps_now(project)
        playtests = [path for path in stamps if path.parent == project.playtests_folder]
        packs = [path for path in stamps if path.parent == project.packs_folder]
        content = read_campaign(parse_json(read_bytes(file), str(file)), str(file), progress)
        content = Content(
            {
                **content.tables,
                PLAYTESTS.name: {playtest.name: read_playtest(playtest) for playtest in playtests},
            }
        )
        content = with_packs(content, packs, progress)
        return _with_editor_state(replace(project, content=content, stamps=stamps))


def stamps_now(project: Project) -> dict[Path, Stamp]:
    playtests = files_in(project.playtests_folder, ".json", ".jsonl")
    packs = files_in(project.packs_folder, ".json")
    files = project.campaign_file, project.editor_file, *playtests, *packs, *image_files(project.art_folder)
    return {path: stamp(path) for path in files}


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
    images = read_images(
        (path for path in project.stamps if path.parent == project.art_folder), Content(tables)
    )
    return replace(project, content=Content({**project.content.tables, **tables, IMAGES.name: images}))


def laid_out(project: Project, progress: Progress = silently) -> Project:
    """With a position for every node. Those made here count as saved: opening a file is no edit."""
    content = project.content
    return replace(project, content=editing_of(content).lay_out(content, progress).apply(content))


def _files_to_write(project: Project, content: Content) -> dict[Path, Callable[[], bytes] | None]:
    """Maps each file to a function that makes its bytes, or to None if it is to be deleted."""
    patch = Patch.between(project.content, content)
    if not stamp(project.campaign_file):
        # The whole folder may be gone.
        everything = Patch.between(Content({}), content)
        patch = Patch((*patch.entries, *everything.entries))
    changed = {entry.table for entry in patch.entries if not is_pack_table(entry.table)}
    files: dict[Path, Callable[[], bytes] | None] = {}
    again = Rewriting(content, project.written)
    if changed - {*EDITOR_TABLES, PLAYTESTS.name} or not stamp(project.campaign_file):
        files[project.campaign_file] = lambda: _spaced(dump_json(write_campaign(again)))
    if not changed.isdisjoint(EDITOR_TABLES):
        files[project.editor_file] = lambda: dump_json(write_editor_state(again))
    for entry in (change for change in patch.within(IMAGES) if is_image_name(change.key)):
        files[project.art_folder / entry.key] = None if entry.after is None else partial(bytes, entry.after)
    for entry in patch.within(PLAYTESTS):
        if entry.after is None or entry.after.playthroughs:
            files[project.playtests_folder / entry.key] = entry.after and partial(write_playtest, entry.after)
    touched = {pack_at(Place(*change[:2])) for change in patch.entries if is_pack_table(change.table)}
    for pack_id in sorted(filter(None, touched - content[UNREADABLE_PACKS].keys())):
        is_kept = pack_id in content[PACKS]
        files[project.packs_folder / f"{pack_id}.json"] = (
            partial(_pack_bytes, content, pack_id) if is_kept else None
        )
    return files


def _spaced(campaign: bytes) -> bytes:
    """Each text stands between its key and a blank line, since to git, changed lines that touch conflict."""
    before, opening, rest = campaign.partition(b'\n  "strings": {\n')
    texts, closing, after = rest.partition(b"\n  }")
    parts = _TEXT_KEY.split(b"\n" + texts)
    parts[1::2] = [b"\n%b\n      " % key for key in parts[1::2]]
    lines = b"".join(parts).lstrip(b"\n")
    return b"".join((before, opening, lines, closing, after))


def _pack_bytes(content: Content, pack_id: str) -> bytes:
    return dump_json(write_pack(content, pack_id))


def changed_on_disk(project: Project, content: Content) -> Path | None:
    """A file that saving would write, and that something else has changed meanwhile."""
    files = _files_to_write(project, content)
    return next((file for file in files if _is_unseen(project, file)), None)


def _is_unseen(project: Project, file: Path) -> bool:
    return stamp(file) not in (None, project.stamps.get(file))


def save_project(project: Project, content: Content, progress: Progress = silently) -> Project:
    """Writes only the files whose content has changed, all or none, and never over what it has not read."""
    makers = _files_to_write(project, content)
    files: dict[Path, bytes | None] = {}
    with paused_collector():
        for file, make in makers.items():
            progress("Saving", len(files) / len(makers))
            files[file] = make() if make else None
    progress("Saving", 1)
    editor_file = project.editor_file
    sets_aside = editor_file in files and project.editor_problem is not None
    if sets_aside and stamp(editor_file):
        with explained(editor_file, "could not be set aside"):
            taken = {other.name for other in editor_file.parent.iterdir()}
        files[editor_file.with_name(unique(f"{editor_file.name}.unreadable", taken))] = read_bytes(
            editor_file
        )

    def last_look() -> None:
        for file, data in files.items():
            if _is_unseen(project, file) and read_bytes(file) != data:
                raise FileError(f"{file} was changed by another program meanwhile, so nothing was saved.")

    written = write_together(project.campaign_file, files, last_look) if files else {}
    return replace(
        project,
        content=content,
        editor_problem=None if sets_aside else project.editor_problem,
        stamps={**project.stamps, **{file: written[file] for file in makers}},
    )


def require_outside_projects(file: Path, project: Project | None) -> None:
    """Whatever is put in a project's own folders is read as a part of it, so no export may go there."""
    target = Path(os.path.realpath(file))
    own = []
    if project:
        own = [project.campaign_file, project.editor_file, *project.stamps]
        own += [project.packs_folder, project.playtests_folder, project.art_folder]
    if any(os.path.lexists(target.parent / name) for name in (EDITOR_FILE, *_OWN_FOLDERS)):
        own += [target.parent / CAMPAIGN_FILE, target.parent / EDITOR_FILE] * os.path.lexists(
            target.parent / CAMPAIGN_FILE
        )
    # Some file systems do not tell capitals from small letters.
    taken = {os.path.realpath(path).casefold() for path in own}
    for path in (target, *target.parents):
        is_another = path.name.casefold() in _OWN_FOLDERS and os.path.lexists(path.parent / CAMPAIGN_FILE)
        if is_another or str(path).casefold() in taken:
            what = (
                "one of a project's own files" if path is target else f"in a project's own {path.name} folder"
            )
            raise FileError(f"{file} is {what}; export to another place.")


def require_vacant(folder: Path) -> None:
    require_portable(folder)
    with explained(folder, "cannot be used"):
        settle(folder / CAMPAIGN_FILE)
        if folder.exists() and (not folder.is_dir() or {path.name for path in folder.iterdir()} - _CLUTTER):
            raise FileError(f"{folder} already exists and is not an empty folder; choose another name.")


def create_project(folder: Path, content: Content, progress: Progress = silently) -> Project:
    require_vacant(folder)
    return save_project(Project(folder / CAMPAIGN_FILE, Content({})), content, progress)
