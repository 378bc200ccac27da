"""Lock files that show which windows are running. A crash or a kill leaves a stale lock."""

import contextlib
import secrets
from pathlib import Path

from PySide6.QtCore import QLockFile

from storyproof.project.versions import project_key


def take_lock(file: Path) -> QLockFile | None:
    """Returns None if a running window holds the lock, or the lock cannot be created."""
    with contextlib.suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
    lock = QLockFile(str(file))
    # A lock is stale when its process is gone, however old it is.
    lock.setStaleLockTime(0)
    return lock if lock.tryLock(0) else None


def is_held(file: Path) -> bool:
    if not file.exists():
        return False
    if lock := take_lock(file):
        lock.unlock()
    return lock is None


class WindowLock:
    """Says that this window has a project open. Each has a lock of its own, so any may close first."""

    def __init__(self, folder: Path, campaign_file: Path) -> None:
        key = project_key(campaign_file)
        self.is_shared = sum(map(is_held, folder.glob(f"{key}.*.lock"))) > 0
        self._lock = take_lock(folder / f"{key}.{secrets.token_hex(4)}.lock")

    def close(self) -> None:
        if self._lock:
            self._lock.unlock()
