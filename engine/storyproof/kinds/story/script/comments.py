"""The comments on a story's lines."""

from typing import NamedTuple

from storyproof.editing.text_index import TextIndex
from storyproof.kinds.story.schema import NODES
from storyproof.model.content import Content, Place
from storyproof.model.editor_state import LINE_NOTES, Comment
from storyproof.model.text_keys import TEXT_FIELDS


class LineComment(NamedTuple):
    comment: Comment
    # Where the key of its line's text stands.
    place: Place


def list_comments(content: Content, texts: TextIndex) -> list[LineComment]:
    """The open ones come first. Within those, they go by node and then by line."""
    notes = {key: note.comments for key, note in content[LINE_NOTES].items() if note.comments}
    node_ids = {user.key for key in notes for user in texts.users(key) if user.table == NODES.name}
    found = [
        LineComment(comment, NODES.place(node_id, *path))
        for node_id in sorted(node_ids)
        for path, key in TEXT_FIELDS.located(content[NODES][node_id])
        for comment in notes.get(key, ())
    ]
    return sorted(found, key=lambda entry: bool(entry.comment.resolved))
