"""Many seeded games of a story, each choosing at random among what it may."""

import statistics
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from storyproof.core.content import Content
from storyproof.core.game import Campaign, GameState, advance, new_game
from storyproof.core.progress import Progress
from storyproof.core.rng import stream
from storyproof.kinds.story.gates import is_enabled, shown_choices
from storyproof.kinds.story.schema import NODES, EndingNode

MOST_RUNS = 1_000_000
_LEAST_PATIENCE = 1000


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
    unfinished: int = 0
    # How many games ended after each number of choices.
    lengths: Counter[int] = field(default_factory=Counter)
    # How many games entered each node, and unlocked each achievement.
    visits: Counter[str] = field(default_factory=Counter)
    achievements: Counter[str] = field(default_factory=Counter)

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
            "length": self.length,
            "lengths": table(self.lengths),
            "visits": table(self.visits),
            "achievements": table(self.achievements),
        }


def open_choices(content: Content, game: GameState) -> list[str]:
    state = game.inner
    return [
        choice.id for choice in shown_choices(content[NODES][state.node], state) if is_enabled(choice, state)
    ]


def autoplay(content: Content, campaign: Campaign, runs: int, seed: str, progress: Progress) -> Autoplay:
    endings = Counter({node.ending_id: 0 for node in content[NODES].values() if isinstance(node, EndingNode)})
    result = Autoplay(runs, seed, max(_LEAST_PATIENCE, 2 * len(content[NODES])), endings)
    for number in range(runs):
        progress("Playing", number / runs)
        game = new_game(campaign, f"{seed}-{number}")
        whim = stream(game.seed, "autoplay")
        for _ in range(result.patience):
            if not (choices := open_choices(content, game)):
                break
            game = advance(game, choices[whim.below(len(choices))]).state
        state = game.inner
        if state.ending is not None:
            result.endings[state.ending] += 1
            result.lengths[len(game.log)] += 1
        elif open_choices(content, game):
            result.unfinished += 1
        else:
            result.stuck[state.node] += 1
        result.visits.update(state.visited.keys())
        result.achievements.update(state.unlocked.keys())
    return result
