"""`Games`, which the terminal, the MCP server and other people's programs all play through."""

import contextlib
import json
import os
import secrets
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from storyproof.base.errors import SaveError, StoryproofError
from storyproof.base.wording import quoted
from storyproof.editing.migrations import migration_from
from storyproof.games.info import CampaignInfo, Earned, GameInfo, Result
from storyproof.games.library import Library
from storyproof.games.pages import Page, page_of, read_page, write_page
from storyproof.games.save_loading import LoadedGame, revive
from storyproof.games.saves import Save, json_or_none, read_save, stored_scenes, write_save
from storyproof.games.store import Sort, Store, StoredGame, Unlocked, default_store
from storyproof.model.records import Scalar
from storyproof.runtime.action_forms import Form, HasForms
from storyproof.runtime.game import Step, advance, new_game
from storyproof.runtime.host import enter_action, set_action
from storyproof.runtime.kind import Action
from storyproof.runtime.rejections import Rejection
from storyproof.runtime.view import Award, Scene, View
from storyproof.text.messages import PREFIX, WORDS

_LONGEST_NAME = 200
_LONGEST_ACTION = 100_000
_MOVED_ON = Rejection("game_moved_on", "This game has moved on elsewhere meanwhile.")

AnyPath = str | os.PathLike[str]


class Games:
    """One player's games of some campaigns. It holds no game itself: every move is stored as it is made."""

    def __init__(self, paths: AnyPath | Iterable[AnyPath], *, store: AnyPath | None = None) -> None:
        self._shelf = Library(map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths))
        self._store = Store(default_store() if store is None else Path(store))

    def list_campaigns(self) -> list[CampaignInfo]:
        return [entry.info for entry in self._shelf.some(None)]

    def create(self, campaign_id: str, *, seed: str | None = None, packs: Sequence[str] = ()) -> GameInfo:
        edition = self._shelf[campaign_id].under(packs)
        state = new_game(edition.campaign, secrets.token_hex(16) if seed is None else str(seed))
        return self._add("game", LoadedGame(edition, state), None)

    def resume(self, game_id: str, *, packs: Sequence[str] | None = None) -> GameInfo:
        while True:
            row, live = self._open("game", game_id, packs)
            if info := self._write(row, live.shown_again()):
                return info

    def scene(self, game_id: str) -> Scene:
        return self.view(game_id).scene

    def view(self, game_id: str) -> View:
        return self._open("game", game_id)[1].view

    def actions(self, game_id: str) -> tuple[Form, ...]:
        state = self._open("game", game_id)[1].state
        rules = state.campaign.rules
        return rules.forms(state.inner) if isinstance(rules, HasForms) and not state.ended else ()

    def words(self, game_id: str) -> dict[str, str]:
        edition = self._open("game", game_id)[1].edition
        words = {code: edition.campaign.strings.get(PREFIX + code) or text for code, text in WORDS.items()}
        return words | {"content_notice": edition.content_notice}

    def submit(self, game_id: str, action: str | Action, *, moves: int | None = None) -> Result:
        """A player's move. It can never be one of the host game's."""
        return self._play(game_id, action, moves, is_host=False)

    def set_value(self, game_id: str, name: str, value: Scalar | Iterable[str]) -> Result:
        """For the host game: sets a variable that is marked as set by the game."""
        return self._play(game_id, set_action(name, value), None, is_host=True)

    def enter(self, game_id: str, node: str) -> Result:
        """For the host game: starts a conversation at an entry node."""
        return self._play(game_id, enter_action(node), None, is_host=True)

    def _play(self, game_id: str, given: str | Action, moves: int | None, is_host: bool) -> Result:
        action, text = _storable(given)
        # No lock is held while the rules run. Whoever loses a race plays on from where the winner left it.
        while True:
            row, live = self._open("game", game_id)
            before, state = live.view.without_commands(), live.state
            if moves not in (None, state.accepted):
                step = Step(state, _MOVED_ON)
            elif action.is_hosts and not is_host:
                step = Step(state, Rejection("unknown_action", state.campaign.message("unknown_action")))
            else:
                step = advance(state, action)
            if step.rejection:
                return Result(_save_of(live, before).info(game_id, live.notice), before, step.rejection)
            after = replace(live, state=step.state, page=page_of(before) if action.is_host_set else None)
            if written := self._write(row, after, text):
                view, had = after.view, {award.id for award in before.achievements}
                unlocked = tuple(award for award in view.achievements if award.id not in had)
                return Result(written, view, None, unlocked)

    def save(self, game_id: str, name: str = "") -> GameInfo:
        if len(name) > _LONGEST_NAME:
            raise StoryproofError(f"A save's name can have at most {_LONGEST_NAME} characters.")
        row, live = self._open("game", game_id)
        return self._add("save", live.shown_again(), row.last_move, " ".join(name.split()))

    def load(self, save_id: str, *, packs: Sequence[str] | None = None) -> GameInfo:
        row, live = self._open("save", save_id, packs)
        return self._add("game", live.shown_again(), row.last_move)

    def list_games(self, campaign_id: str | None = None) -> list[GameInfo]:
        return self._list("game", campaign_id)

    def list_saves(self, campaign_id: str | None = None) -> list[GameInfo]:
        return self._list("save", campaign_id)

    def profile(self, campaign_id: str | None = None) -> list[Earned]:
        found: dict[tuple[str, str], Earned] = {}
        for shelved in self._shelf.some(campaign_id):
            for unlocked in self._store.unlocked(shelved.info.id):
                migration = migration_from(shelved.content, unlocked.version)
                key = ((migration and migration.achievement_map) or {}).get(unlocked.id, unlocked.id)
                first = found.get((unlocked.campaign, key))
                when = first.when if first else datetime.fromtimestamp(unlocked.earned, UTC)
                found[unlocked.campaign, key] = Earned(
                    unlocked.campaign, key, unlocked.name, unlocked.description, when
                )
        return list(found.values())

    def _list(self, sort: Sort, campaign_id: str | None) -> list[GameInfo]:
        found = []
        for shelved in self._shelf.some(campaign_id):
            for row_id, text in self._store.saves_of(sort, shelved.info.id):
                # One that cannot be read must not hide the rest.
                with contextlib.suppress(SaveError):
                    found.append(read_save(text).info(row_id))
        return sorted(found, key=lambda info: info.changed, reverse=True)

    def _open(
        self, sort: Sort, row_id: str, packs: Sequence[str] | None = None
    ) -> tuple[StoredGame, LoadedGame]:
        if (row := self._store.get(sort, row_id)) is None:
            raise StoryproofError(f"There is no {sort} with the id {quoted(row_id)}.")
        try:
            save = read_save(row.save)
            if save.campaign not in self._shelf.by_id:
                raise SaveError(f"It is of {quoted(save.title)}; open that campaign to play it.")
            shelved, snapshot = self._shelf[save.campaign], json_or_none(row.state)
            page = read_page(row.page) or Page(save.scenes)
            return row, revive(shelved, save, snapshot, page, packs, lambda: self._store.actions(row))
        except SaveError as error:
            raise SaveError(f"This {sort} cannot be played here. {error}") from None

    def _add(self, sort: Sort, live: LoadedGame, last_move: int | None, name: str = "") -> GameInfo:
        while True:
            row = StoredGame(_new_id(sort), sort, live.state.campaign.id, 0, last_move, "", "")
            if info := self._write(row, live, name=name):
                return info

    def _write(
        self, row: StoredGame, live: LoadedGame, action: str | None = None, name: str = ""
    ) -> GameInfo | None:
        view, state = live.view, live.state
        save = _save_of(live, view, name)
        snapshot = json.dumps(state.campaign.rules.snapshot(state.inner))
        is_written = self._store.put(
            replace(row, save=write_save(save), state=snapshot, page=write_page(page_of(view))),
            action,
            [_unlocked(save, award) for award in view.achievements],
            _kept_from_before(row, save),
        )
        return save.info(row.id, live.notice) if is_written else None


