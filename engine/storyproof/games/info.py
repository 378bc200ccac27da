"""What a client is told of campaigns, games and saves. None of it is hidden from a player."""

from dataclasses import dataclass
from datetime import datetime

from storyproof.runtime.rejections import Rejection
from storyproof.runtime.view import Award, View


@dataclass(frozen=True)
class PackInfo:
    id: str
    name: str
    locale: str


@dataclass(frozen=True)
class CampaignInfo:
    id: str
    title: str
    description: str
    content_notice: str
    kind: str
    version: str
    locale: str
    packs: tuple[PackInfo, ...]


@dataclass(frozen=True)
class GameInfo:
    """A game or a save."""

    id: str
    campaign: str
    title: str
    version: str
    packs: tuple[str, ...]
    # A save's own name.
    name: str
    moves: int
    ended: bool
    # False once it has been migrated: its moves, played again, would no longer lead to it.
    replayable: bool
    changed: datetime
    # What resuming or loading had to do, for the player to read.
    notice: str = ""


@dataclass(frozen=True)
class Result:
    """What an action led to. A rejected one changed nothing."""

    game: GameInfo
    view: View
    rejection: Rejection | None = None
    unlocked: tuple[Award, ...] = ()


@dataclass(frozen=True)
class Earned:
    """An achievement in the player's profile."""

    campaign: str
    id: str
    name: str
    description: str
    when: datetime
