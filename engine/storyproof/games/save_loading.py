"""A stored game made playable again, under the campaign as it is today."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, replace
from typing import Any

from rpds import List

from storyproof.base.errors import ContentError, SaveError
from storyproof.base.rng import Dice
from storyproof.base.wording import listed, quoted
from storyproof.editing.migrations import migration_from
from storyproof.games.library import Edition, LibraryEntry
from storyproof.games.pages import Page, page_of
from storyproof.games.saves import Save, json_or_none
from storyproof.runtime.game import GameState, advance, new_game, player_view
from storyproof.runtime.kind import Action, HasLongScenes
from storyproof.runtime.view import Scene, View


@dataclass(frozen=True)
class LoadedGame:
    edition: Edition
    state: GameState
    replayable: bool = True
    # Of a restored state, whose own view has lost some of it.
    page: Page | None = None
    notice: str = ""

    @property
    def view(self) -> View:
        view = player_view(self.state)
        if self.page is None:
            return view
        scene = self.page.scene if self.page.scene.paragraphs and _lacks_scene(self.state) else view.scene
        return replace(view, passed=self.page.passed, scene=scene)

    def shown_again(self) -> "LoadedGame":
        """Without the commands of its page, which were carried out when it was first shown."""
        return replace(self, page=page_of(self.view.without_commands())) if self.page else self


def revive(
    shelved: LibraryEntry,
    save: Save,
    snapshot: Any,
    page: Page,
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
                notice = f"{notice} It was damaged, and has been rebuilt.".strip()
                return LoadedGame(edition, replayed, True, _page_again(replayed), notice)
            raise SaveError(f"{error} It is kept as it was; load another save, or start again.") from None
        if edition.packs != save.packs:
            # The page is in other words, and only playing the game again can give it in these.
            replayed = _replayed(edition, save, past()) if _lacks_scene(state) else None
            page = _page_again(replayed) if replayed else Page()
        return LoadedGame(edition, state, save.replayable, page, notice)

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
    state, notice = game(inner), f"{notice} {was} It has been carried over.".strip()
    if _lacks_scene(state):
        kept = _still_written(page, campaign.strings) if edition.packs == save.packs else None
        return LoadedGame(edition, state, False, kept, notice)
    return LoadedGame(edition, state, False, None, notice)


def _lacks_scene(state: GameState) -> bool:
    rules = state.campaign.rules
    return isinstance(rules, HasLongScenes) and rules.lacks_scene(state.inner)


def _page_again(state: GameState) -> Page:
    return page_of(player_view(state).without_commands())


def _still_written(page: Page, strings: Container[str]) -> Page:
    """The page without the lines that have been deleted since."""
    *passed, scene = (
        Scene(tuple(paragraph for paragraph in scene.paragraphs if paragraph.id in strings))
        for scene in (*page.passed, page.scene)
    )
    return Page(tuple(scene for scene in passed if scene.paragraphs), scene)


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
