"""Seeded small worlds that pass Tier 1, and commands for them, sensible or not."""

import random

from storyproof import Action
from storyproof.kinds.world.kernel.state import handles
from storyproof.kinds.world.modules import MANAGEMENT
from storyproof.validation.validator import check_content
from tests.support.stories import content_of
from tests.support.worlds import at, when, world

WIDTH, HEIGHT = 16, 12
ZONES = ["north", "club", "south"]
SHOPS = ["cafe", "bench", "ride"]
STAFF = ["waiter", "cleaner"]


def random_world(seed):
    rng = random.Random(seed)

    def shop(need):
        entrance = {"side": rng.choice(["north", "east", "south", "west"]), "offset": 0}
        return {
            "footprint": {"width": rng.randint(1, 3), "height": rng.randint(1, 2), "entrances": [entrance]},
            "building": {
                "satisfies": {need: rng.randint(30, 90)},
                "price": rng.randint(0, 9),
                "capacity": rng.randint(1, 3),
                "minutes": rng.randint(1, 8),
                "cost": rng.randint(0, 200),
                "upkeep": rng.randint(0, 9),
                "staffNeeded": rng.choice([0, 0, 1]),
                "mess": rng.randint(0, 20),
                "gives": rng.choice([None, "glad"]),
            },
        }

    def guest(tag):
        rules = {
            "needs": {"hunger": 120, "fun": 90},
            "patience": rng.randint(2, 15),
            "stay": rng.randint(15, 70),
        }
        return {"tags": [tag], "resources": {"coins": rng.randint(5, 60)}, "guest": rules}

    ground = ["grass"] * 12 + ["mud"] * 3 + ["water"]
    raw = world(
        {
            "modules": rng.sample(list(MANAGEMENT), len(MANAGEMENT)),
            "width": WIDTH,
            "height": HEIGHT,
            "ticksPerMinute": rng.choice([1, 1, 2, 3]),
            "day": {"startHour": 22},
            "economy": {"currency": "coins", "funds": 1500},
            "guests": {"mood": "mood", "most": rng.choice([20, 150])},
            "terrains": {"grass": {}, "mud": {"cost": 3}, "water": {"cost": 0, "buildable": False}},
            "zones": {
                "north": {"capacity": rng.randint(2, 30), "effects": {"mood": 12}},
                "club": {"capacity": rng.randint(1, 4), "onlyTags": ["member"]},
                "south": {"openWhen": when("minute < 40"), "refusedTags": rng.choice([None, ["member"]])},
            },
            "stats": {"mood": {}},
            "needs": {"hunger": {}, "fun": {"feltFrom": 10}},
            "resources": {"coins": {}},
            "statuses": {"glad": {"minutes": 7, "effects": {"mood": 30}}},
            "globals": {"storms": {"visible": True}},
            "blueprints": {
                "gate": {"exit": True, "spawn": {"guests": {"member": 1, "tripper": 2}, "perHour": 70}},
                "member": guest("member"),
                "tripper": guest("tripper"),
                **{name: shop(rng.choice(["hunger", "fun"])) for name in SHOPS},
                "waiter": {"staff": {"duty": "serve"}},
                "cleaner": {"staff": {"duty": "clean"}},
            },
            "incidents": {
                "storm": {
                    "chance": 70,
                    "minutes": 25,
                    "rest": 0,
                    "money": -13,
                    "closes": ["ride"],
                    "zone": "north",
                    "effects": {"mood": -5},
                    "gives": "glad",
                    "globals": {"storms": 1},
                }
            },
            "objectives": {
                "busy": {"condition": when("served.cafe >= 3"), "reward": 77},
                "rich": {"condition": when("money >= 100000")},
            },
            "failures": {"broke": {"condition": when("money < -1000"), "minutes": 30}},
            "achievements": {"crowded": {"condition": when("crowd.north >= 2")}},
            "placements": {
                f"{name}_{number}": at(name, rng.randrange(WIDTH), rng.randrange(HEIGHT))
                for number, name in enumerate(["gate"] * 3 + SHOPS * 3 + STAFF * 2)
            },
            "map": {
                "terrain": [" ".join(rng.choices(ground, k=WIDTH)) for _ in range(HEIGHT)],
                "zones": ["north*8 .*3 club*5"] * 4 + [".*16"] * 4 + [".*6 south*10"] * 4,
            },
        }
    )
    for finding in check_content(content_of(raw), 1):
        del raw["campaign"]["content"]["placements"][finding.place.key]
    return raw


def random_command(rng, state):
    slots = state.arrays["life"].nonzero()[0][:20]
    entity = rng.choice([*handles(state.arrays, slots).tolist(), 1 << 16, 9999])
    spot = {"x": rng.randint(-1, WIDTH), "y": rng.randint(-1, HEIGHT), "turns": rng.randrange(4)}
    return rng.choice(
        [
            *[Action("build", {"blueprint": rng.choice(SHOPS), **spot})] * 3,
            Action("demolish", {"entity": entity}),
            Action("set_price", {"entity": entity, "price": rng.randint(-1, 30)}),
            Action(rng.choice(["open", "close"]), {"entity": entity}),
            Action(rng.choice(["open", "close"]), {"zone": rng.choice(ZONES)}),
            Action("hire", {"blueprint": rng.choice([*STAFF, "cafe"]), "zone": rng.choice(ZONES)}),
            Action("fire", {"entity": entity}),
            Action("assign", {"entity": entity, "zone": rng.choice(ZONES)}),
        ]
    )
