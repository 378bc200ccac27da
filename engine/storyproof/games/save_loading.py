"""A stored game made playable again, under the campaign as it is today."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from rpds import List

from storyproof.base.errors import ContentError, SaveError
from storyproof.base.rng import Dice
from storyproof.base.wording import listed, quoted
from storyproof.editing.migrations import migration_from
from storyproof.games.library import Edition, LibraryEntry
from storyproof.games.saves import Save, json_or_none
from storyproof.runtime.game import GameState, advance, new_game, player_view
from storyproof.runtime.kind import Action
from storyproof.runtime.view import Scene, View


@dataclass(frozen=True)
class LoadedGame:
    edition: Edition
    state: GameState
    replayable: bool = True
    # Of a restored state, whose own view has lost them.
    passed: tuple[Scene, ...] = ()
    notice: str = ""

    @property
    def view(self) -> View:
        view = player_view(self.state)
        return replace(view, passed=self.passed) if self.passed else view


def revive(
    shelved: LibraryEntry,
    save: Save,
    snapshot: Any,
    packs: Sequence[str] | None,
    past: Callable[[], list[str]],
) -> LoadedGame:
    """With no `packs`, under those that it was played with. `past` gives its actions, if they are needed."""
    edition, notice = _edition(shelved, save, packs)
    campaign = edition.campaign

    def game(inner: Any) -> GameState:
        return GameState(campaign, save.seed, List(), inner, save.moves)

    if (campaign.version, edition.records) == (save.version, save.records):
        try:
            state = game(campaign.rules.restore(snapshot))
        except ContentError as error:
            if replayed := _replayed(edition, save, past()):
                return LoadedGame(
                    edition, replayed, notice=f"{notice} It was damaged, and has been rebuilt.".strip()
                )
            raise SaveError(f"{error} It is kept as it was; load another save, or start again.") from None
        return LoadedGame(
            edition, state, save.replayable, save.scenes if edition.packs == save.packs else (), notice
        )

    is_edited = campaign.version == save.version
    was = f"It was saved under version {save.version} of {quoted(campaign.title)}"
    was += ", which has been edited since." if is_edited else f", and this is {campaign.version}."
    remedy = "the campaign as it was then" if is_edited else f"version {save.version}"
    remedy = f"It is kept as it was: play it with {remedy}, or start a new game."
    if (migration := migration_from(shelved.content, save.version)) is None:
        raise SaveError(f"{was} This version has no migration from that one. {remedy}")
    try:
        inner = campaign.rules.migrate(snapshot, migration, Dice(save.seed, f"system:migrate:{save.moves}"))
    except ContentError as error:
        raise SaveError(f"{was} {error} {remedy}") from None
    return LoadedGame(edition, game(inner), False, notice=f"{notice} {was} It has been carried over.".strip())


def _edition(shelved: LibraryEntry, save: Save, packs: Sequence[str] | None) -> tuple[Edition, str]:
    """Packs of text alone may come and go. One that replaces records makes another game."""
    gone = [pack for pack in save.packs if not shelved.has_pack(pack)] if packs is None else []
    edition = shelved.under([pack for pack in save.packs if pack not in gone] if packs is None else packs)
    # A pack of its own that has since gained or lost records is only an edit.
    if edition.packs != save.packs and tuple(edition.campaign.reskins) != save.reskins:
        played = f"with {listed(map(quoted, save.reskins), 'and')}" if save.reskins else "with no reskin"
        remedy = "put that pack back" if gone else "leave its packs as they were"
        raise SaveError(f"It was played {played}, and this is another game. It is kept as it was; {remedy}.")
    return edition, f"It goes on without {listed(map(quoted, gone), 'and')}, no longer here." if gone else ""


def _replayed(edition: Edition, save: Save, actions: list[str]) -> GameState | None:
    if not save.replayable or len(actions) != save.moves:
        return None
    state = new_game(edition.campaign, save.seed)
    for action in map(json_or_none, actions):
        match action:
            case {"id": str(name), "params": dict(params)}:
                state = advance(state, Action(name, params)).state
    return state if state.accepted == save.moves else None
