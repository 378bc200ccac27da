"""A game of any kind: start it, advance it, look at it. Nothing here changes what it is given."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from rpds import List

from storyproof.base.canonical_json import json_hash
from storyproof.base.errors import ContentError
from storyproof.base.rng import Dice
from storyproof.expressions.value_types import Held
from storyproof.runtime.kind import Action, Rules
from storyproof.runtime.rejections import Rejection, rejection
from storyproof.runtime.view import View
from storyproof.text.messages import message

START_STREAM = "system:start:0"


def action_stream(accepted: int) -> str:
    return f"action:{accepted}"


@dataclass(frozen=True, eq=False)
class Campaign:
    """A campaign that passed Tier 1, ready to play."""

    id: str
    version: str
    kind: str
    title: str
    rules: Rules[Any] = field(repr=False)
    locale: str = "en"
    strings: Mapping[str, str] = field(default_factory=dict, repr=False)
    # The packs that replace records, each with a hash of them. Packs of text alone make no other game.
    reskins: Mapping[str, str] = field(default_factory=dict, repr=False)

    messages: Mapping[str, str] = field(default_factory=dict, repr=False)

    def message(self, code: str) -> str:
        return message(self.strings, code, self.messages)


@dataclass(frozen=True, slots=True)
class GameState:
    campaign: Campaign
    seed: str
    # Accepted actions, newest first. Each state shares this list with the one before it.
    log: "List[Action]" = field(repr=False)
    inner: Any = field(repr=False)
    # How many accepted actions came before the log, in a game that was restored from a snapshot.
    unlogged: int = 0

    @property
    def accepted(self) -> int:
        return self.unlogged + len(self.log)

    @property
    def ended(self) -> bool:
        return self.campaign.rules.has_ended(self.inner)

    @property
    def next_stream(self) -> str:
        return action_stream(self.accepted)


@dataclass(frozen=True, slots=True)
class Step:
    """The outcome of an action. A rejected one leaves `state` as it was."""

    state: GameState
    rejection: Rejection | None = None


def new_game(campaign: Campaign, seed: str) -> GameState:
    return start_with(campaign, seed, Dice(seed, START_STREAM))


def advance(state: GameState, action: str | Action) -> Step:
    return advance_with(state, action, Dice(state.seed, state.next_stream))


def start_with(campaign: Campaign, seed: str, dice: Dice, at: str | None = None) -> GameState:
    inner = campaign.rules.start(dice, at)
    if isinstance(inner, Rejection):
        raise ContentError(f"The game cannot start ({inner.code}). {campaign.message(inner.code)}")
    return GameState(campaign, seed, List(), inner)


def advance_with(state: GameState, action: str | Action, dice: Dice) -> Step:
    if isinstance(action, str):
        action = Action(action)
    if state.ended and not (action.is_hosts and state.campaign.rules.counts_actions):
        return _refused(state, rejection("session_ended"))
    inner = state.campaign.rules.advance(state.inner, action, dice)
    if isinstance(inner, Rejection):
        return _refused(state, inner)
    return Step(GameState(state.campaign, state.seed, state.log.push_front(action), inner, state.unlogged))


def _refused(state: GameState, why: Rejection) -> Step:
    return Step(state, why if why.message else Rejection(why.code, state.campaign.message(why.code)))


def with_value(state: GameState, name: str, value: Held) -> GameState:
    return replace(state, inner=state.campaign.rules.with_value(state.inner, name, value))


def player_view(state: GameState) -> View:
    return state.campaign.rules.view(state.inner, state.seed)


def state_hash(state: GameState) -> str:
    """The same for any two games that stand at the same point and will go on alike."""
    return json_hash(
        {
            "campaign": state.campaign.id,
            "version": state.campaign.version,
            **({"packs": dict(state.campaign.reskins)} if state.campaign.reskins else {}),
            "seed": state.seed,
            **({"actions": state.accepted} if state.campaign.rules.counts_actions else {}),
            "state": state.campaign.rules.snapshot(state.inner),
        }
    )
