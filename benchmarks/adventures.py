"""An adventure's moves and checks, beside the same map with nobody in it but the player.

.venv/bin/python -m benchmarks.adventures
"""

import random
import time
from typing import Any

from storyproof import advance, new_game, player_view
from storyproof.kinds.world.edits.adventure_starter import with_texts_keyed
from storyproof.kinds.world.modules import ADVENTURE
from storyproof.model.content import Content
from storyproof.validation.campaign_json import read_campaign, starter_envelope
from storyproof.validation.validator import check_content, playable_campaign


def dungeon(side: int, rats: int) -> Content:
    """Rooms of 16 × 16, with a door in each wall of the top row and a gap in the others."""
    rng, strings = random.Random(1), dict[str, str]()
    rooms = side // 16
    plain, wall = "floor*15 wall " * rooms, "wall*7 floor wall*8 " * rooms
    spots = [("hero", 1, 1), ("key", 3, 3), *(("door", 16 * each + 15, 7) for each in range(rooms - 1))]
    spots += [("rat", *(16 * rng.randrange(rooms) + rng.randrange(15) for _ in "xy")) for _ in range(rats)]
    records: dict[str, Any] = {
        "terrains": {"floor": {"nameKey": "Floor"}, "wall": {"nameKey": "Wall", "cost": 0}},
        "stats": {"health": {"nameKey": "Health", "initial": 10_000, "max": 10_000}},
        "blueprints": {
            "hero": {"nameKey": "Hero", "actor": {"player": True}},
            "key": {"nameKey": "Key", "item": {}},
            "door": {"nameKey": "Door", "door": {"key": "key"}},
            "rat": {"nameKey": "Rat", "actor": {}, "mind": {"goals": [{"wants": "wander"}]}},
        },
    }
    content = {
        "descriptionKey": "campaign.description",
        "modules": ["terrain", *ADVENTURE],
        "width": side,
        "height": side,
        "combat": {"health": "health"},
        **with_texts_keyed(records, strings),
        "placements": {
            f"p{index}": {"blueprint": key, "x": x, "y": y} for index, (key, x, y) in enumerate(spots)
        },
        "map": {"terrain": [{7: f"floor*{side}", 15: wall}.get(y % 16, plain) for y in range(side)]},
    }
    return read_campaign(starter_envelope("Dungeon", "world-graph", content, strings), "dungeon")


def main() -> None:
    print("map, non-players: ms for a step, for the view, and for Tiers 1 and 2")
    for side, rats in ((64, 0), (64, 20), (512, 0), (512, 499)):
        content = dungeon(side, rats)
        game, stepping, viewing = new_game(playable_campaign(content, "dungeon"), "1"), 0.0, 0.0
        player_view(game)
        for move in ["move:east", "move:west"] * 20:
            began = time.process_time()
            game = advance(game, move).state
            stepping, began = stepping + time.process_time() - began, time.process_time()
            player_view(game)
            viewing += time.process_time() - began
        began = time.process_time()
        check_content(content, 2)
        checking = time.process_time() - began
        print(f"{side} × {side}, {rats}: {stepping * 25:.1f}, {viewing * 25:.1f}, {checking * 1000:.0f}")


if __name__ == "__main__":
    main()
