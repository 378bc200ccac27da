"""What only the editor needs to know about nodes and lines. None of it changes how a game plays."""

from storyproof.core.content import Content, Table
from storyproof.core.records import Record
from storyproof.core.wording import humanized


class Position(Record):
    x: int
    y: int


class NodeNote(Record):
    # Only where the node's id, made readable, would not say it.
    title: str | None = None
    intended_loop: bool | None = None


class LineNote(Record):
    # It holds in every pack.
    max_length: int | None = None
    # A hash of the words that a model drafted. It lapses by itself when they are edited.
    drafted: str | None = None


POSITIONS = Table[Position]("positions")
NOTES = Table[NodeNote]("notes")
LINE_NOTES = Table[LineNote]("line_notes")
# How the project sounds, for a model to follow.
VOICE = Table[str]("voice")
# What the speller should take as right, with its case folded.
OWN_WORDS = Table[bool]("own_words")
EDITOR_TABLES = (POSITIONS.name, NOTES.name, LINE_NOTES.name, VOICE.name, OWN_WORDS.name)


def node_title(content: Content, node_id: str) -> str:
    note = content[NOTES].get(node_id)
    return (note and note.title) or humanized(node_id)
