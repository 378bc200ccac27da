"""The games of a simulation in which a line is looked for."""

from collections.abc import Iterator, Sequence
from functools import partial

from storyproof.kinds.simulation.actions import ADD
from storyproof.kinds.simulation.playtest.bot_games import BotTable
from storyproof.kinds.simulation.playtest.bots import STYLES
from storyproof.model.content import Content
from storyproof.play.line_search import SEEDS, LineSearch, Moment
from storyproof.play.replay import play
from storyproof.runtime.game import player_view
from storyproof.runtime.kind import Action
from storyproof.runtime.playthrough import Playthrough
from storyproof.validation.validator import campaign_from_checked

# A plan looks much the same after each addition, so only a game's first few are looked at.
_PLANS_SEEN = 12


class SimulationLineSearch(LineSearch):
    shown_by_name = ("jobs", "courses", "homes", "items", "activities", "places", "people")

    def moments(self, content: Content, saved: Sequence[Playthrough]) -> Iterator[Moment]:
        campaign, bots = campaign_from_checked(content), BotTable(content)
        made_up = (bots.playthrough(style, str(seed)) for seed in range(1, SEEDS + 1) for style in STYLES)
        for game in (playthrough for games in (saved, made_up) for playthrough in games):
            taken: list[Action] = []
            for action, step in zip((None, *game.actions), play(campaign, game), strict=False):
                if step.rejection:
                    continue
                taken += [action] if action else []
                if not (action and action.id.startswith(ADD) and len(taken) > _PLANS_SEEN):
                    yield (
                        player_view(step.state),
                        partial(Playthrough, game.seed, tuple(taken), packs=game.packs),
                    )


PART = SimulationLineSearch()
