"""Storyproof's engine.

The names here and in `storyproof.formats` are the public API. Every other module is private.
"""

from storyproof.api import check, load_campaign
from storyproof.base.errors import ContentError, FileError, SaveError, StoryproofError
from storyproof.games.service import Games
from storyproof.runtime.game import Campaign, GameState, Step, advance, new_game, player_view, state_hash
from storyproof.runtime.kind import Action
from storyproof.runtime.view import View

__all__ = [
    "Action",
    "Campaign",
    "ContentError",
    "FileError",
    "GameState",
    "Games",
    "SaveError",
    "Step",
    "StoryproofError",
    "View",
    "advance",
    "check",
    "load_campaign",
    "new_game",
    "player_view",
    "state_hash",
]
