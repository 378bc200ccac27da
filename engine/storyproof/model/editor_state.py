"""What only the editor needs to know about nodes and lines. None of it changes how a game plays."""

from collections.abc import Iterable
from typing import Literal

from storyproof.base.wording import humanized, listed, quoted
from storyproof.model.art import ART_TABLES
from storyproof.model.content import Content, Table
from storyproof.model.records import Many, Record

Stage = Literal["todo", "draft", "final"]
Trap = Literal["dead_end", "soft_lock", "unwinnable"]
Color = Literal["blue", "green", "orange", "purple", "teal", "red", "grey"]
STAGE_TITLES: dict[Stage, str] = {"todo": "To do", "draft": "Draft", "final": "Final"}
# This is far past any real story, and well within what a screen's coordinates can hold.
CANVAS_EDGE = 100_000_000


class Position(Record):
    x: int
    y: int


def position(x: float, y: float) -> Position:
    return Position(
        x=round(min(max(x, -CANVAS_EDGE), CANVAS_EDGE)), y=round(min(max(y, -CANVAS_EDGE), CANVAS_EDGE))
    )


class NodeNote(Record):
    # Only where the node's id, made readable, would not say it.
    title: str | None = None
    intended_loop: bool | None = None
    # The proved findings at this node that the writer means to be there.
    intended: Many[Trap] | None = None
    # A node names its chapter, so two people who add to one chapter change different lines.
    chapter: str | None = None
    status: Stage | None = None
    tags: Many[str] | None = None
    note: str | None = None
    # The source of logic that an import could not convert. It is never run.
    unconverted: Many[str] | None = None


class Chapter(Record):
    title: str
    color: Color | None = None
    status: Stage | None = None
    tags: Many[str] | None = None
    note: str | None = None
    folded: bool | None = None


class Comment(Record):
    text: str
    resolved: bool | None = None


class LineNote(Record):
    # It holds in every pack.
    max_length: int | None = None
    # A hash of the words that a model drafted. It lapses by itself when they are edited.
    drafted: str | None = None
    comments: Many[Comment] | None = None


class Release(Record):
    """The last release, if there has been one, and what has been renamed since."""

    version: str | None = None
    # By sort: "node", "ending", "variable" or "achievement".
    names: dict[str, Many[str]] | None = None
    # Those of its nodes that no save can be standing on.
    passed_through: Many[str] | None = None
    # By sort, each old name's new one, which is empty for a deleted node.
    renamed: dict[str, dict[str, str]] | None = None


RELEASE = Table[Release]("release")
POSITIONS = Table[Position]("positions")
NOTES = Table[NodeNote]("notes")
CHAPTERS = Table[Chapter]("chapters")
LINE_NOTES = Table[LineNote]("line_notes")
# How the project sounds, for a model to follow.
VOICE = Table[str]("voice")
# What the speller should take as right, with its case folded.
OWN_WORDS = Table[bool]("own_words")
EDITOR_TABLES = (
    POSITIONS.name,
    NOTES.name,
    CHAPTERS.name,
    LINE_NOTES.name,
    VOICE.name,
    OWN_WORDS.name,
    RELEASE.name,
    *ART_TABLES,
)


def chapter_of(content: Content, node_id: str) -> str | None:
    """A merge may leave a node naming a chapter that is gone. It is then in none."""
    note = content[NOTES].get(node_id)
    return note.chapter if note and note.chapter in content[CHAPTERS] else None


def node_title(content: Content, node_id: str) -> str:
    note = content[NOTES].get(node_id)
    return (note and note.title) or humanized(node_id)


def is_intended(content: Content, node_id: str, trap: Trap) -> bool:
    note = content[NOTES].get(node_id)
    return bool(note and trap in (note.intended or ()))


def node_titles(content: Content, nodes: Iterable[str]) -> str:
    return listed((quoted(node_title(content, key)) for key in nodes), "and", most=4)
