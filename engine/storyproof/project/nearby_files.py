"""The files that an imported file names. It may be a stranger's, so it gets only what is near it."""

import os
from collections.abc import Collection
from pathlib import Path, PureWindowsPath

from storyproof.base.errors import FileError
from storyproof.base.limits import MAX_FILE_BYTES
from storyproof.base.wording import listed
from storyproof.project.files import explained

MOST_FOLDERS_UP = 3
MOST_BYTES = 50_000_000
MOST_FILES = 10_000


class NearbyFiles:
    def __init__(self, file: Path, extensions: Collection[str]) -> None:
        self._folder = self._ceiling = file.resolve().parent
        self._extensions = extensions
        self._read: dict[Path, bytes] = {}
        self._room = MAX_FILE_BYTES
        home = Path(os.path.realpath(os.path.expanduser("~")))  # noqa: PTH111
        for above in self._folder.parents[:MOST_FOLDERS_UP]:
            # From the home folder or the top of a disk, everything would be in reach.
            if home.is_relative_to(above) or above == above.parent:
                break
            self._ceiling = above

    def __call__(self, name: str) -> bytes:
        """The message of every error begins with the file's name."""
        far = FileError(f"{name} is not near enough to be read; put a copy beside the imported file.")
        if PureWindowsPath(name).anchor or ":" in name or "\0" in name:
            raise far
        with explained(name, "cannot be read"):
            file = Path(os.path.realpath(self._folder / name))
            if not file.is_relative_to(self._ceiling):
                raise far
            steps = Path(os.path.relpath(file, self._folder)).parts
            if any(step.startswith(".") and step != ".." for step in steps):
                raise FileError(f"{name} is hidden, or in a hidden folder.")
            if file.suffix.lower() not in self._extensions:
                raise FileError(
                    f"{name} is of a sort that is not read: only {listed(self._extensions, 'and', 20)}."
                )
            if file not in self._read:
                self._read[file] = self._fresh(file, name)
            return self._read[file]

    def _fresh(self, file: Path, name: str) -> bytes:
        size = file.stat().st_size
        if not file.is_file():
            raise FileError(f"{name} is not an ordinary file.")
        if size > min(MOST_BYTES, self._room) or len(self._read) >= MOST_FILES:
            raise FileError(
                f"{name} is past the limits of {MOST_BYTES // 10**6} MB a file, and of "
                f"{MAX_FILE_BYTES // 10**6} MB and {MOST_FILES:,} files in all."
            )
        self._room -= size
        with file.open("rb") as opened:
            return opened.read(size)
