"""Finding the headings and the speakers in a draft that follows no standard."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from storyproof.formats import Paragraph
from storyproof_plugins.manuscripts.cues import (
    SCENE_LEVEL,
    Cue,
    heading_level,
    inline_cue,
    is_parenthetical,
    is_transition,
    lone_cue,
    screenplay_cue,
    speech,
)
from storyproof_plugins.manuscripts.text import after, one_line, plain, story_text
from storyproof_plugins.markup import Run

# What parts a row from the one before: a new paragraph, a new row of a text file, a line break inside a
# paragraph, or only the margin.
Joint = Literal["paragraph", "row", "break", "wrap"]
TABLE_LOSS = "A story has no tables, so each row of this one became a line."
LIST_LOSS = "A story has no lists, so their items became lines with no bullets or numbers."

_RULE = re.compile(r"(?:[-*_=~#•⁂] ?){3,}+|[#⁂]")
_TITLE = re.compile(r".{0,59}[^.,;:!?…\"”’»)\]—-]")


@dataclass
class Row:
    runs: list[Run] = field(default_factory=list)
    joint: Joint = "paragraph"
    # The level of a heading that the file marks as one.
    level: int = 0
    # The file marks it as a speaker's name.
    is_cue: bool = False
    comments: list[str] = field(default_factory=list)

    @cached_property
    def words(self) -> str:
        """Only for a row that is complete."""
        return one_line(plain(self.runs))


def table_row(cells: Sequence[Sequence[Row]]) -> Row:
    """A name beside one other cell is that cell's speaker."""
    texts = [[run for row in cell for run in (*row.runs, Run(" "))] for cell in cells]
    texts = [runs for runs in texts if plain(runs).strip()]
    comments = [comment for cell in cells for row in cell for comment in row.comments]
    if len(texts) == 2 and inline_cue(cue := f"{one_line(plain(texts[0])).rstrip(':')}: "):
        return Row([Run(cue), *texts[1]], comments=comments)
    return Row([run for runs in texts for run in (Run("· "), *runs)][1:], comments=comments)


def paragraphs_of(rows: Sequence[Row]) -> list[Paragraph]:
    return list(_Reader(rows).paragraphs())


class _Reader:
    def __init__(self, rows: Sequence[Row]) -> None:
        self._rows = rows = [row for row in rows if row.words or row.comments]
        names = Counter(cue.name for row in rows if not row.level and (cue := screenplay_cue(row.words)))
        # A paragraph that is only a few capitals may be a name or a title. Names come back.
        self._is_screenplay = any(count > 1 for count in names.values()) or any(row.is_cue for row in rows)
        self._has_headings = sum(bool(row.level or heading_level(row.words)) for row in rows) > 1

    def paragraphs(self) -> Iterator[Paragraph]:
        at, is_scene_over, has_lines = 0, False, False
        while at < len(self._rows):
            paragraph, at = self._paragraph(at)
            if paragraph.level and not paragraph.text:
                # A rule starts a scene only between two lines.
                is_scene_over = has_lines
                paragraph = Paragraph(comments=paragraph.comments)
            elif paragraph.text:
                if is_scene_over and not paragraph.level:
                    yield Paragraph(level=SCENE_LEVEL)
                is_scene_over, has_lines = False, not paragraph.level
            if paragraph.text or paragraph.comments:
                yield paragraph

    def _paragraph(self, at: int) -> tuple[Paragraph, int]:
        """The paragraph that starts at a row, and the index of the row after it."""
        row = self._rows[at]
        if _RULE.fullmatch(row.words):
            return Paragraph(level=SCENE_LEVEL, comments=tuple(row.comments)), at + 1
        if level := self._level(at):
            return Paragraph(row.words, level=level, comments=tuple(row.comments)), at + 1
        if not row.words or is_transition(row.words):
            return Paragraph(comments=tuple(filter(None, (row.words, *row.comments)))), at + 1
        cue = self._cue(at)
        is_lone = bool(cue and cue.length >= len(plain(row.runs)))
        runs, comments, end = list(row.runs), list(row.comments), at + 1
        while end < len(self._rows) and self._goes_on(at, end, is_lone):
            following = self._rows[end]
            is_spaced = following.joint == "wrap" or (is_lone and is_parenthetical(self._rows[end - 1].words))
            runs += [Run(" " if is_spaced else "\n"), *following.runs]
            comments += following.comments
            end += 1
        if cue:
            return speech(cue, after(runs, cue.length), runs, comments), end
        return Paragraph(story_text(runs), comments=tuple(comments)), end

    def _goes_on(self, start: int, at: int, is_lone: bool) -> bool:
        row, before = self._rows[at], self._rows[at - 1]
        if row.level or row.is_cue or _RULE.fullmatch(row.words):
            return False
        if is_lone and (at == start + 1 or is_parenthetical(before.words)):
            return not heading_level(row.words)
        if inline_cue(row.words) or (row.joint != "wrap" and heading_level(row.words)):
            return False
        if row.joint == "paragraph":
            return is_lone and is_parenthetical(row.words) and not self._is_last_of_speech(at)
        return is_lone or row.joint != "row"

    def _is_last_of_speech(self, at: int) -> bool:
        return at + 1 == len(self._rows) or bool(self._cue(at + 1))

    def _is_alone(self, at: int) -> bool:
        return at + 1 == len(self._rows) or self._rows[at + 1].joint == "paragraph"

    def _cue(self, at: int) -> Cue | None:
        row = self._rows[at]
        text = plain(row.runs)
        if cue := inline_cue(text) or (lone_cue(text) if row.is_cue else None):
            return cue
        cue = screenplay_cue(text)
        return cue if cue and (self._is_screenplay or "(" in text or not self._is_alone(at)) else None

    def _level(self, at: int) -> int:
        row = self._rows[at]
        if level := row.words and (row.level or heading_level(row.words)):
            return level
        if self._has_headings or row.joint != "paragraph" or at + 1 == len(self._rows):
            return 0
        is_set_off = row.words.isupper() or all(run.bold for run in row.runs if run.text.strip())
        is_title = is_set_off and _TITLE.fullmatch(row.words) and self._is_alone(at)
        return SCENE_LEVEL if is_title and not self._cue(at) else 0
