"""Protects an open document's work with a journal, saved versions and a file watcher."""

from __future__ import annotations

import contextlib
import threading
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from storyproof.base.errors import FileError
from storyproof.base.progress import Progress
from storyproof.model.content import Content
from storyproof.model.patch import Patch
from storyproof.project.files import stamp
from storyproof.project.folder import Project
from storyproof.project.merge import Merge, merge
from storyproof.project.reload import is_stale, placed_like, reread
from storyproof.project.versions import Snapshot, Versions
from storyproof_studio.files.conflict_dialog import resolve_conflicts
from storyproof_studio.files.file_watcher import DiskWatcher
from storyproof_studio.files.journal_writer import Journal
from storyproof_studio.files.settings import Settings
from storyproof_studio.files.window_locks import WindowLock
from storyproof_studio.widgets.jobs import attempt

if TYPE_CHECKING:
    from storyproof_studio.document.document import Change, Document


class Backups(QObject):
    def __init__(self, window: QWidget, settings: Settings, document: Document) -> None:
        super().__init__(document)
        self._window, self._settings, self._document = window, settings, document
        self.journal = Journal(settings.recovery_folder, document.project, self)
        self.journal.failed.connect(document.notified)
        self.window_lock: WindowLock | None = None
        self._watcher = DiskWatcher(self)
        self._watcher.changed.connect(self.catch_up)
        self._packing: threading.Thread | None = None
        self._follow_project()
        document.changed.connect(self._record)

    def follow_files(self) -> None:
        """The document's project was saved, or read again."""
        self.journal.restart(self._document.project, self._document.content)
        self._follow_project()

    def keep_version(self, project: Project) -> None:
        """Call this from one thread at a time. A failure to keep a version does not stop the save."""
        versions = Versions(self._settings.versions_folder, project.campaign_file)

        def pack(snapshot: Snapshot, earlier: threading.Thread | None) -> None:
            if earlier:
                earlier.join()
            with contextlib.suppress(FileError):
                versions.keep(snapshot)

        if snapshot := versions.snapshot(project):
            self._packing = threading.Thread(target=pack, args=(snapshot, self._packing), name="Versions")
            self._packing.start()

    def wait_for_versions(self) -> None:
        if self._packing:
            self._packing.join()

    def catch_up(self) -> bool:
        """Merges changes made on disk. Returns False if that failed or the user postponed it."""
        document = self._document
        document.commit_requested.emit()
        self._watcher.take_as_told()
        if (project := document.project) is None:
            return True
        if not stamp(project.campaign_file):
            document.history.resetClean()
            document.notified.emit(f"{project.campaign_file} is gone from the disk. Save to write it again.")
            return True
        with contextlib.suppress(FileError):
            if not is_stale(project):
                return True
        found = attempt(
            self._window,
            "Reading the changes on disk",
            "The project has changed on disk, and cannot be read",
            partial(_merged, project, document.content),
            "\n\nYour work is still here, and that file will not be written over. "
            "Its changes are taken in as soon as it can be read.",
            is_unasked=True,
        )
        if not found or (merged := resolve_conflicts(self._window, found[1], "Decide later")) is None:
            return False
        fresh, had_edits = found[0], document.is_modified
        merged = placed_like(merged, document.content)
        patch = Patch.between(document.content, merged)
        document.project = fresh
        document.apply("Take the changes on disk", patch)
        if Patch.between(fresh.content, merged):
            # No step of the undo history matches the files any more.
            document.history.resetClean()
        else:
            document.history.setClean()
        self.follow_files()
        if patch:
            done = "Your edits were merged with them" if had_edits else "They were read again"
            document.notified.emit(f"The files changed on disk. {done}.")
        return True

    def close(self) -> None:
        self._watcher.watch(None)
        self.journal.close()
        self.wait_for_versions()
        if self.window_lock:
            self.window_lock.close()

    def _record(self, change: Change) -> None:
        self.journal.record(change.patch, self._document.content)

    def _follow_project(self) -> None:
        project = self._document.project
        if self.window_lock:
            self.window_lock.close()
        self.window_lock = WindowLock(self._settings.locks_folder, project.campaign_file) if project else None
        self._watcher.watch(project)


def _merged(project: Project, mine: Content, progress: Progress) -> tuple[Project, Merge]:
    fresh = reread(project, progress)
    progress("Merging", 1)
    return fresh, merge(project.content, mine, fresh.content)
