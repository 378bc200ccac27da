"""The lines of a script as a tree, by their indents."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from storyproof.base.errors import EditError
from storyproof.base.limits import MAX_STEP_DEPTH
from storyproof.kinds.story.script.notation import (
    COMMENT,
    HEADING,
    HOLDERS,
    WITH_TEXT,
    Mark,
    ScriptLine,
    Statement,
    read_statement,
)
from storyproof.model.editor_state import Comment

# A pool takes two levels for one of steps. A little past the limit is still read, and is a finding.
_DEEPEST = 2 * MAX_STEP_DEPTH + 2


class TooDeep(EditError):
    def __init__(self, index: int) -> None:
        super().__init__(f"Steps can nest at most {MAX_STEP_DEPTH} levels deep.")
        self.index = index


@dataclass
class Item:
    # Its line's index in the script.
    index: int
    text: str
    mark: Mark
    statement: Statement
    children: list["Item"] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)

    @property
    def sign(self) -> str:
        return self.statement.sign


def outline(lines: Sequence[ScriptLine], is_speaker: Callable[[str], bool]) -> list[Item]:
    """Gives the headings. An indent under a line that holds no steps means nothing."""
    headings: list[Item] = []
    holders: list[tuple[int, Item]] = []
    for index, (depth, text, mark, _) in enumerate(lines):
        if not text.strip():
            continue
        item = Item(index, text.strip(), mark, read_statement(text, is_speaker))
        if item.sign == HEADING:
            headings.append(commented := item)
            holders = [(-1, item)]
        elif not headings:
            raise EditError("A script begins with a heading, such as “== The cellar”.")
        elif item.sign == COMMENT:
            resolved = "resolved" in item.statement.options or None
            commented.comments.append(Comment(text=item.statement.words, resolved=resolved))
        else:
            while holders[-1][0] >= depth:
                holders.pop()
            if len(holders) > _DEEPEST:
                raise TooDeep(index)
            holders[-1][1].children.append(item)
            holders += [(depth, item)] if item.sign in HOLDERS else []
            commented = item if item.sign in WITH_TEXT else commented
    return headings
