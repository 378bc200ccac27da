"""The terminal's loop: a line is a move or a command."""

from collections.abc import Callable, Sequence

from storyproof.base.errors import StoryproofError
from storyproof.base.wording import counted, quoted
from storyproof.cli.terminal.screen import Screen, prose, words
from storyproof.cli.terminal.typed import action_in, number_in, offer_abridged, offer_named
from storyproof.games.info import GameInfo
from storyproof.games.service import Games
from storyproof.play.cues import answer_hint
from storyproof.runtime.kind import Action
from storyproof.runtime.view import Award, View

_HELP = {
    "1, 2, …": "Take that choice. Its words or its id will do too",
    "look": "Show the scene again. In an adventure it is a move, and “l” only shows",
    "stats": "Show your stats",
    "achievements": "Show what you have earned, in this game and before",
    "actions": "List the moves that you type out, where a game has them",
    "save [NAME]": "Keep this moment to come back to",
    "saves": "List your saves",
    "load [NAME]": "Go back to a save, by its name or number, or to the latest",
    "resume": "Go on with your last unfinished game",
    "new": "Start again",
    "quit": "Stop. Every move is kept",
    "/cues": "Show or hide each line's id, tags and commands",
    "/save, /quit": "At a question, all that you type is the answer, so put “/” before a command",
}
_SHORT = {"?": "help", "h": "help", "l": "look", "q": "quit", "exit": "quit", "restart": "new"}


