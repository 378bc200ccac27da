"""A project's earlier saves, each a zip of its files, in a folder outside it."""

import contextlib
import hashlib
import io
import os
import re
import tempfile
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from storyproof.base.errors import FileError
from storyproof.base.progress import Progress, silently
from storyproof.model.content import Content
from storyproof.packs.schema import UNREADABLE_PACKS
from storyproof.project.files import explained, files_in, read_bytes, write_atomically
from storyproof.project.folder import CAMPAIGN_FILE, Project, open_project
from storyproof.project.reload import is_stale
from storyproof.runtime.playthrough import PLAYTESTS

MOST_VERSIONS = 50
MOST_BYTES = 200_000_000
_NEVER_THINNED = 10


@dataclass(frozen=True)
class Version:
    file: Path
    # In seconds since 1970.
    saved_at: float
    size: int


@dataclass(frozen=True)
class Snapshot:
    name: str
    files: dict[str, bytes]


def data_folder() -> Path:
    """Where the studio and the commands keep what lies outside any project."""
    return platformdirs.user_data_path("storyproof", appauthor=False)


def project_key(campaign_file: Path) -> str:
    """A file name that stands for a project."""
    return hashlib.sha256(os.fsencode(campaign_file.resolve())).hexdigest()[:20]


class Versions:
    def __init__(self, root: Path, campaign_file: Path) -> None:
        self._folder = root / project_key(campaign_file)

    def all(self) -> list[Version]:
        """Gives the versions, newest first."""
        found = []
        for file in files_in(self._folder, ".zip"):
            with contextlib.suppress(OSError):
                if name := re.fullmatch(r"([0-9]{1,19})-\w+", file.stem):
                    found.append(Version(file, int(name[1]) / 1e9, file.stat().st_size))
        return sorted(found, key=lambda version: version.saved_at, reverse=True)

    def snapshot(self, project: Project) -> Snapshot | None:
        """Quick, unlike keeping it. None if it is kept already, or the files are no longer this project's."""
        stamps = {file: stamp for file, stamp in sorted(project.stamps.items()) if stamp}
        digest = hashlib.sha256(repr(list(stamps.values())).encode()).hexdigest()[:12]
        with contextlib.suppress(FileError):
            name = f"{max((changed for _, changed in stamps.values()), default=0)}-{digest}.zip"
            if stamps and not os.path.lexists(self._folder / name):
                files = {_plain_name(project, file): read_bytes(file) for file in stamps}
                return None if is_stale(project) else Snapshot(name, files)
        return None

    def keep(self, snapshot: Snapshot) -> None:
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, data in snapshot.files.items():
                archive.writestr(name, data)
        with explained(self._folder, "cannot be used"):
            self._folder.mkdir(parents=True, exist_ok=True)
            write_atomically(self._folder / snapshot.name, packed.getvalue())
            self._thin()

    def _thin(self) -> None:
        """Those closest in time go first, so that a habit of saving often does not push out last week."""
        kept = self.all()
        while len(kept) > MOST_VERSIONS or (
            len(kept) > 1 and sum(version.size for version in kept) > MOST_BYTES
        ):
            crowded = min(
                range(_NEVER_THINNED, len(kept) - 1),
                key=lambda index: kept[index - 1].saved_at - kept[index + 1].saved_at,
                default=-1,
            )
            kept.pop(crowded).file.unlink(missing_ok=True)


def _plain_name(project: Project, file: Path) -> str:
    """Names the file as a project folder would, even if the project is a bare file."""
    if file == project.campaign_file:
        return CAMPAIGN_FILE
    name = file.relative_to(project.campaign_file.parent).as_posix()
    return name.removeprefix(f"{project.campaign_file.stem}.")


def read_version(version: Version, progress: Progress = silently) -> Content:
    """Leaves out the files that were already unreadable when the version was kept."""
    with explained(version.file, "cannot be read"), tempfile.TemporaryDirectory() as scratch:
        try:
            with zipfile.ZipFile(version.file) as archive:
                archive.extractall(scratch)
        except (zipfile.BadZipFile, zlib.error, EOFError):
            raise FileError(f"{version.file} is damaged.") from None
        content = open_project(Path(scratch), progress).content
    playtests = {name: playtest for name, playtest in content[PLAYTESTS].items() if not playtest.problem}
    return Content({**content.tables, UNREADABLE_PACKS.name: {}, PLAYTESTS.name: playtests})


def restorable(old: Content, current: Content) -> Content:
    """The old content, leaving alone the files that cannot be read now."""
    unread = {name: playtest for name, playtest in current[PLAYTESTS].items() if playtest.problem}
    return Content(
        {
            **old.tables,
            UNREADABLE_PACKS.name: current[UNREADABLE_PACKS],
            PLAYTESTS.name: {**old[PLAYTESTS], **unread},
        }
    )
