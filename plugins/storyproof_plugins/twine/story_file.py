"""A Twine story as its file holds it: named passages of markup that has not been parsed."""

import math
from dataclasses import dataclass, field

# Our cards are this much larger than Twine's, so a map is stretched on the way in and shrunk on the way out.
MAP_SCALE = 2.5
# A tag with this prefix marks its passage as an ending, and gives the ending's id.
ENDING_TAG = "ending-"


@dataclass(frozen=True)
class Passage:
    name: str
    text: str
    tags: tuple[str, ...] = ()
    position: tuple[float, float] | None = None


@dataclass
class StoryFile:
    title: str
    story_format: str = ""
    start: str | None = None
    passages: list[Passage] = field(default_factory=list)
    # Warnings about the file, as (passage, sentence).
    oddities: list[tuple[str, str]] = field(default_factory=list)


def position_from(text: object) -> tuple[float, float] | None:
    try:
        x, y = map(float, str(text).split(","))
    except ValueError:
        return None
    return (x, y) if math.isfinite(x) and math.isfinite(y) else None
