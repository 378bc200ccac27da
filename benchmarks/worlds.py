"""Ticks a second on 300 × 300 with 50 buildings: .venv/bin/python -m benchmarks.worlds"""

import time
from collections import Counter

from benchmarks.parks import park
from benchmarks.plain_agents import PlainWorld
from storyproof import new_game
from storyproof.kinds.world.kernel.tick import next_tick
from storyproof.validation.validator import playable_campaign

# The park is full well before the warm-up ends. Then a whole day is timed, in which a zone closes.
WARM_UP, TIMED = 900, 4320
COUNTED = ("moved", "queued", "paid")


class EngineWorld:
    def __init__(self, content):
        campaign = playable_campaign(content, "The park")
        self.rules, self.state, self.counts = campaign.rules, new_game(campaign, "1").inner, Counter()

    def step(self):
        self.state = next_tick(self.rules.plan, self.state)
        for event in self.state.events:
            self.counts[event.kind] += len(event.who)

    @property
    def guests(self):
        return range(self.rules.figures(self.state)["guests"])


def measure(name, world):
    """In the process's own time, so that other work on the machine counts for little."""
    for _ in range(WARM_UP):
        world.step()
    world.counts.clear()
    seconds, present = [], []
    for tick in range(TIMED):
        start = time.process_time()
        world.step()
        seconds.append(time.process_time() - start)
        present += [] if tick % 20 else [len(world.guests)]
    rate = TIMED / sum(seconds)
    figures = sum(present) / len(present), rate, 1000 * max(seconds), *map(world.counts.get, COUNTED)
    print(f"| {name} |", *(f"{each:,.0f} |" for each in figures), flush=True)
    return rate


def main():
    print(f"| {TIMED:,} ticks | Guests | Ticks a second | Slowest, ms | Steps | Queued | Paid |")
    print("|---" * 7 + "|")
    engine = measure("Engine", EngineWorld(park(1000)))
    crowded = measure("Engine", EngineWorld(park(10_000)))
    plain = measure("An object and A* for each guest", PlainWorld(park(1000)))
    print(f"\nThe engine is {engine / plain:.1f} times as fast as the baseline.")
    print(f"Ten times the guests cost {engine / crowded:.1f} times as much.")


if __name__ == "__main__":
    main()
