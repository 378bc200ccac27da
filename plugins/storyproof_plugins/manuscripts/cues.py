"""The ways in which a draft says who speaks, or where a scene starts."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from storyproof.formats import Paragraph
from storyproof.kinds.story.script.notation import possible_speaker
from storyproof_plugins.manuscripts.text import inert_braces, one_line, story_text
from storyproof_plugins.markup import Run

# Below the levels of any format's own headings.
ACT_LEVEL, CHAPTER_LEVEL, SCENE_LEVEL = 20, 21, 22

SLUGLINE = re.compile(r"(?:INT\.?/EXT|EXT\.?/INT|INT|EXT|EST|I/E)[. ]", re.IGNORECASE)
_TRANSITION = re.compile(r".* TO:|FADE (?:IN|OUT|TO BLACK)[:.]")
_NUMBER = r"\d+|[ivxlc]+|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty"
_NUMBERED = re.compile(
    rf"(?:(act|part|book|episode)|(chapter)|scene)\s+(?:{_NUMBER})\s*(?:[.:–—-].*|,\s*scene\s+\w+)?"
    r"|(prologue|epilogue)",
    re.IGNORECASE,
)
_EXTENSIONS = r"((?:\([^()]*\)\s*)*+)"
_INLINE_CUE = re.compile(rf"\s*+([^:：()\n]{{1,60}}+){_EXTENSIONS}(?::(?:\s+|$)|：\s*)")
_LONE_CUE = re.compile(rf"([^()^]++){_EXTENSIONS}(\^?)")
# It says only that the page or the action broke the speech.
_CONTINUED = re.compile(r"\(\s*(?:cont['’]?d|cont|continued|continuing)\.?\s*\)", re.IGNORECASE)
_LONGEST_HEADING = 80


class Cue(NamedTuple):
    name: str
    # What stood beside the name, such as "(V.O.)".
    comments: tuple[str, ...]
    # How many characters of its row it takes.
    length: int


def _cue(found: re.Match[str]) -> Cue:
    extensions = one_line(_CONTINUED.sub("", found[2]))
    return Cue(inert_braces(one_line(found[1])), (extensions,) if extensions else (), found.end())


def _is_name(words: str) -> bool:
    return possible_speaker(f"{one_line(words.replace('#', ''))}: x") is not None


def inline_cue(row: str) -> Cue | None:
    """As in "Okoro: Sit down." The speech may also be left for the next row."""
    found = _INLINE_CUE.match(row)
    return _cue(found) if found and _is_name(found[1]) else None


def lone_cue(row: str) -> Cue | None:
    """The whole row as a name and its extensions, whatever its capitals."""
    if not (found := _LONE_CUE.fullmatch(row.strip())) or not found[1].strip():
        return None
    cue = _cue(found)
    together = ("Spoken at the same time as the line before.",) if found[3] else ()
    return cue._replace(comments=cue.comments + together, length=len(row))


def screenplay_cue(row: str) -> Cue | None:
    """As in "OKORO (V.O.)", in a draft that may have other rows in capitals."""
    cue = lone_cue(row)
    return cue if cue and cue.name.isupper() and _is_name(cue.name) and cue.name[-1] != "." else None


def is_transition(row: str) -> bool:
    return row.isupper() and bool(_TRANSITION.fullmatch(row))


def heading_level(row: str) -> int:
    """For a row whose words alone make it a heading. Any other has 0."""
    if len(row) > _LONGEST_HEADING:
        return 0
    if numbered := _NUMBERED.fullmatch(row):
        return ACT_LEVEL if numbered[1] else CHAPTER_LEVEL if numbered[2] or numbered[3] else SCENE_LEVEL
    return SCENE_LEVEL if (slugline := SLUGLINE.match(row)) and slugline[0].isupper() else 0


def speech(cue: Cue, words: Sequence[Run], whole: Sequence[Run], comments: Sequence[str]) -> Paragraph:
    """`whole` has the cue as well. A cue with no words after it is only prose."""
    text, narration = story_text(words), story_text(whole)
    if not text:
        return Paragraph(narration, comments=tuple(comments))
    return Paragraph(text, speaker=cue.name, narration=narration, comments=(*cue.comments, *comments))


def is_parenthetical(row: str) -> bool:
    return row.strip().startswith("(") and row.strip().endswith(")")
