"""Marking proved traps as intended, so that they no longer fail a check."""

from collections.abc import Iterable

from storyproof.kinds.story.edits.nodes import put_note
from storyproof.model.content import Content
from storyproof.model.editor_state import NOTES, NodeNote, Trap
from storyproof.model.patch import Patch, WorkingCopy


def mark_traps(content: Content, traps: Iterable[tuple[str, Trap]], intended: bool) -> Patch:
    work = WorkingCopy(content)
    for node_id, trap in traps:
        marked = set(work[NOTES].get(node_id, NodeNote()).intended or ())
        marked = marked | {trap} if intended else marked - {trap}
        put_note(work, node_id, intended=tuple(sorted(marked)) or None)
    return work.patch()
