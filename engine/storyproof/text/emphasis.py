"""`*italic*` and `**bold**`, the only markup that a text has."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_STARS = re.compile(r"\*+|\n\s*\n")


@dataclass(frozen=True)
class TextRun:
    start: int
    end: int
    italic: bool
    bold: bool


def emphasis_runs(text: str) -> Iterator[TextRun]:
    """The stretches of the text that are shown, in order. Stars that mark emphasis lie between them."""
    italic = bold = position = 0
    for start, width, change in sorted(_marks(text)):
        if start > position:
            yield TextRun(position, start, italic > 0, bold > 0)
        position = start + width
        italic, bold = (italic + change, bold) if width == 1 else (italic, bold + change)
    if position < len(text):
        yield TextRun(position, len(text), italic > 0, bold > 0)


def without_emphasis(text: str) -> str:
    return "".join(text[run.start : run.end] for run in emphasis_runs(text)) if "*" in text else text


def _marks(text: str) -> Iterator[tuple[int, int, int]]:
    """Each matched mark as (start, width, +1 to open or -1 to close). A paragraph's end forgets open ones."""
    open_marks: list[tuple[int, int]] = []
    for match in _STARS.finditer(text):
        start, end = match.span()
        if match[0][0] == "\n":
            open_marks.clear()
        if match[0][0] == "\n" or end - start > 3:
            continue
        opens = bool(text[end : end + 1].strip())
        closes = bool(text[max(start - 1, 0) : start].strip())
        if closes and opens and open_marks and open_marks[-1][1] - open_marks[-1][0] + end - start == 3:
            # As in *a**b**c*: a mark of the other width starts an inner stretch.
            closes = False
        while closes and open_marks and start < end:
            first, last = open_marks.pop()
            width = min(2, last - first, end - start)
            yield last - width, width, 1
            yield start, width, -1
            start += width
            if last - width > first:
                open_marks.append((first, last - width))
        if opens and start < end:
            open_marks.append((start, end))