class Player:
    _game: GameInfo
    _view: View

    def __init__(self, games: Games, packs: Sequence[str], seed: str | None) -> None:
        self._games, self._packs, self._seed = games, packs, seed
        (self._campaign,) = games.list_campaigns()
        self._screen = Screen()
        self._is_introduced = False
        self._commands: dict[str, Callable[[], object]] = {
            "help": self._help,
            "look": self._look,
            "stats": lambda: self._screen.stats(self._view.stats),
            "achievements": self._achievements,
            "actions": self._actions,
            "saves": self._saves,
            "resume": self._resume,
            "new": self._new,
        }

    def play(self, resume: bool, save: str | None) -> None:
        if save is not None:
            self._load(save)
        else:
            (self._resume if resume else self._new)()
        while (typed := self._screen.ask()) is not None and self._command_in(typed) != ("quit", ""):
            try:
                if typed:
                    self._obey(typed)
            except StoryproofError as error:
                self._screen.note(str(error), "red")
        if self._game.moves and not self._game.ended:
            self._screen.note("Your game is kept. Play with --resume to go on.")

    def _command_in(self, typed: str) -> tuple[str, str]:
        """The word that may name a command, and the rest. At a question, a command needs its slash."""
        if self._view.prompt and not typed.startswith("/"):
            return "", typed
        first, _, rest = typed.removeprefix("/").partition(" ")
        return _SHORT.get(first.lower(), first.lower()), rest

    def _obey(self, typed: str) -> None:
        (word, rest), choices = self._command_in(typed), self._view.choices
        if typed.lower() == "/cues":
            self._screen.shows_cues = not self._screen.shows_cues
            self._look()
        elif self._view.prompt and (not typed.startswith("/") or typed.startswith("//")):
            self._move(Action(self._view.prompt.id, {"answer": typed.removeprefix("/")}))
        elif (number := number_in(typed)) is not None and choices:
            if not 1 <= number <= len(choices):
                raise StoryproofError(f"Choose a number from 1 to {len(choices)}.")
            self._move(choices[number - 1].id)
        elif typed.lower() == "look" and self._looks_for_things():
            self._move("look")
        elif not rest and word in self._commands:
            self._commands[word]()
        # “Save the cat” is a choice if it is offered, and “save” alone never is.
        elif (offer := offer_named(typed, choices)) and (rest or word not in ("save", "load")):
            self._move(offer.id)
        elif word in ("save", "load"):
            (self._save if word == "save" else self._load)(rest.strip())
        elif self._view.prompt:
            raise StoryproofError("There is no such command. To start an answer with “/”, type “//”.")
        elif self._looks_for_things():
            self._adventure(typed)
        else:
            self._move(action_in(typed, self._games.actions(self._game.id)))

    def _adventure(self, typed: str) -> None:
        """Handles the commands that players of text adventures type out of habit."""
        if typed.lower() in ("i", "inventory"):
            self._screen.stats(self._view.stats)
        elif typed.lower() in ("north", "east", "south", "west"):
            self._move(f"move:{typed.lower()}")
        elif offer := offer_abridged(typed, self._view.choices):
            self._move(offer.id)
        else:
            self._move(action_in(typed, self._games.actions(self._game.id)))

    def _looks_for_things(self) -> bool:
        """An adventure's “look” is a move. A story's choice may have that id without the player knowing."""
        return self._campaign.kind == "world-graph" and any(
            offer.id == "look" for offer in self._view.choices
        )

    def _move(self, action: str | Action) -> None:
        result = self._games.submit(self._game.id, action, moves=self._game.moves)
        if why := result.rejection:
            hint = {"unknown_action": "help", "session_ended": "help", "invalid_params": "actions"}.get(
                why.code
            )
            self._screen.line(prose(why.message, "red"), words(f" Try “{hint}”." if hint else "", "dim"))
            if result.game.moves == self._game.moves:
                if self._view.prompt:
                    self._screen.note(answer_hint(self._view.prompt))
                return
        self._game, self._view = result.game, result.view
        self._screen.view(self._view, result.unlocked)
        self._say_if_over()

    def _enter(self, game: GameInfo, how: str = "") -> None:
        screen, self._game, self._view = self._screen, game, self._games.view(game.id)
        screen.words = self._games.words(game.id)
        if not self._is_introduced:
            self._is_introduced = True
            screen.note(game.title, "bold underline")
            if notice := screen.words["content_notice"]:
                screen.note(notice)
            screen.note("Type a number to choose, or “help”.")
            if screen.is_interactive and not how and self._unfinished():
                screen.note("You have an unfinished game. Type “resume” to go on with it.", "yellow")
        for remark in filter(None, (how, game.notice)):
            screen.note(remark, "yellow")
        self._look()
        if self._games.actions(game.id):
            screen.note("There is more to do: “actions” lists it.")

    def _look(self) -> None:
        self._screen.view(self._view)
        self._say_if_over()

    def _say_if_over(self) -> None:
        if self._view.prompt:
            return
        if not any(offer.enabled for offer in self._view.choices) and not self._games.actions(self._game.id):
            stuck = "" if self._view.ending else "There is no way on from here. "
            self._screen.note(f"{stuck}Type “new”, “load” or “quit”.")

    def _new(self) -> None:
        self._enter(self._games.create(self._campaign.id, seed=self._seed, packs=self._packs))

    def _unfinished(self) -> GameInfo | None:
        current = self._game.id if self._is_introduced else ""
        games = self._games.list_games()
        return next((game for game in games if game.moves and not game.ended and game.id != current), None)

    def _resume(self) -> None:
        if (game := self._unfinished()) is None:
            raise StoryproofError(
                f"You have no {'other ' * self._is_introduced}unfinished game of this campaign."
            )
        game = self._games.resume(game.id, packs=self._packs or None)
        self._enter(game, f"Resumed after {counted(game.moves, 'move')}.")

    def _save(self, name: str) -> None:
        save = self._games.save(self._game.id, name or f"After {counted(self._game.moves, 'move')}")
        self._screen.note(f"Saved as {quoted(save.name)}.", "green")

    def _numbered_saves(self) -> list[GameInfo]:
        """Oldest first, so that a save keeps its number."""
        return self._games.list_saves()[::-1]

    def _saves(self) -> None:
        saves = self._numbered_saves()
        self._screen.rows(
            (words(f"{number:2}.", "bold"), words(_about(info))) for number, info in enumerate(saves, 1)
        )
        self._screen.note("Type “load” and a number or a name." if saves else "You have no saves yet.")

    def _load(self, name: str) -> None:
        saves, wanted = self._numbered_saves(), " ".join(name.casefold().split())
        found = [info for info in saves if wanted in ("", info.name.casefold(), info.id)]
        if not found and (number := number_in(name)):
            found = saves[number - 1 : number]
        if not found:
            raise StoryproofError(
                f"There is no save {quoted(name)}; “saves” lists them." if saves else "You have no saves yet."
            )
        game = self._games.load(found[-1].id, packs=self._packs or None)
        self._enter(game, f"Loaded {quoted(found[-1].name or found[-1].id)}.")

    def _achievements(self) -> None:
        now = self._view.achievements
        others = (earned for earned in self._games.profile() if earned.id not in {award.id for award in now})
        before = [Award(earned.id, earned.name, earned.description) for earned in others]
        self._screen.awards("In this game", now)
        self._screen.awards("In other games", before)
        if not now and not before:
            self._screen.note("You have no achievements yet.")

    def _actions(self) -> None:
        self._screen.forms(forms := self._games.actions(self._game.id))
        self._screen.note(
            "Give the values in order, or as name=value." if forms else "Here the numbered choices are all."
        )

    def _help(self) -> None:
        self._screen.rows((words(f"{name:12}", "bold"), words(does)) for name, does in _HELP.items())


def _about(save: GameInfo) -> str:
    facts = (
        counted(save.moves, "move"),
        f"{save.changed.astimezone():%Y-%m-%d %H:%M}",
        f"version {save.version}",
        *save.packs,
        *(() if save.replayable else ("carried over",)),
    )
    return f"{save.name or 'Unnamed'} ({', '.join(facts)})"
