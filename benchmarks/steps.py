"""The cost of a step as a story grows: .venv/bin/python -m benchmarks.steps"""

import json
import random
import tempfile
import time
from pathlib import Path

from benchmarks.stories import long_story
from storyproof import advance, load_campaign, new_game, player_view
from tests.support.scenes import (
    call,
    change,
    choices,
    ending,
    entry,
    formula,
    if_,
    line,
    menu,
    pick,
    pool,
    routine,
    set_of,
    tale,
    text,
    way,
)
from tests.support.stories import flag, number

SIZES, STEPS = (100, 1000, 10_000), 3000


def detective_story(size):
    """Each scene has a roll, inner choices, a call and a pool. Variables and achievements grow with it."""

    def scene(index):
        clue = f"clue{index // 10}"
        steps = [
            line("{cycle: Rain.|More rain.} {name} has {bag}.", "imre"),
            if_(
                ("logic + 2d6 >= 9", change(f"{clue} = true, gold += price * 2")),
                otherwise=[line("Nothing.")],
            ),
            choices(
                "ask",
                pick("press", call("talk", "interview")),
                pick("pay", change("gold -= 20%"), needs=clue),
            ),
            pool(
                "barks", entry("rich", line("Nice coat."), when="gold > 50"), entry("any", line("Evening."))
            ),
        ]
        onward = (way(f"to{gap}", f"n{(index + gap) % size}", "bag += key") for gap in (1, 7))
        return menu(*onward, way("stop", "end", needs="gold < 0"), steps=steps, text="A room.")

    nodes = {f"n{index}": scene(index) for index in range(size)}
    nodes |= {"interview": routine(line("{if gold > 20: Yes.|No.}", "imre")), "end": ending()}
    clues = [f"clue{index}" for index in range(size // 10)]
    variables = {
        "logic": number(2, min=0, max=5),
        "gold": number(10, min=0, max=999, visible=True, label="Gold"),
        "price": formula("logic + 3"),
        "bag": set_of("key", "rope", printable=True),
        "name": text("Ada", printable=True),
        **{clue: flag() for clue in clues},
    }
    return tale(nodes, variables, [(f"all_{clue}", f"{clue} and logic > 4") for clue in clues], cast=["imre"])


def microseconds_a_step(raw, folder):
    """The best of three passes over one walk. The first of them compiles the nodes that it enters."""
    path = Path(folder, "story.json")
    path.write_text(json.dumps(raw))
    campaign, passes = load_campaign(path), []
    for _ in range(3):
        chance, game, start = random.Random(1), new_game(campaign, "1"), time.process_time()
        for _ in range(STEPS):
            offers = [offer.id for offer in player_view(game).choices if offer.enabled]
            game = advance(game, chance.choice(offers)).state if offers else new_game(campaign, "1")
        passes.append((time.process_time() - start) / STEPS * 1e6)
    return f"{min(passes):.0f} ({passes[0]:.0f})"


def main():
    print("A step and its view, CPU µs (with compiling) |", " | ".join(f"{size:,} nodes" for size in SIZES))
    with tempfile.TemporaryDirectory() as folder:
        for title, make in ("Baseline: plain nodes", long_story), ("Scenes with steps", detective_story):
            print(title, *(microseconds_a_step(make(size), folder) for size in SIZES), sep=" | ")


if __name__ == "__main__":
    main()
