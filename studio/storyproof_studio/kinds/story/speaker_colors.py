"""The colour in which a character's name is written."""

import zlib
from functools import lru_cache

from storyproof.kinds.story.schema import CAST
from storyproof.model.content import Content
from storyproof_studio.widgets import theme


def speaker_shade(content: Content, character_id: str) -> int:
    """An index into `theme.SPEAKERS`. No colour is used twice until all of them are in use."""
    return _shades(frozenset(content[CAST])).get(character_id, _preferred(character_id))


def _preferred(character_id: str) -> int:
    """Depends only on the id, so that a new character seldom changes the colours of the others."""
    return zlib.crc32(character_id.encode(errors="replace")) % len(theme.SPEAKERS)


@lru_cache(maxsize=4)
def _shades(cast: frozenset[str]) -> dict[str, int]:
    count, shades = len(theme.SPEAKERS), dict[str, int]()
    uses = [0] * count
    for character_id in sorted(cast):
        first = _preferred(character_id)
        shade = shades[character_id] = min((*range(first, count), *range(first)), key=uses.__getitem__)
        uses[shade] += 1
    return shades
