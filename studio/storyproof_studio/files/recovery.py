"""The journals that crashes have left behind, and offering their work back."""

import contextlib
import time
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtWidgets import QListWidget, QWidget

from storyproof.base.errors import FileError
from storyproof.base.progress import Progress
from storyproof.model.content import Content
from storyproof.model.envelope import ENVELOPE
from storyproof.project.files import stamp
from storyproof.project.folder import Project, laid_out, open_project
from storyproof.project.journal import JournalHeader, read_edits, read_heading
from storyproof.project.merge import Merge, merge_edits
from storyproof.project.reload import require_readable
from storyproof.project.versions import Versions, read_version
from storyproof_studio.files.version_browser import moment
from storyproof_studio.files.window_locks import is_held
from storyproof_studio.widgets.controls import label, named
from storyproof_studio.widgets.dialogs import Dialog, sentence

KEPT_DAYS = 30
_DECLINED = ".declined"


@dataclass(frozen=True)
class CrashJournal:
    file: Path
    heading: JournalHeader
    written_at: float

    @property
    def is_declined(self) -> bool:
        return self.file.suffix == _DECLINED

    def decline(self) -> None:
        """Marks the journal as declined. It expires counting from now."""
        with contextlib.suppress(OSError):
            self.file.rename(
                self.file.with_name(f"{self.file.stem.split('.')[0]}.{time.time():.0f}{_DECLINED}")
            )

    def remove(self) -> None:
        with contextlib.suppress(OSError):
            self.file.unlink()


def crash_journals(folder: Path) -> list[CrashJournal]:
    """Lists the journals, newest first. Also deletes stale locks and journals declined long ago."""
    found = []
    for file in sorted(folder.glob("*")):
        with contextlib.suppress(OSError, FileError, ValueError):
            if file.suffix == ".lock":
                is_held(file)
            elif _is_expired(file):
                file.unlink()
            elif file.suffix in (".journal", _DECLINED) and not is_held(file.with_suffix(".lock")):
                found.append(CrashJournal(file, read_heading(file), file.stat().st_mtime))
    return sorted(found, key=lambda journal: journal.written_at, reverse=True)


def _is_expired(file: Path) -> bool:
    long_ago = time.time() - KEPT_DAYS * 86_400
    if file.suffix == _DECLINED:
        return int(file.stem.split(".")[-1]) < long_ago
    return file.suffix == ".saving" and file.stat().st_mtime < long_ago


def choose_crash_journal(parent: QWidget, offered: list[CrashJournal]) -> CrashJournal | None:
    listing = named(QListWidget(), "Unsaved work")
    listing.ensurePolished()
    for journal in offered:
        project = journal.heading.project
        where = Project(project, Content({})).path if project else "Never saved"
        listing.addItem(
            f"{' '.join(journal.heading.title.split())}\n{moment(journal.written_at)}  ·  {where}"
        )
    listing.setCurrentRow(0)
    listing.setFixedSize(600, min(len(offered), 5) * listing.sizeHintForRow(0) + 24)
    answer = Dialog(
        parent,
        "There is unsaved work to recover",
        sentence("Storyproof stopped before this was saved. Recovering it changes no file until you save."),
        listing,
        label(f"What you set aside stays for {KEPT_DAYS} days, under File › Recover unsaved work.", "muted"),
        answers=("Set aside", "Not now", "Recover"),
    ).ask()
    chosen = offered[listing.currentRow()]
    if answer == "Set aside":
        chosen.decline()
    return chosen if answer == "Recover" else None


def read_crash_journal(
    crash_journal: CrashJournal, versions_folder: Path, progress: Progress
) -> tuple[Project | None, Merge]:
    """Returns the project on disk, if there is one, and the journal's edits merged into it."""
    edits, file, project = read_edits(crash_journal.file), crash_journal.heading.project, None
    if file is None:
        if not edits.within(ENVELOPE):
            raise FileError(f"{crash_journal.file}: the journal is damaged.")
        content = Content({})
    elif not stamp(file) and (kept := Versions(versions_folder, file).all()):
        content = read_version(kept[0], progress)
    else:
        project = laid_out(open_project(file, progress), progress)
        content = project.content
        require_readable(project, edits)
    return project, merge_edits(edits, content)
