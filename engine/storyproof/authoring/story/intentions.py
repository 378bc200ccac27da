"""Marking proved traps as intended, so that they no longer fail a check."""

from collections.abc import Iterable

from storyproof.authoring.patch import Patch, WorkingCopy
from storyproof.authoring.story.nodes import put_note
from storyproof.core.content import Content
from storyproof.core.editorstate import NOTES, NodeNote, Trap


def mark_traps(content: Content, traps: Iterable[tuple[str, Trap]], intended: bool) -> Patch:
    work = WorkingCopy(content)
    for node_id, trap in traps:
        marked = set(work[NOTES].get(node_id, NodeNote()).intended or ())
        marked = marked | {trap} if intended else marked - {trap}
        put_note(work, node_id, intended=tuple(sorted(marked)) or None)
    return work.patch()
