"""Reading and writing single files, with errors that a person can act on."""

import contextlib
import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from pathlib import Path

from storyproof.base.errors import FileError
from storyproof.base.file_names import is_reserved
from storyproof.base.limits import MAX_FILE_BYTES

Stamp = tuple[int, int] | None


@contextlib.contextmanager
def explained(path: Path | str, failure: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = (error.strerror or str(error)).rstrip(".")
        raise FileError(f"{path} {failure}: {cause[:1].lower()}{cause[1:]}.") from error


def read_bytes(path: Path) -> bytes:
    with explained(path, "cannot be read"):
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise FileError(f"{path} is a folder, and a file is needed.")
        if status.st_size <= MAX_FILE_BYTES:
            with path.open("rb") as file:
                # A pipe has no size to ask for beforehand.
                data = file.read() if stat.S_ISREG(status.st_mode) else file.read(MAX_FILE_BYTES + 1)
            if len(data) <= MAX_FILE_BYTES:
                return data
    raise FileError(f"{path} is larger than the limit of {MAX_FILE_BYTES // 1_000_000} MB a file.")


def write_atomically(path: Path, data: bytes) -> None:
    """Whatever happens, the file afterwards holds either all of its old bytes or all of the new."""
    with explained(path, "was not saved"):
        require_writable(path, data)
        target = path.resolve()
        temporary = target.with_name(f".{secrets.token_hex(6)}.saving")
        try:
            write_new(temporary, data, like=target)
            temporary.replace(target)
        finally:
            with contextlib.suppress(OSError):
                temporary.unlink()


def require_writable(path: Path, data: bytes) -> None:
    if len(data) > MAX_FILE_BYTES:
        raise FileError(f"{path} would be larger than the limit of {MAX_FILE_BYTES // 1_000_000} MB a file.")
    if path.exists() and not path.is_file():
        raise FileError(f"{path} was not saved: it is not an ordinary file.")
    if path.exists() and not os.access(path, os.W_OK):
        raise FileError(f"{path} was not saved: it is read-only.")


def require_portable(path: Path) -> None:
    """For a path that a person has named. The folders on the way that are there already may be anything."""
    for part in (path, *path.parents):
        if part is not path and os.path.lexists(part):
            return
        if is_reserved(part.name) or (os.name == "nt" and not set(part.name).isdisjoint('<>:"|?*')):
            raise FileError(
                f"{path} cannot be used: Windows reserves the name “{part.name}”. Choose another."
            )


def write_new(path: Path, data: bytes, like: Path | None = None) -> None:
    """All the way to the disk, with the permissions of the file that it is to replace."""
    with path.open("xb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    if like and like.exists():
        shutil.copymode(like, path)


def stamp(path: Path) -> Stamp:
    """Gives a value that changes whenever the file does, or None if there is no file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return (status.st_size, status.st_mtime_ns) if stat.S_ISREG(status.st_mode) else None


def files_in(folder: Path, *suffixes: str) -> list[Path]:
    with explained(folder, "cannot be read"):
        files = sorted(folder.iterdir()) if folder.is_dir() else []
    return [file for file in files if file.suffix in suffixes and not file.name.startswith(".")]
