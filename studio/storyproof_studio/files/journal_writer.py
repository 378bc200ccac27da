"""A document's edits go to its recovery journal, on a thread of their own."""

import contextlib
import secrets
import threading
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from storyproof.base.errors import FileError
from storyproof.model.content import Content
from storyproof.model.envelope import campaign_title
from storyproof.model.patch import Patch
from storyproof.project.files import explained
from storyproof.project.folder import Project
from storyproof.project.journal import JournalHeader, extend_journal, start_journal
from storyproof_studio.files.window_locks import take_lock

_BATCH_SECONDS = 0.2
# Each batch repeats the text that is being typed, so a journal that has grown by this is written afresh.
_MOST_GROWTH = 8_000_000


class Journal(QObject):
    # Carries a message, once for each period in which the journal cannot be written.
    failed = Signal(str)

    def __init__(self, folder: Path, project: Project | None, parent: QObject) -> None:
        super().__init__(parent)
        self.file = folder / f"{secrets.token_hex(8)}.journal"
        self._lock = take_lock(self.file.with_suffix(".lock"))
        self._project = project
        # There are two locks, so that an edit never waits for the disk.
        self._listing, self._writing = threading.Lock(), threading.Lock()
        self._waiting: list[Patch] = []
        self._content: Content | None = None
        # None while the file must be written afresh.
        self._size_at_start: int | None = None
        self._is_failing = False
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._serve, name="Journal", daemon=True)
        self._thread.start()

    def record(self, patch: Patch, result: Content) -> None:
        with self._listing:
            self._waiting.append(patch)
            self._content = result

    def flush(self) -> bool:
        """Whether all that was recorded is on the disk."""
        with self._writing:
            return self._write_waiting()

    def restart(self, project: Project | None, content: Content) -> bool:
        """Starts the journal again, holding only how the content differs from this project's files."""
        with self._writing:
            self._project, self._size_at_start = project, None
            with self._listing:
                self._waiting, self._content = [Patch()], content
            return self._write_waiting()

    def close(self) -> None:
        """Call this once the work has been saved or discarded."""
        self._closed.set()
        self._thread.join()
        with contextlib.suppress(OSError):
            self.file.unlink()
        if self._lock:
            self._lock.unlock()

    def _serve(self) -> None:
        while not self._closed.wait(_BATCH_SECONDS):
            self.flush()

    def _write_waiting(self) -> bool:
        with self._listing:
            patches, content, self._waiting = self._waiting, self._content, []
        if content is None or not (patches or self._is_failing):
            return True
        try:
            with explained(self.file, "was not saved"):
                self._write(patches, content)
        except FileError as error:
            if not self._is_failing:
                self.failed.emit(f"Unsaved work would not outlast a crash just now. {error}")
            self._size_at_start, self._is_failing = None, True
            return False
        self._is_failing = False
        return True

    def _write(self, patches: list[Patch], content: Content) -> None:
        if self._size_at_start is not None and self.file.stat().st_size < self._size_at_start + _MOST_GROWTH:
            batch = patches[0]
            for patch in patches[1:]:
                batch = batch.then(patch)
            extend_journal(self.file, batch)
            return
        project, self._size_at_start = self._project, None
        if edits := Patch.between(project.content if project else Content({}), content):
            self.file.parent.mkdir(parents=True, exist_ok=True)
            heading = JournalHeader(
                campaign_title(content), project.campaign_file.absolute() if project else None
            )
            start_journal(self.file, heading, edits)
            self._size_at_start = self.file.stat().st_size
        else:
            self.file.unlink(missing_ok=True)
