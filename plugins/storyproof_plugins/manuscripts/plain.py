"""A draft in plain text, as it was typed or pasted."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from storyproof.formats import Loss, Manuscript, Source
from storyproof_plugins.manuscripts.cues import SLUGLINE, inline_cue, screenplay_cue
from storyproof_plugins.manuscripts.fountain import read_screenplay
from storyproof_plugins.manuscripts.rows import Joint, Row, paragraphs_of
from storyproof_plugins.manuscripts.text import draft_text, manuscript_of, typed_runs

_MARKED_HEADING = re.compile(r"(#{1,6}|={2,6})\s+([^#=\s].*)")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
# No editor wraps rows that are shorter or longer than these.
_NARROWEST, _WIDEST = 40, 132


def read(source: Source) -> tuple[Manuscript, list[Loss]]:
    decoded = draft_text(source)
    rows = [row.strip() for row in decoded.text.splitlines()]
    if _is_fountain(rows):
        return read_screenplay(decoded, source.name)
    return manuscript_of(decoded, paragraphs_of(list(_rows(_unwrapped(rows))))), []


def _is_fountain(rows: Sequence[str]) -> bool:
    """Fountain is often saved as .txt, and pasted text has no name at all."""
    spaced = ["", *rows, ""]
    firsts = [(row, below) for above, row, below in zip(spaced, rows, spaced[2:], strict=False) if not above]
    cues = sum(bool(below and screenplay_cue(row)) for row, below in firsts)
    has_slugline = any(SLUGLINE.match(row) and not below for row, below in firsts)
    # A title page has a few keys that look like speakers.
    script = rows[rows.index("") :] if has_slugline and "" in rows else rows
    return has_slugline and cues > sum(bool(inline_cue(row)) and row[-1] != ":" for row in script)


def _unwrapped(rows: Sequence[str]) -> list[str]:
    """Joins the rows of a paragraph, if sentences that run over a row's end show that the text is wrapped."""
    widths = [len(row) for row, below in pairwise(rows) if below[:1].islower() and row[-1:] not in ".!?"]
    if not (widths := [width for width in widths if _NARROWEST <= width <= _WIDEST]):
        return list(rows)
    joined, margin = [[rows[0]]], max(widths)
    for above, row in pairwise(rows):
        is_full = (
            row and _NARROWEST <= len(above) <= _WIDEST and len(above) + len(row.split()[0]) >= margin - 8
        )
        if is_full and not (inline_cue(row) or _UNDERLINE.fullmatch(row) or _MARKED_HEADING.match(row)):
            joined[-1].append(row)
        else:
            joined.append([row])
    return [" ".join(parts) for parts in joined]


def _rows(rows: Sequence[str]) -> Iterator[Row]:
    # Without empty rows between them, each row is a paragraph.
    has_gaps = "\n\n" in "\n".join(rows).strip()
    is_underline = False
    for above, row, below in zip(["", *rows], rows, [*rows[1:], ""], strict=False):
        joint: Joint = "row" if above and has_gaps else "paragraph"
        if is_underline:
            is_underline = False
        elif marked := _MARKED_HEADING.fullmatch(row):
            yield Row(typed_runs(marked[2].rstrip("#= ")), level=len(marked[1]))
        elif row and joint == "paragraph" and _UNDERLINE.fullmatch(below) and row[-1] not in '.!?”"':
            is_underline = True
            yield Row(typed_runs(row), level=1 if below[0] == "=" else 2)
        else:
            yield Row(typed_runs(row), joint)
