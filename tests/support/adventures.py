"""Adventures for tests, drawn as pictures, and a way to play them."""

import json
import random
import tomllib
from itertools import groupby

from storyproof import advance, new_game, player_view
from storyproof.expressions.parsing import parse_condition
from storyproof.kinds.world.edits.adventure_starter import with_texts_keyed
from storyproof.kinds.world.ground import Ground, lots_of, placed_shapes
from storyproof.kinds.world.modules import ADVENTURE
from storyproof.kinds.world.schema import TABLES
from storyproof.kinds.world.vocabulary import DIALECT
from storyproof.model.record_json import write_record
from storyproof.validation.campaign_json import starter_envelope
from storyproof.validation.catalogue import catalogue
from storyproof.validation.validator import playable_campaign
from tests.support.stories import ROOT, content_of
from tests.support.worlds import Game, merged

SAMPLE = ROOT / "campaigns/silent-bell"
_CATALOGUE = ROOT / "engine/storyproof/kinds/world/checks/adventure_catalogue.toml"
OF_ADVENTURES = [catalogue()[code] for code in tomllib.loads(_CATALOGUE.read_text("utf-8"))]
_BASE = {
    "descriptionKey": "campaign.description",
    "modules": ["terrain", *ADVENTURE],
    "adventure": {"shown": ["health"]},
    # Every blow lands, and does just its attack.
    "combat": {"health": "health", "attack": "attack", "defence": "defence", "hitChance": 100, "spread": 0},
    "terrains": {
        "floor": {},
        "mud": {"cost": 3},
        "wall": {"cost": 0},
        "water": {"cost": 0, "seeThrough": True},
    },
    "stats": {"health": {"initial": 10}, "attack": {"initial": 2}, "defence": {"initial": 0}},
    "slots": {"hand": {}},
    "blueprints": {
        "hero": {"actor": {"player": True}},
        "key": {"item": {}},
        "gem": {"item": {}},
        "door": {"door": {"key": "key"}},
        "man": {"actor": {}},
        "rat": {"stats": {"health": 4}, "actor": {}, "mind": {"hostile": True, "alertness": 100}},
    },
}
_MARKS = {"@": "hero", "k": "key", "g": "gem", "D": "door", "m": "man", "r": "rat"}


def cond(text):
    return write_record(parse_condition(text, DIALECT)[0])


def _rows(picture, name_of):
    return [
        " ".join(f"{name}*{len(list(run))}" for name, run in groupby(map(name_of, row))) for row in picture
    ]


def adventure(picture, rooms="", marks=None, **patch):
    """In `rooms`, each letter is a zone. A field that ends in Key holds its text."""
    picture, marks, placed = picture.split(), _MARKS | (marks or {}), {}
    for y, row in enumerate(picture):
        for x, name in ((x, marks[each]) for x, each in enumerate(row) if each in marks):
            placed[name + "_" * sum(each["blueprint"] == name for each in placed.values())] = {
                "blueprint": name,
                "x": x,
                "y": y,
            }
    content = merged(_BASE | {"zones": {each: {} for each in rooms if each.isalpha()}}, patch)
    del content["descriptionKey"]
    for table in content.keys() & TABLES.keys():
        for key, record in content[table].items():
            record.setdefault("nameKey", key.capitalize())
    terrain = _rows(picture, lambda each: {"#": "wall", "~": "water", "%": "mud"}.get(each, "floor"))
    strings = {}
    content = with_texts_keyed(content, strings) | {
        "descriptionKey": "campaign.description",
        "width": len(picture[0]),
        "height": len(picture),
        "placements": placed,
        "map": {"terrain": terrain, "zones": _rows(rooms.split(), str)},
    }
    return json.loads(json.dumps(starter_envelope("A test", "world-graph", content, strings)))


class Play(Game):
    @property
    def view(self):
        return player_view(self.game)

    @property
    def told(self):
        return " ".join(each.text for each in (self.view.passed or [self.view.scene]))

    @property
    def offers(self):
        return {each.id: each.reason for each in self.view.choices}

    def moves(self, moves):
        for move in moves.split():
            self.do(move)
        return self


def shuffled_sample(seed):
    """The sample with all but its doors and furniture somewhere else, and a player who may last."""
    raw, rng = json.loads((SAMPLE / "campaign.json").read_text("utf-8")), random.Random(seed)
    content, world = content_of(raw), raw["campaign"]["content"]
    free = (lots_of(Ground(content), placed_shapes(content)).cost > 0).nonzero()
    for key, placed in world["placements"].items():
        if not {"door", "footprint"} & world["blueprints"][key].keys():
            index = rng.randrange(len(free[0]))
            placed |= {"x": int(free[1][index]), "y": int(free[0][index])}
    world["blueprints"]["wren"]["stats"] = {"health": 100, "attack": 8}
    return raw


def random_steps(raw, seed, count):
    """Each game that comes of picking offers at random, from the start on, with the move that led to it."""
    game, rng = new_game(playable_campaign(content_of(raw), "world.json"), str(seed)), random.Random(seed)
    yield game, None
    while not game.ended and (count := count - 1) >= 0:
        offers = [each.id for each in player_view(game).choices if each.enabled]
        move = rng.choices(
            offers, [1 if each.startswith(("look:", "drop", "unequip")) else 6 for each in offers]
        )[0]
        step = advance(game, move)
        assert not step.rejection, (seed, move)
        yield (game := step.state), move
