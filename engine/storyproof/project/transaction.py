"""Writing several files as one: afterwards they are all from the old save, or all from the new.

A plan is written first, then a temporary for each file. Renaming the plan from `.saving` to `.saved` is the
moment of no return, so whoever finds a dead process's plan knows whether to undo it or finish it.
A lock is held throughout, so that no other save comes between the last look and the renames.
"""

import contextlib
import hashlib
import json
import os
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from storyproof.base.errors import FileError
from storyproof.project.files import Stamp, explained, require_writable, stamp, write_new

PLAN_FORMAT = 1
_PATIENCE_SECONDS = 10

Settled = Literal["undone", "finished"]


class _Step(NamedTuple):
    file: Path
    # A digest of what it replaces.
    was: str | None
    is_removal: bool


def write_together(
    main: Path, files: Mapping[Path, bytes | None], last_look: Callable[[], None]
) -> dict[Path, Stamp]:
    """The files are beside `main` or one folder down. None removes one. `last_look` may raise, to stop it."""
    is_new_folder = not os.path.lexists(main.parent)
    try:
        with explained(next(iter(files)), "was not saved"):
            main.parent.mkdir(parents=True, exist_ok=True)
            with _locked(main):
                _settle_plans(main)
                return _write(main, files, last_look)
    except BaseException:
        if is_new_folder:
            with contextlib.suppress(OSError):
                main.parent.rmdir()
        raise


def settle(main: Path) -> Settled | None:
    """Waits for a save that is under way, and undoes or finishes one that was interrupted."""
    if _plans(main) or os.path.lexists(_lock_file(main)):
        # A folder that cannot be written to has no lock to take, and is read as it is.
        with contextlib.suppress(OSError), _locked(main):
            return _settle_plans(main)
    return None


def _lock_file(main: Path) -> Path:
    return main.with_name(f".{main.name}.lock")


@contextlib.contextmanager
def _locked(main: Path) -> Iterator[None]:
    import filelock

    lock = filelock.FileLock(_lock_file(main))
    try:
        lock.acquire(timeout=_PATIENCE_SECONDS)
    except filelock.Timeout:
        raise FileError(f"{main} is being saved by another program; try again in a moment.") from None
    try:
        yield
    finally:
        # The file is removed while it is still held, so a waiting process starts again on a new one.
        with contextlib.suppress(OSError):
            _lock_file(main).unlink()
        lock.release()


def _write(
    main: Path, files: Mapping[Path, bytes | None], last_look: Callable[[], None]
) -> dict[Path, Stamp]:
    pid = os.getpid()
    plan = main.with_name(f".{main.name}.{pid}.saving")
    steps, stamps = [], {}
    for file, data in files.items():
        with explained(file, "was not saved"):
            require_writable(file, data or b"")
            steps.append(_Step(file, _digest(file), data is None))
    try:
        write_new(plan, _plan_bytes(main.parent, steps))
        for file, data in files.items():
            with explained(file, "was not saved"):
                if data is not None:
                    file.parent.mkdir(exist_ok=True)
                    write_new(_temporary(file, pid), data, like=file)
                # A rename keeps these, and afterwards they might be someone else's.
                stamps[file] = stamp(_temporary(file, pid))
        last_look()
        _flush_folders(steps)
        plan = plan.replace(plan.with_suffix(".saved"))
    except BaseException:
        _undo(plan, steps, pid)
        raise
    _finish(plan, steps, pid)
    return stamps


def _settle_plans(main: Path) -> Settled | None:
    """The lock is held, so every plan that is found belongs to a save that was interrupted."""
    outcome: Settled | None = None
    for plan, pid in _plans(main):
        steps = _read_plan(plan)
        if plan.suffix == ".saving":
            _undo(plan, steps, pid)
            outcome = "undone"
        else:
            with explained(main, "cannot be read"):
                # What has been changed since, by a git pull say, is newer than the save.
                unchanged = [step for step in steps if _digest(step.file) == step.was]
            _remove_temporaries([step for step in steps if step not in unchanged], pid)
            _finish(plan, unchanged, pid)
            outcome = "finished"
    return outcome


def _plans(main: Path) -> list[tuple[Path, int]]:
    pattern = re.compile(rf"\.{re.escape(main.name)}\.([0-9]{{1,9}})\.sav(ing|ed)")
    try:
        return [
            (path, int(found[1])) for path in main.parent.iterdir() if (found := pattern.fullmatch(path.name))
        ]
    except OSError:
        return []


def _plan_bytes(folder: Path, steps: list[_Step]) -> bytes:
    files = [[file.relative_to(folder).as_posix(), was, is_removal] for file, was, is_removal in steps]
    return json.dumps({"formatVersion": PLAN_FORMAT, "files": files}).encode()


def _read_plan(plan: Path) -> list[_Step]:
    """One that was cut off has no temporaries yet. One that came with the folder may not reach outside it."""
    try:
        files = json.loads(plan.read_bytes())["files"]
        steps = [_Step(plan.parent / name, was, bool(is_removal)) for name, was, is_removal in files]
    except (OSError, ValueError, TypeError, KeyError):
        return []
    return [
        step
        for step in steps
        if plan.parent in step.file.parents[:2] and ".." not in step.file.relative_to(plan.parent).parts
    ]


def _temporary(file: Path, pid: int) -> Path:
    target = file.resolve()
    return target.with_name(f".{hashlib.sha256(os.fsencode(target.name)).hexdigest()[:12]}.{pid}.new")


def _digest(file: Path) -> str | None:
    return hashlib.sha256(file.read_bytes()).hexdigest() if file.is_file() else None


def _remove_temporaries(steps: list[_Step], pid: int) -> None:
    for step in steps:
        with contextlib.suppress(OSError):
            _temporary(step.file, pid).unlink()


def _undo(plan: Path, steps: list[_Step], pid: int) -> None:
    _remove_temporaries(steps, pid)
    for folder in {step.file.parent for step in steps} - {plan.parent}:
        with contextlib.suppress(OSError):
            folder.rmdir()
    with contextlib.suppress(OSError):
        plan.unlink()


def _finish(plan: Path, steps: list[_Step], pid: int) -> None:
    for file, _, is_removal in steps:
        failure = "could not be replaced yet, so the save will be finished at the next opening"
        with explained(file, failure), contextlib.suppress(FileNotFoundError):
            if is_removal:
                file.unlink()
            else:
                _temporary(file, pid).replace(file.resolve())
    _flush_folders(steps)
    with contextlib.suppress(OSError):
        plan.unlink()


def _flush_folders(steps: list[_Step]) -> None:
    """So that the names outlast a power cut too, on the systems that allow it."""
    for folder in {step.file.parent for step in steps}:
        with contextlib.suppress(OSError):
            handle = os.open(folder, os.O_RDONLY)
            try:
                os.fsync(handle)
            finally:
                os.close(handle)
