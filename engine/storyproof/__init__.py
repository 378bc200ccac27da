"""Storyproof's engine.

The names here and in `storyproof.formats` are the public API. Every other module is private.
"""

from storyproof.api import check, load_campaign
from storyproof.base.errors import ContentError, FileError, SaveError, StoryproofError
from storyproof.games.service import Games
from storyproof.runtime.game import Campaign, GameState, Step, advance, new_game, player_view, state_hash
from storyproof.runtime.host import enter, set_value
from storyproof.runtime.kind import Action
from storyproof.runtime.rejections import Rejection
from storyproof.runtime.view import Award, Command, Ending, Offer, Paragraph, Prompt, Scene, Stat, View

__all__ = [
    "Action",
    "Award",
    "Campaign",
    "Command",
    "ContentError",
    "Ending",
    "FileError",
    "GameState",
    "Games",
    "Offer",
    "Paragraph",
    "Prompt",
    "Rejection",
    "SaveError",
    "Scene",
    "Stat",
    "Step",
    "StoryproofError",
    "View",
    "advance",
    "check",
    "enter",
    "load_campaign",
    "new_game",
    "player_view",
    "set_value",
    "state_hash",
]
