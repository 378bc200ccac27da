"""The colour in which a character's name is written."""

import zlib

from PySide6.QtGui import QColor

from storyproof_studio.widgets import theme


def speaker_color(character_id: str) -> QColor:
    """Depends only on the id, so it is the same in every run. The theme changes the object in place."""
    return theme.SPEAKERS[zlib.crc32(character_id.encode(errors="replace")) % len(theme.SPEAKERS)]
