"""Resuming a stored game beside replaying its moves: .venv/bin/python -m benchmarks.games"""

import json
import tempfile
import time
from pathlib import Path

from benchmarks.stories import long_story
from storyproof import Games, advance, load_campaign, new_game

RESORT = Path(__file__).parents[1] / "campaigns/beach-resort"


def timed(work):
    start = time.process_time()
    work()
    return (time.process_time() - start) * 1000


def measure(title, path, store, moves):
    games, taken = Games(path, store=store), []
    game = games.create(games.list_campaigns()[0].id, seed="1").id

    def play():
        view = games.view(game)
        while len(taken) < moves and not view.ending:
            taken.append(view.choices[0].id)
            view = games.submit(game, taken[-1]).view

    def replay():
        state = new_game(campaign, "1")
        for action in taken:
            state = advance(state, action).state

    playing = timed(play) / len(taken)
    games, campaign = Games(path, store=store), load_campaign(path)
    first, again = (timed(lambda: games.resume(game)) for _ in range(2))
    print(
        f"{title}, {len(taken):,} moves, CPU ms: a stored move {playing:.1f}; the first resume {first:.0f}, "
        f"the next {again:.1f}; replaying {timed(replay):.0f}"
    )


def main():
    with tempfile.TemporaryDirectory() as scratch:
        store, story = Path(scratch, "games.sqlite"), Path(scratch, "long.json")
        story.write_text(json.dumps(long_story(10_000)))
        measure("10,000 nodes", story, store, 1000)
        measure("Beach Resort, by the hour", RESORT, store, 24)


if __name__ == "__main__":
    main()
