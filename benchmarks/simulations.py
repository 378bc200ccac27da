"""1,000 full games of the sample by bots: .venv/bin/python -m benchmarks.simulations"""

import os
import time
from pathlib import Path

from storyproof import advance, new_game, player_view
from storyproof.kinds.simulation.playtest.bot_games import BotTable, game_seed
from storyproof.kinds.simulation.playtest.bot_pool import play_bots, usable_cores
from storyproof.project.folder import open_project
from storyproof.validation.validator import playable_campaign

GAMES, BASELINE_GAMES, TARGET_SECONDS = 1000, 10, 30
# The dearest style, and one that lasts the whole year.
STYLE = "goal_seeking"
SAMPLE = Path(__file__).parents[1] / "campaigns/rent-is-due"


def measure(name, games, work):
    """`work` gives the weeks played. The processor's time counts the workers' too."""
    began, spent = time.monotonic(), sum(os.times()[:4])
    weeks = work()
    seconds, spent = time.monotonic() - began, sum(os.times()[:4]) - spent
    print(
        f"| {name} | {games:,} | {weeks:,} | {seconds:.1f} | {spent:.1f} | {1000 * spent / games:.1f} |",
        flush=True,
    )
    return seconds


def as_a_client(campaign, playthroughs):
    """The baseline: games that are already decided, played through the API with a view after each action."""
    weeks = 0
    for playthrough in playthroughs:
        game = new_game(campaign, playthrough.seed)
        for action in playthrough.actions:
            player_view(game := advance(game, action).state)
        weeks += game.inner.week
    return weeks


def main():
    content, cores = open_project(SAMPLE).content, usable_cores()
    campaign, table = playable_campaign(content, "The sample"), BotTable(content)
    decided = [table.playthrough(STYLE, game_seed("1", number + 1)) for number in range(BASELINE_GAMES)]

    def bots(**options):
        return lambda: play_bots(content, GAMES, **options).total.lived.total()

    print("| | Games | Weeks | Seconds | CPU seconds | CPU ms a game |\n|---|---|---|---|---|---|")
    measure("Baseline: the API, with views", BASELINE_GAMES, lambda: as_a_client(campaign, decided))
    measure("Goal-seeking bots, 1 core", GAMES, bots(styles=[STYLE], cores=1))
    seconds = measure(f"Goal-seeking bots, {cores} cores", GAMES, bots(styles=[STYLE]))
    measure(f"All four styles, {cores} cores", GAMES, bots())
    print(f"The target of {TARGET_SECONDS} s is {'met' if seconds <= TARGET_SECONDS else 'MISSED'}.")


if __name__ == "__main__":
    main()
