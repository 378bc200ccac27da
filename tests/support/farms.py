"""Farms for tests, drawn as pictures, and scripts for any world."""

import random
import tomllib
from itertools import groupby

from storyproof import Action
from storyproof.kinds.world.modules import FARMING
from storyproof.kinds.world.modules.farming.fields import STAGE, Fields
from storyproof.play.replay import play
from storyproof.runtime.playthrough import read_playthrough
from storyproof.validation.catalogue import catalogue
from storyproof.validation.validator import playable_campaign
from tests.support.adventures import Play, cond
from tests.support.stories import ROOT, content_of
from tests.support.worlds import at, merged, world

SAMPLE = ROOT / "campaigns/millers-order"
_CATALOGUE = ROOT / "engine/storyproof/kinds/world/checks/farming_catalogue.toml"
OF_FARMS = [catalogue()[code] for code in tomllib.loads(_CATALOGUE.read_text("utf-8"))]
# It is always 17 °C with 1 mm of rain an hour, so oats have their warmth in 6 hours and their rain in 3.
_FARM = {
    "modules": ["day", "terrain", "economy", *FARMING, "objectives"],
    "day": {},
    "economy": {"currency": "coins", "funds": 100},
    "weather": {"coldest": 17, "warmest": 17, "swing": 0, "variety": 0},
    "resources": {"coins": {}},
    "terrains": {
        "track": {},
        "wall": {"cost": 0},
        "loam": {"soil": {}},
        "sand": {"soil": {"fertility": 50, "moisture": 25}},
    },
    "zones": {"plot": {"field": {}}},
    "weathers": {"drizzle": {"rain": 1, "looks": "rain"}},
    "crops": {"oats": {"base": 5, "warmth": 3, "rain": 3, "yield": 3, "seed": 2, "price": 5}},
    "blueprints": {"tractor": {"vehicle": {"width": 1}}},
}
_GROUND = {"#": "wall", "p": "loam", "l": "loam", "s": "sand"}


def _rows(picture, name_of):
    return [
        " ".join(f"{name}*{len(list(run))}" for name, run in groupby(map(name_of, row))) for row in picture
    ]


def farm(picture="T.ppp ..ppp", oats=None, tractor=None, **patch):
    """T is a tractor, p and s are loam and sand in the field, and l is loam outside it."""
    picture = picture.split()
    tiles = [(x, y) for y, row in enumerate(picture) for x, each in enumerate(row) if each == "T"]
    drawn = {
        "width": len(picture[0]),
        "height": len(picture),
        "crops": {"oats": oats or {}},
        "blueprints": {"tractor": {"vehicle": tractor or {}}},
        "placements": {"tractor" + "_" * number: at("tractor", *tile) for number, tile in enumerate(tiles)},
        "map": {
            "terrain": _rows(picture, lambda each: _GROUND.get(each, "track")),
            "zones": _rows(picture, lambda each: "plot" if each in "ps" else "."),
        },
    }
    return world(merged(merged(_FARM, drawn), patch))


SOWN = {"plot": {"field": {"crop": "oats", "sown": True}}}


class Farming(Play):
    @property
    def stages(self):
        return self.plan.cells.as_grid(self.now[STAGE])

    def plot(self, x, y):
        return Fields.of(self.plan).plot(self.now, self.plan.cells.at(x, y))

    def until_idle(self, most=5000):
        while self.read("working"):
            self.do("advance")
            assert (most := most - 1)
        return self


def random_farm(seed):
    rng = random.Random(seed)
    rows = [rng.choices("ppppsl.#", k=14) for _ in range(11)]
    for _ in range(3):
        rows[rng.randrange(11)][rng.randrange(14)] = "T"
    return farm(
        " ".join(map("".join, rows)),
        oats={"warmth": 1, "rain": 1, "keeps": rng.choice([1, 3, 50])},
        tractor={"width": rng.randint(1, 4), "automatic": bool(seed % 2), "fuel": 3},
        economy={"funds": rng.choice([150, 5000])},
        weather={"coldest": 8, "warmest": 30, "year": 2, "startDay": seed % 2, "swing": 6, "variety": 4},
        weathers={
            "drizzle": {"hours": 1},
            "gale": {"hours": 1, "weight": 4, "warmth": -6, "stopsWork": True},
        },
        crops={"beans": {"warmth": 2, "rain": 0, "frost": 12}},
        zones={"plot": {"field": {"crop": "oats"}}},
    )


def random_order(rng):
    who, way = rng.choice(["tractor", "tractor_"]), rng.choice(["north", "east", "left", "forward"])
    crop = rng.choice(["oats", "beans"])
    words = [f"sow:plot:{crop}", "harvest:plot", f"drive:{who}:{way}", f"turn:{who}:{way}", f"halt:{who}"]
    words += [f"lower:{who}:{crop}", f"lower:{who}", f"harvest:plot:{who}"]
    far = Action("drive", {"entity": who, "x": rng.randrange(14), "y": rng.randrange(11)})
    return rng.choice([*map(Action, words), far])


def step(do, *inner, when=None, **fields):
    return {
        "do": do,
        **fields,
        **({"condition": cond(when)} if when else {}),
        **({"steps": list(inner)} if inner else {}),
    }


def scripted(raw, *steps, **more):
    """The game as the script leaves it, and why it failed, if it did."""
    game = Farming(raw)
    playthrough = read_playthrough({"seed": "1", "script": {"steps": list(steps), **more}}, "test.json")
    *_, last = play(playable_campaign(content_of(raw), "world.json"), playthrough)
    game.game = last.state
    return game, last.rejection and last.rejection.message
