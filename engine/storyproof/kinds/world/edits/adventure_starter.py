"""The adventure that a new project starts as: a key, a door, a rat and a quest that can be won."""

from itertools import groupby
from typing import Any

from storyproof.base.identifiers import key_part
from storyproof.kinds.world.kind import WorldKind
from storyproof.model.content import Content
from storyproof.validation.campaign_json import read_campaign, starter_envelope

_MAP = (
    "TTTTTTTTTTTTTTTTTTTTTTTT",
    "T,,,,,,,,,,,,,,,,,,,,,,T",
    "T,,,,,,,,,,,,,########,T",
    "T,,,,,,,,,,,,,#......#,T",
    "T,,,,,,,,,,,,,#......#,T",
    "T,,,,,,,,,,,,,#......#,T",
    "T,,,,,,,,,,,,,.......#,T",
    "T,,,,,,,,,,,,,#......#,T",
    "T,,,,,,,,,,,,,#......#,T",
    "T,,~~~,,,,,,,,########,T",
    "T,,~~~~,,,,,,,,,,,,,,,,T",
    "T,,,,,,,,,,,,,,,,,,,,,,T",
    "TTTTTTTTTTTTTTTTTTTTTTTT",
)
_TERRAINS = {"T": "trees", ",": "grass", "#": "wall", ".": "floor", "~": "water"}
_ZONES = {",": "garden", "~": "garden", ".": "shed"}
_SOLID = {"cost": 0, "buildable": False}


def _has(field: str) -> dict[str, Any]:
    return {"field": field, "operator": "greater_than", "value": 0}


# A field that ends in Key has its text here.
_CONTENT: dict[str, Any] = {
    "adventure": {"openingKey": "It is getting dark.", "shown": ["health"]},
    "combat": {"health": "health", "attack": "attack", "defence": "defence"},
    "terrains": {
        "grass": {"nameKey": "Grass", "color": "#9ccb72", "pattern": "grass"},
        "floor": {"nameKey": "Floor", "color": "#d8b98a", "pattern": "planks"},
        "water": {"nameKey": "Water", "color": "#62aee0", "pattern": "water", "seeThrough": True, **_SOLID},
        "trees": {"nameKey": "Trees", "color": "#5c9a58", "pattern": "trees", **_SOLID},
        "wall": {"nameKey": "Wall", "color": "#9a8578", "pattern": "bricks", **_SOLID},
    },
    "zones": {
        "garden": {"nameKey": "Garden", "phraseKey": "the garden", "color": "#1a9c6b"},
        "shed": {"nameKey": "Shed", "phraseKey": "the shed", "descriptionKey": "It smells of twine and rat."},
    },
    "stats": {
        "health": {"nameKey": "Health", "initial": 20},
        "attack": {"nameKey": "Attack", "initial": 3},
        "defence": {"nameKey": "Defence", "initial": 0},
    },
    "slots": {"hand": {"nameKey": "Hand"}},
    "blueprints": {
        "player": {"nameKey": "Player", "icon": "account", "color": "#3f5bd0", "actor": {"player": True}},
        "gardener": {
            "nameKey": "Gardener",
            "phraseKey": "the gardener",
            "icon": "account-cowboy-hat",
            "color": "#1a9c6b",
            "actor": {"greetingKey": "My lamp is in the shed, and I have dropped the key."},
        },
        "rat": {
            "nameKey": "Rat",
            "phraseKey": "the rat",
            "icon": "rodent",
            "color": "#d9534f",
            "stats": {"health": 6, "attack": 2},
            "actor": {},
            "mind": {"hostile": True, "goals": [{"wants": "wander"}]},
        },
        "key": {"nameKey": "Key", "phraseKey": "the key", "icon": "key-variant", "item": {}},
        "lamp": {"nameKey": "Lamp", "phraseKey": "the lamp", "icon": "oil-lamp", "item": {}},
        "stick": {
            "nameKey": "Stick",
            "phraseKey": "the stick",
            "icon": "baseball-bat",
            "item": {"slot": "hand", "modifiers": {"attack": 2}},
        },
        "door": {
            "nameKey": "Door",
            "phraseKey": "the door",
            "icon": "door",
            "color": "#7a5a2e",
            "door": {"key": "key", "refusalKey": "It is locked."},
        },
    },
    "topics": {
        "here_is_your_lamp": {
            "nameKey": "Here is your lamp.",
            "speaker": "gardener",
            "replyKey": "And just in time. Thank you!",
            "when": _has("has.lamp"),
            "effects": {"takes": {"lamp": 1}},
        }
    },
    "quests": {
        "the_lamp": {
            "nameKey": "The lamp",
            "main": True,
            "stages": [
                {"taskKey": "Find the gardener's lamp.", "doneWhen": _has("has.lamp")},
                {"taskKey": "Bring it to the gardener.", "doneWhen": _has("said.here_is_your_lamp")},
            ],
        }
    },
}
_PLACED = {
    "player": (3, 5),
    "gardener": (7, 3),
    "key": (9, 10),
    "stick": (11, 2),
    "door": (14, 6),
    "rat": (18, 7),
    "lamp": (20, 3),
}


def with_texts_keyed(raw: Any, strings: dict[str, str], *path: str) -> Any:
    """Moves the text of each field that ends in Key into `strings`."""
    if isinstance(raw, list):
        return [with_texts_keyed(item, strings, *path, str(number)) for number, item in enumerate(raw, 1)]
    if isinstance(raw, dict):
        return {name: with_texts_keyed(item, strings, *path, name) for name, item in raw.items()}
    if not path[-1].endswith("Key"):
        return raw
    strings[key := ".".join(map(key_part, (*path[:-1], path[-1].removesuffix("Key"))))] = raw
    return key


def starter_adventure(title: str) -> Content:
    from storyproof.kinds.world.modules import ADVENTURE

    def layer(names: dict[str, str]) -> list[str]:
        rows = (groupby(names.get(tile, ".") for tile in row) for row in _MAP)
        return [" ".join(f"{name}*{len(list(run))}" for name, run in row) for row in rows]

    strings: dict[str, str] = {}
    content = {
        "descriptionKey": "campaign.description",
        "modules": ["terrain", *ADVENTURE],
        "width": len(_MAP[0]),
        "height": len(_MAP),
        **with_texts_keyed(_CONTENT, strings),
        "placements": {key: {"blueprint": key, "x": x, "y": y} for key, (x, y) in _PLACED.items()},
        "map": {"terrain": layer(_TERRAINS), "zones": layer(_ZONES)},
    }
    return read_campaign(starter_envelope(title, WorldKind.id, content, strings), title)
