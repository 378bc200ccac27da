"""Italic and bold words from another format, as a story's text."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from storyproof.text.emphasis import emphasis_runs

# A text has no escapes. These two cannot be seen, and keep a brace or a star from being markup.
WORD_JOINER, _HAIR_SPACE = "\u2060", "\u200a"


@dataclass(frozen=True)
class Run:
    text: str
    italic: bool = False
    bold: bool = False


def marked_up(runs: Sequence[Run]) -> str:
    """Tries the text as it is, then with its own stars made harmless, then with no emphasis.

    Each line break, and the space at each end of a run, must be a run of its own.
    """
    if not any(words.italic or words.bold or "*" in words.text for words in runs):
        return _starred(runs)
    harmless = [replace(words, text=re.sub(r"\*+", rf"\g<0>{_HAIR_SPACE}", words.text)) for words in runs]
    for attempt in (runs, harmless):
        text = _starred(attempt)
        wanted = _letters((run.text, run.italic, run.bold) for run in attempt)
        shown = _letters((text[run.start : run.end], run.italic, run.bold) for run in emphasis_runs(text))
        if "*" not in text or wanted == shown:
            return text
    return "".join(words.text for words in harmless)


def _letters(runs: Iterable[tuple[str, bool, bool]]) -> tuple[str, str]:
    """All but the spaces, and the style of each as a digit."""
    solid = [("".join(text.split()), str(italic + 2 * bold)) for text, italic, bold in runs]
    return "".join(text for text, _ in solid), "".join(style * len(text) for text, style in solid)


def _starred(runs: Sequence[Run]) -> str:
    pieces: list[str] = []
    marks: list[str] = []
    space = ""
    for run in [*runs, Run("\n")]:
        if not run.text.strip() and run.text != "\n":
            space += run.text
            continue
        wanted = [mark for mark, is_on in (("**", run.bold), ("*", run.italic)) if is_on]
        while not set(marks) <= set(wanted):
            pieces.append(marks.pop())
        opening = [mark for mark in wanted if mark not in marks]
        pieces += [space, *opening, run.text]
        marks, space = marks + opening, ""
    return "".join(pieces)
