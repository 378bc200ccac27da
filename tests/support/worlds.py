"""Worlds for tests, written with only what matters to each, and a way to play them."""

import json
import tomllib

from storyproof import Action, advance, new_game
from storyproof.kinds.world.edits.starter import starter_world
from storyproof.kinds.world.kernel.access import Now
from storyproof.kinds.world.kernel.state import POINT, slot_of
from storyproof.kinds.world.modules import MANAGEMENT
from storyproof.kinds.world.modules.economy import ACCOUNTS, BOOKS
from storyproof.kinds.world.schema import TABLES
from storyproof.validation.campaign_json import starter_envelope
from storyproof.validation.catalogue import catalogue
from storyproof.validation.validator import playable_campaign
from tests.support.stories import ROOT, content_of, text_of

_SIGNS = {">=": "greater_or_equal", "<": "less_than", "==": "equals"}
_CATALOGUE = tomllib.loads((ROOT / "engine/storyproof/kinds/world/checks/catalogue.toml").read_text("utf-8"))
OF_WORLDS = [catalogue()[code] for code in _CATALOGUE]
HUT = {"width": 1, "height": 1, "entrances": [{"side": "south", "offset": 0}]}


def when(text):
    field, sign, value = text.split()
    return {"field": field, "operator": _SIGNS[sign], "value": json.loads(value)}


def at(blueprint, x, y=1):
    return {"blueprint": blueprint, "x": x, "y": y}


def merged(base, patch):
    """As a JSON merge patch."""
    if not isinstance(patch, dict):
        return patch
    base = base if isinstance(base, dict) else {}
    changed = {key: merged(base.get(key), each) for key, each in patch.items()}
    return {key: each for key, each in (base | changed).items() if each is not None}


def world(content):
    """A whole file, in which each record is named after its id."""
    content, strings = merged({"descriptionKey": "campaign.description"}, content), {}
    for table in content.keys() & TABLES.keys() - {"placements"}:
        for key, record in content[table].items():
            record["nameKey"] = f"{table}.{key}"
            strings[record["nameKey"]] = key.capitalize()
    return json.loads(
        json.dumps(starter_envelope("A test", "world-graph", content, dict(sorted(strings.items()))))
    )


def starter(patch):
    raw = json.loads(text_of(starter_world("Test")))
    return content_of(merged(raw, {"campaign": {"content": patch}}))


# Ann is hungry, and stands four steps from the kiosk's door. The porch is one tile, so nobody strolls in it.
_LANE = {
    "modules": list(MANAGEMENT),
    "width": 8,
    "height": 2,
    "day": {},
    "economy": {"currency": "coins", "funds": 100},
    "guests": {"mood": "mood"},
    "terrains": {"grass": {}, "path": {"buildable": False}},
    "zones": {"porch": {}, "hall": {}, "bar": {}},
    "stats": {"mood": {}},
    "needs": {"hunger": {}},
    "resources": {"coins": {}},
    "blueprints": {
        "gate": {"exit": True, "spawn": {"guests": {"visitor": 1}, "perHour": 0}},
        "visitor": {
            "tags": ["adult"],
            "stats": {"hunger": 50},
            "resources": {"coins": 20},
            "guest": {"patience": 15, "stay": 600, "variety": 0},
        },
        "kiosk": {"footprint": HUT, "building": {"satisfies": {"hunger": 40}, "capacity": 1, "cost": 30}},
        "waiter": {"staff": {"duty": "serve", "cost": 20, "wage": 7}},
        "cleaner": {"staff": {"duty": "clean", "cleaning": 60}},
    },
    "placements": {"ann": at("visitor", 0), "gate": at("gate", 0), "kiosk": at("kiosk", 4, 0)},
    "map": {"terrain": ["grass*8", "path*8"], "zones": [".*8", "porch hall*3 bar*4"]},
}


def lane(kiosk=None, visitor=None, **patch):
    """`kiosk` and `visitor` change the parts `building` and `guest` of those blueprints."""
    parts = {"kiosk": {"building": kiosk or {}}, "visitor": {"guest": visitor or {}}}
    return world(merged(merged(_LANE, {"blueprints": parts}), patch))


class Game:
    """Played through the public API."""

    def __init__(self, raw, seed="1"):
        self.campaign = playable_campaign(content_of(raw), "world.json")
        self.plan, self.game = self.campaign.rules.plan, new_game(self.campaign, seed)

    @property
    def state(self):
        return self.game.inner

    @property
    def now(self):
        return Now.of(self.plan, self.state)

    @property
    def books(self):
        return {name: each for name, each in zip(ACCOUNTS, self.now[BOOKS].tolist(), strict=True) if each}

    @property
    def log(self):
        return [(each.tick, each.code, each.key) for each in self.state.log]

    def tries(self, action, **params):
        """The code of the refusal, if there is one."""
        step = advance(self.game, Action(action, params))
        assert not step.rejection or (step.state is self.game and step.rejection.message)
        self.game = step.state
        return step.rejection and step.rejection.code

    def do(self, action, **params):
        assert self.tries(action, **params) is None
        return self

    def to(self, tick):
        return self.do("advance", ticks=tick - self.state.tick)

    def read(self, *fields):
        values = [self.now.read(each) for each in fields]
        return values[0] if len(values) == 1 else values

    def of(self, placed, column):
        """Stats in points. None once it is gone."""
        if (slot := slot_of(self.state.arrays, self.plan.numbers["placements"][placed])) is None:
            return None
        value = int(self.now[column][slot])
        return value / POINT if column.startswith("stat.") or column.endswith("dirt") else value

    def tile(self, placed):
        return self.plan.cells.tile(self.of(placed, "cell"))

    def ticks_of(self, kind, until):
        """Plays on. A tick is listed once for each entity that the event is about."""
        found = []
        while self.state.tick < until:
            self.do("advance")
            found += [self.state.tick for each in self.state.events if each.kind == kind for _ in each.who]
        return found
