"""Finds a game in which a line is shown, by playing. Finding none proves nothing."""

from collections.abc import Callable, Iterator, Sequence
from typing import Protocol, cast

from storyproof.model.content import STRINGS, Content, Place
from storyproof.model.envelope import ENVELOPE, RESKINS
from storyproof.packs.engine_lines import source_of
from storyproof.registry import kind_id_of, kind_of, load_part
from storyproof.runtime.playthrough import PLAYTESTS, Playthrough

# It is put after the line, and looked for in all that the player sees.
_MARK = "␞␟␞"
# How many made-up players of each style are tried.
SEEDS = 12

# What the player sees, and how to have the game up to there.
Moment = tuple[object, Callable[[], Playthrough]]


class LineSearch(Protocol):
    """A kind that is not proved implements this in its `playtest/line_search.py`."""

    # A view has only the name of a record in these tables. The studio shows the description with the name.
    shown_by_name: tuple[str, ...]

    def needs_play(self, content: Content, key: str, places: list[Place]) -> bool:
        """Whether the line, which is used at these places, is hidden at the start."""
        if not places:
            return key in kind_of(content).messages
        return any(
            place.table != ENVELOPE.name and (place.key or place.path != ("description_key",))
            for place in places
        )

    def moments(self, content: Content, saved: Sequence[Playthrough]) -> Iterator[Moment]:
        """Those of the saved games, and then those of made-up players."""


def _search_of(content: Content) -> LineSearch:
    return cast(LineSearch, load_part(kind_id_of(content), "playtest.line_search"))


def needs_play(content: Content, key: str) -> bool:
    lines = kind_of(content).texts(content).lines()
    places = [line.place for line in lines if line.key == key and line.place]
    return _search_of(content).needs_play(content, key, places)


def find_line_in_play(content: Content, key: str, goes_on: Callable[[], bool]) -> Playthrough | None:
    """It ends where the line shows. The saved playtests are tried first, then made-up players.

    The content must pass Tier 1.
    """
    marks = {stand_in: source_of(content, stand_in) + _MARK for stand_in in _stand_ins(content, key)}
    marked = Content({**content.tables, STRINGS.name: {**content[STRINGS], **marks}})
    saved = [
        playthrough
        for _, playtest in sorted(content[PLAYTESTS].items())
        for playthrough in playtest.playthroughs
        if not playthrough.is_hand_set and playthrough.packs == tuple(content[RESKINS])
    ]
    for seen, so_far in _search_of(content).moments(marked, saved):
        if _MARK in repr(seen):
            return so_far()
        if not goes_on():
            break
    return None


def _stand_ins(content: Content, key: str) -> Iterator[str]:
    yield key
    for table in _search_of(content).shown_by_name:
        records = content.tables.get(table, {}).values()
        yield from (record.name_key for record in records if record.description_key == key)
