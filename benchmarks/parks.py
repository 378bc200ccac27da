"""A large seeded world that uses every module."""

import random

import numpy as np

from storyproof.kinds.world.modules import MANAGEMENT
from storyproof.kinds.world.rows import encode
from storyproof.validation.campaign_json import read_campaign, starter_envelope

SIDE, BUILDINGS, BLOCK = 300, 50, 30
TERRAINS = {"grass": 2, "path": 1, "sand": 3, "water": 0}
NEEDS = {"hunger": 20, "thirst": 24, "toilet": 16, "boredom": 28, "tiredness": 12}
# Five by five zones of 60 tiles a side.
ZONES = [f"zone_{number:02}" for number in range(25)]


def _is(field, operator, value):
    return {"field": field, "operator": operator, "value": value}


def _named(records):
    return {key: {"nameKey": "campaign.title", **each} for key, each in records.items()}


def _terrain(rng):
    """Lakes and dunes, under a grid of paths."""
    y, x = np.mgrid[:SIDE, :SIDE]
    grid = np.zeros((SIDE, SIDE), np.int16)
    for name in ["sand", "water"] * 45:
        inside = np.hypot(x - rng.randrange(SIDE), y - rng.randrange(SIDE)) < rng.randint(4, 13)
        grid[inside] = list(TERRAINS).index(name)
    grid[(x % BLOCK == 15) | (y % BLOCK == 15)] = list(TERRAINS).index("path")
    return grid


def _lots(terrain, rng):
    """At most one in each square between the paths, anywhere on its grass."""
    corners = [(x, y) for x in range(15, SIDE - BLOCK, BLOCK) for y in range(15, SIDE - BLOCK, BLOCK)]
    for left, top in rng.sample(corners, BUILDINGS):
        spots = [(left + across, top + down) for across in range(1, 24) for down in range(4, 29)]
        yield rng.choice([(x, y) for x, y in spots if not terrain[y - 3 : y + 1, x : x + 6].any()])


def _zones(scale):
    rules = [
        {"effects": {"mood": 2}},
        {"capacity": 60 * scale, "effects": {"thirst": 5}},
        {"effects": {"boredom": -4}},
    ]
    zones = {key: rules[number % 3] for number, key in enumerate(ZONES)}
    zones[ZONES[0]] = {"onlyTags": ["member"], "capacity": 30 * scale, "effects": {"mood": 5}}
    zones[ZONES[4]] = {"refusedTags": ["family"]}
    zones[ZONES[24]] = {"openWhen": _is("hour", "less_than", 14)}
    return zones


def _blueprints(scale):
    guests = {
        name: {"tags": [name], "resources": {"money": 150}, "guest": {"needs": NEEDS, "stay": 480}}
        for name in ("family", "member", "tripper")
    }
    shops = {
        f"{need}_shop": {
            "footprint": {"width": 4, "height": 3, "entrances": [{"side": "south", "offset": 1}]},
            "building": {
                "satisfies": {need: 70},
                "capacity": 4 * scale,
                "upkeep": 5,
                "staffNeeded": 1,
                "mess": 1,
                "gives": "content" if need == "hunger" else None,
            },
        }
        for need in NEEDS
    }
    spawn = {"guests": dict.fromkeys(guests, 1), "perHour": 60 * scale}
    staff = {"server": {"staff": {"duty": "serve"}}, "cleaner": {"staff": {"duty": "clean"}}}
    return guests | shops | staff | {"gate": {"exit": True, "spawn": spawn}}


def park(guests):
    """It fills up to so many guests. Its zones and buildings hold more in step with them."""
    rng, scale = random.Random(1), max(guests // 1000, 1)
    terrain = _terrain(rng)
    gates = [(75, 15), (225, 285), (15, 225), (285, 135)]
    placements = {f"gate_{x}": {"blueprint": "gate", "x": x, "y": y} for x, y in gates}
    for number, (x, y) in enumerate(_lots(terrain, rng)):
        shop = f"{list(NEEDS)[number % len(NEEDS)]}_shop"
        placements[f"shop_{number}"] = {"blueprint": shop, "x": x + 2, "y": y - 3}
        placements[f"server_{number}"] = {"blueprint": "server", "x": x, "y": y}
        placements |= {} if number % 2 else {f"cleaner_{number}": {"blueprint": "cleaner", "x": x, "y": y}}
    zones = np.add.outer(np.arange(SIDE) // 60 * 5, np.arange(SIDE) // 60)
    tables = {
        "terrains": {name: {"cost": cost} for name, cost in TERRAINS.items()},
        "zones": _zones(scale),
        "stats": {"mood": {"initial": 60}},
        "needs": {name: {} for name in NEEDS},
        "resources": {"money": {}},
        "statuses": {"content": {"effects": {"mood": 2}}},
        "blueprints": _blueprints(scale),
        "incidents": {
            "shower": {"chance": 40, "minutes": 30, "rest": 60, "effects": {"mood": -2}, "arrivals": 80},
            "power_cut": {"chance": 20, "minutes": 20, "closes": ["boredom_shop"], "money": -100},
        },
        "objectives": {"rich": {"condition": _is("money", "greater_than", 10**9)}},
        "failures": {"hated": {"condition": _is("satisfaction", "less_than", 1), "minutes": 600}},
        "achievements": {"crowded": {"condition": _is(f"crowd.{ZONES[12]}", "greater_than", 5000)}},
    }
    content = {
        "descriptionKey": "campaign.description",
        "modules": list(MANAGEMENT),
        "width": SIDE,
        "height": SIDE,
        "ticksPerMinute": 3,
        "day": {},
        "economy": {"currency": "money"},
        "guests": {"mood": "mood", "most": guests},
        **{name: _named(records) for name, records in tables.items()},
        "placements": placements,
        "map": {
            "terrain": [encode(row, list(TERRAINS)) for row in terrain],
            "zones": [encode(row, ZONES) for row in zones],
        },
    }
    return read_campaign(starter_envelope("Park", "world-graph", content, {}), "park.json")
