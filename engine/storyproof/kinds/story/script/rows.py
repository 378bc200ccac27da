"""The lines of a script that is open in an editor, and how they nest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from storyproof.kinds.story.schema import NODES
from storyproof.kinds.story.script.notation import (
    CHOICE,
    COMMENT,
    HOLDERS,
    LINKS,
    TARGET,
    Mark,
    ScriptLine,
    Statement,
    read_statement,
    sign_of,
)
from storyproof.model.content import Place
from storyproof.model.findings import Finding

NO_MARK = Mark()


@dataclass(eq=False)
class Row:
    """It stays the same object while its line is edited or moved."""

    depth: int = 0
    text: str = ""
    mark: Mark = NO_MARK
    # Only on a node's heading, which remains one whatever is typed in it.
    node_id: str = ""
    # Where the records are that were made from it.
    places: tuple[Place, ...] = ()
    # Its text when the writer last left it.
    finished_text: str = ""
    # It has never been finished, so nothing depends on its mark yet.
    is_new: bool = True
    is_folded: bool = False
    # The line that was last joined to it, which gets its mark back if they are split again.
    joined: ScriptLine | None = None
    findings: tuple[Finding, ...] = ()
    # Why no player reads it, if none does.
    unread: str = ""

    @property
    def is_blank(self) -> bool:
        return not self.node_id and not self.text.strip()

    @property
    def sign(self) -> str:
        return sign_of(self.text)

    @property
    def statement(self) -> Statement:
        """With any speaker's name left among its words."""
        return read_statement(self.text, lambda _: False)

    @property
    def target(self) -> str:
        """The name of the node that it leads to."""
        statement = self.statement
        return statement.words if statement.sign in LINKS else statement.options.get(TARGET, "")

    @property
    def inner_depth(self) -> int:
        """The deepest that the next line can be."""
        is_link = self.sign == CHOICE and TARGET in self.statement.options
        return self.depth + (self.sign in HOLDERS and not is_link)


class Spot(NamedTuple):
    """A place for the cursor."""

    row: int
    column: int


def end_of(rows: Sequence[Row], index: int) -> Spot:
    return Spot(index, len(rows[index].text))


def heading_of(rows: Sequence[Row], index: int) -> int:
    return next((above for above in range(index, -1, -1) if rows[above].node_id), 0)


def after_comments(rows: Sequence[Row], index: int) -> int:
    later = range(index + 1, len(rows))
    return next((below for below in later if rows[below].sign != COMMENT), len(rows))


def after_inner(rows: Sequence[Row], index: int) -> int:
    """The index of the first line that does not belong to this one."""
    row, end = rows[index], index + 1
    for below in range(index + 1, len(rows)):
        other = rows[below]
        if other.node_id:
            break
        if row.node_id or other.sign == COMMENT or (other.depth > row.depth and not other.is_blank):
            end = below + 1
        elif not other.is_blank:
            break
    return end


def can_fold(rows: Sequence[Row], index: int) -> bool:
    return bool(rows[index].node_id or rows[index].sign in HOLDERS) and after_inner(rows, index) > index + 1


def folds(rows: Sequence[Row]) -> Iterator[tuple[Row, range]]:
    """Each folded line, with the lines that it hides."""
    for index, row in enumerate(rows):
        if row.is_folded:
            yield row, range(index + 1, after_inner(rows, index))


def place_of(rows: Sequence[Row], index: int) -> Place:
    """A line that has no record of its own goes by the line above it."""
    heading = heading_of(rows, index)
    above = (rows[above] for above in range(index, heading, -1))
    return next((row.places[0] for row in above if row.places), NODES.place(rows[heading].node_id))


def row_at(section: Sequence[Row], place: Place) -> Row:
    """The line of a node that shows the place best."""
    placed = [(own, row) for row in section for own in row.places]
    around = [(len(own.path), row) for own, row in placed if own.contains(place)]
    length, nearest = max(around, key=lambda pair: pair[0], default=(0, section[0]))
    if length == len(place.path):
        return nearest
    # An if and a group of choices have no line apart from those of their parts.
    return next((row for own, row in placed if place.contains(own)), nearest)
