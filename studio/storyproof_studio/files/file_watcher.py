"""Notices when another program changes a project's files."""

import contextlib
import os
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication

from storyproof.base.errors import FileError
from storyproof.project.files import Stamp
from storyproof.project.folder import Project, stamps_now
from storyproof.project.reload import is_stale

# The watcher waits for a pause, because Git changes files one after another.
_QUIET_MS = 300
# The watcher also polls, because network folders send no notifications and watches are limited.
_POLL_MS = 5000


class DiskWatcher(QObject):
    # Emitted once for each state of the files, and never during a dialog, a menu or a drag.
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._project: Project | None = None
        self._reported: dict[Path, Stamp] = {}
        self._quiet = QTimer(self, singleShot=True, interval=_QUIET_MS)
        self._quiet.timeout.connect(self._look)
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._look_soon)
        self._watcher = QFileSystemWatcher(self)
        self._watcher.fileChanged.connect(self._look_soon)
        self._watcher.directoryChanged.connect(self._look_soon)

    def watch(self, project: Project | None) -> None:
        self._project, self._reported = project, {}
        if watched := [*self._watcher.files(), *self._watcher.directories()]:
            self._watcher.removePaths(watched)
        if project:
            folders = (
                project.campaign_file.parent,
                project.packs_folder,
                project.playtests_folder,
                project.art_folder,
            )
            if paths := [str(path) for path in (*folders, *project.stamps) if os.path.lexists(path)]:
                self._watcher.addPaths(paths)
            self._poll.start()
            self._look_soon()
        else:
            self._poll.stop()

    def take_as_told(self) -> None:
        with contextlib.suppress(FileError):
            self._reported = stamps_now(self._project) if self._project else {}

    def _look_soon(self) -> None:
        self._quiet.start()

    def _look(self) -> None:
        is_dragging = QApplication.mouseButtons() != Qt.MouseButton.NoButton
        if is_dragging or QApplication.activeModalWidget() or QApplication.activePopupWidget():
            self._look_soon()
            return
        with contextlib.suppress(FileError):
            if self._project and is_stale(self._project) and stamps_now(self._project) != self._reported:
                self.changed.emit()
