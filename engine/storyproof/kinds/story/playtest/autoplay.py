"""Many seeded games of a story, each choosing at random among what it may."""

import statistics
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from storyproof.base.progress import Progress
from storyproof.base.rng import stream
from storyproof.base.wording import humanized, quoted
from storyproof.kinds.story.compiler.story import compile_story
from storyproof.kinds.story.playtest.loop_detection import LoopDetector
from storyproof.kinds.story.playtest.player_actions import PlayerActions
from storyproof.kinds.story.schema import NODES
from storyproof.model.content import Content
from storyproof.model.editor_state import node_title
from storyproof.narrative.program import End, Program
from storyproof.runtime.game import Campaign, GameState, advance, new_game

_LEAST_PATIENCE = 1000
# A game that makes so many choices and meets no new node may be in a closed loop.
_IDLE_CHOICES = 10


class OutcomeRow(NamedTuple):
    name: str
    games: int
    # None for games that did not end.
    ending: str | None = None


@dataclass
class Autoplay:
    runs: int
    seed: str
    # A game that has made this many choices is given up.
    patience: int
    # Every ending of the story, reached or not.
    endings: Counter[str]
    # By the node at which no choice could be taken.
    stuck: Counter[str] = field(default_factory=Counter)
    # The other games that did not end, by where they were: with no way out for certain, with every open
    # choice refused by the settle guard, or still going round when patience ran out.
    trapped: Counter[str] = field(default_factory=Counter)
    refused: Counter[str] = field(default_factory=Counter)
    given_up: Counter[str] = field(default_factory=Counter)
    # How many games ended after each number of choices.
    lengths: Counter[int] = field(default_factory=Counter)
    # How many games entered each node, and unlocked each achievement.
    visits: Counter[str] = field(default_factory=Counter)
    achievements: Counter[str] = field(default_factory=Counter)

    @property
    def unfinished(self) -> int:
        return self.trapped.total() + self.refused.total() + self.given_up.total()

    def rows(self, content: Content) -> list[OutcomeRow]:
        """How the games came out, the commonest first."""
        mishaps = (
            ("Stuck at", self.stuck),
            ("Trapped in a loop at", self.trapped),
            ("Refused by the settle guard at", self.refused),
            (f"No end in {self.patience:,} choices, mostly at", self.given_up),
        )
        rows = [
            OutcomeRow(f"{words} {quoted(node_title(content, key))}", games)
            for words, counts in mishaps
            for key, games in counts.items()
        ]
        rows += [OutcomeRow(humanized(name), games, name) for name, games in self.endings.items()]
        return sorted(rows, key=lambda row: -row.games)

    @property
    def length(self) -> dict[str, int] | None:
        if not self.lengths:
            return None
        return {
            "min": min(self.lengths),
            "median": statistics.median_low(self.lengths.elements()),
            "max": max(self.lengths),
        }

    def as_json(self) -> dict[str, Any]:
        def table(counts: Counter[Any]) -> dict[str, int]:
            return {str(key): count for key, count in sorted(counts.items()) if count}

        return {
            "runs": self.runs,
            "seed": self.seed,
            "endings": table(self.endings),
            "endingsNotSeen": sorted(name for name, count in self.endings.items() if not count),
            "stuck": table(self.stuck),
            "unfinished": self.unfinished,
            "trapped": table(self.trapped),
            "refused": table(self.refused),
            "givenUp": table(self.given_up),
            "length": self.length,
            "lengths": table(self.lengths),
            "visits": table(self.visits),
            "achievements": table(self.achievements),
        }


def autoplay(content: Content, campaign: Campaign, runs: int, seed: str, progress: Progress) -> Autoplay:
    program = compile_story(content)
    endings = Counter(
        {block.exit.ending: 0 for block in program.blocks.values() if isinstance(block.exit, End)}
    )
    result = Autoplay(runs, seed, max(_LEAST_PATIENCE, 2 * len(content[NODES])), endings)
    player = _Player(program, result)
    for number in range(runs):
        progress(f"Playing game {number + 1:,} of {runs:,}", number / runs)
        state = player.play(new_game(campaign, f"{seed}-{number}")).inner
        result.visits.update(state.visited.keys())
        result.achievements.update(state.unlocked.keys())
    return result


class _Player:
    def __init__(self, program: Program, result: Autoplay) -> None:
        self._result, self._actions = result, PlayerActions(program)
        self._loops = LoopDetector(program, self._actions)
        self._played = 0

    def play(self, game: GameState) -> GameState:
        """Counts how the game comes out, and gives its last state."""
        result, chooser = self._result, stream(game.seed, "autoplay")
        refused: set[int] = set()
        stops: set[str] = set()
        met = 0
        for count in range(result.patience):
            if not (choices := self._actions.at(game.inner)):
                break
            stops.add(game.inner.node)
            if not count % _IDLE_CHOICES:
                if (
                    met == len(game.inner.visited)
                    and not refused
                    and (node := self._loops.node_of(game, self._played))
                ):
                    result.trapped[node] += 1
                    return game
                met = len(game.inner.visited)
            # A refused step leaves the dice as they were, so it would be refused again.
            if (choice := chooser.below(len(choices))) in refused:
                continue
            step = advance(game, choices[choice])
            self._played += 1
            game, refused = step.state, refused | {choice} if step.rejection else set()
            if len(refused) == len(choices):
                result.refused[game.inner.node] += 1
                return game
        state = game.inner
        if state.ending is not None:
            result.endings[state.ending] += 1
            result.lengths[len(game.log)] += 1
        elif self._actions.at(state):
            result.given_up[max(sorted(stops), key=state.visited.__getitem__)] += 1
        else:
            result.stuck[state.node] += 1
        return game
