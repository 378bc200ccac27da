"""Which lines a model drafted. A mark stays until a person edits the line or approves it."""

import hashlib
from collections.abc import Iterable

from storyproof.model.content import STRINGS, Content, Place
from storyproof.model.editor_state import LINE_NOTES
from storyproof.model.patch import Patch, WorkingCopy
from storyproof.packs.edits import put_line_note
from storyproof.packs.schema import PACKS, entries_of


def _fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:12]


def mark(work: WorkingCopy, key: str) -> None:
    put_line_note(work, key, drafted=_fingerprint(work[STRINGS][key]))


def is_drafted(content: Content, key: str) -> bool:
    note = content[LINE_NOTES].get(key)
    return bool(
        note
        and note.drafted
        and key in content[STRINGS]
        and note.drafted == _fingerprint(content[STRINGS][key])
    )


def drafted_lines(content: Content) -> list[Place]:
    """Each place is an entry of the campaign's strings or of a pack."""
    own = [STRINGS.place(key) for key in sorted(content[LINE_NOTES]) if is_drafted(content, key)]
    tables = map(entries_of, sorted(content[PACKS]))
    return own + [
        table.place(key) for table in tables for key, entry in content[table].items() if entry.drafted
    ]


def approve(content: Content, lines: Iterable[Place]) -> Patch:
    work = WorkingCopy(content)
    for place in lines:
        if place.table == STRINGS.name:
            put_line_note(work, place.key, drafted=None)
        else:
            work.set(place, content.at(place)._replace(drafted=False))
    return work.patch()