def _new_id(sort: Sort) -> str:
    return f"{sort}-{secrets.token_hex(6)}"


def _save_of(live: LoadedGame, view: View, name: str = "") -> Save:
    campaign = live.state.campaign
    return Save(
        name=name,
        campaign=campaign.id,
        title=campaign.title,
        version=campaign.version,
        packs=live.edition.packs,
        reskins=tuple(campaign.reskins),
        records=live.edition.records,
        seed=live.state.seed,
        moves=live.state.accepted,
        ended=live.state.ended,
        replayable=live.replayable,
        passed=stored_scenes(view.passed),
        changed=time.time(),
    )


def _unlocked(save: Save, award: Award) -> Unlocked:
    return Unlocked(save.campaign, save.version, award.id, award.name, award.description, save.changed)


def _kept_from_before(row: StoredGame, new: Save) -> list[StoredGame]:
    """A game that is migrated in place leaves a save of itself, which its old version can still play."""
    if not row.revision or ((old := read_save(row.save)).version, old.records) == (new.version, new.records):
        return []
    name = "Before an edit" if old.version == new.version else f"Before version {new.version}"
    return [replace(row, id=_new_id("save"), sort="save", revision=0, save=write_save(old.edited(name=name)))]


def _storable(action: str | Action) -> tuple[Action, str]:
    """The action as it will be read back, so that a replay gets just what the game did."""
    given = Action(action) if isinstance(action, str) else action
    try:
        text = json.dumps({"id": given.id, "params": dict(given.params)}, allow_nan=False)
    except (AttributeError, TypeError, ValueError, RecursionError):
        text = ""
    if not text or not isinstance(given.id, str):
        raise StoryproofError("An action is a choice's id, or an Action whose params are plain JSON values.")
    if len(text) > _LONGEST_ACTION:
        raise StoryproofError(f"An action can have at most {_LONGEST_ACTION:,} characters.")
    return Action(**json.loads(text)), text
