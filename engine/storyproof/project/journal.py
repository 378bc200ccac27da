"""The recovery journal: a heading, then a line of JSON for each batch of edits since the last save."""

import contextlib
import json
import os
from dataclasses import dataclass
from pathlib import Path

from storyproof.base.errors import FileError
from storyproof.model.patch import EntryChange, Patch
from storyproof.project.files import explained, write_atomically
from storyproof.project.value_json import read_value, write_value

JOURNAL_FORMAT = 1


@dataclass(frozen=True)
class JournalHeader:
    title: str
    # The campaign file. None for a project that was never saved, whose first edits make it from nothing.
    project: Path | None


def start_journal(file: Path, heading: JournalHeader, patch: Patch) -> None:
    project = heading.project and str(heading.project)
    top = {"formatVersion": JOURNAL_FORMAT, "title": heading.title, "project": project}
    write_atomically(file, f"{json.dumps(top)}\n".encode() + _line(patch))


def extend_journal(file: Path, patch: Patch) -> None:
    """After a failure the last line may be torn, and the journal must be started again."""
    with explained(file, "was not saved"), file.open("r+b") as out:
        out.seek(0, os.SEEK_END)
        out.write(_line(patch))
        out.flush()
        os.fsync(out.fileno())


def _line(patch: Patch) -> bytes:
    entries = [[table, key, write_value(old), write_value(new)] for table, key, old, new in patch.entries]
    return f"{json.dumps(entries, separators=(',', ':'))}\n".encode()


def read_heading(file: Path) -> JournalHeader:
    with explained(file, "cannot be read"), file.open("rb") as lines:
        first = lines.readline()
    with contextlib.suppress(ValueError, TypeError, KeyError):
        top = json.loads(first)
        if top["formatVersion"] != JOURNAL_FORMAT:
            raise FileError(f"{file} was written by another version of Storyproof.")
        return JournalHeader(str(top["title"]), Path(top["project"]) if top["project"] else None)
    raise FileError(f"{file} is not a recovery journal.")


def read_edits(file: Path) -> Patch:
    """All of them as one patch. A last line that the crash cut off is left out."""
    read_heading(file)
    with explained(file, "cannot be read"):
        lines = file.read_bytes().removesuffix(b"\n").split(b"\n")
    entries: dict[tuple[str, str], EntryChange] = {}
    for number, line in enumerate(lines[1:], 2):
        try:
            batch = [
                EntryChange(str(table), str(key), read_value(old), read_value(new))
                for table, key, old, new in json.loads(line)
            ]
        except (ValueError, TypeError, KeyError, RecursionError) as error:
            if number == len(lines) and isinstance(error, json.JSONDecodeError | UnicodeDecodeError):
                break
            raise FileError(f"{file}, line {number}: the journal is damaged.") from None
        for entry in batch:
            entries[entry[:2]] = entries.get(entry[:2], entry)._replace(after=entry.after)
    return Patch.of(entries.values())
