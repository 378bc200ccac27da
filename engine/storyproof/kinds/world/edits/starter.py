"""The world that a new project starts as: a small park that already runs."""

from typing import Any

from storyproof.base.wording import humanized
from storyproof.kinds.world.kind import WorldKind
from storyproof.model.content import Content
from storyproof.validation.campaign_json import read_campaign, starter_envelope

_WIDTH, _HEIGHT, _PATH = 40, 28, 14


def _is(field: str, operator: str, value: int) -> dict[str, Any]:
    return {"field": field, "operator": operator, "value": value}


_RECORDS: dict[str, dict[str, dict[str, Any]]] = {
    "terrains": {
        "grass": {"color": "#9ccb72", "pattern": "grass", "cost": 2},
        "path": {"color": "#d9cfb8", "pattern": "paving", "buildable": False},
        "sand": {"color": "#ecd9a0", "pattern": "sand", "cost": 2},
        "water": {"color": "#62aee0", "pattern": "water", "cost": 0, "buildable": False},
        "trees": {"color": "#5c9a58", "pattern": "trees", "cost": 0, "buildable": False},
        "wall": {"color": "#9a8578", "pattern": "bricks", "cost": 0, "buildable": False},
    },
    "zones": {"park": {}},
    "stats": {"mood": {"initial": 60}},
    "needs": {"hunger": {}},
    "resources": {"money": {}},
    "blueprints": {
        "gate": {
            "icon": "gate",
            "color": "#1a9c6b",
            "exit": True,
            "spawn": {"guests": {"visitor": 1}, "perHour": 8},
        },
        "visitor": {
            "icon": "walk",
            "color": "#d6539a",
            "resources": {"money": 40},
            "guest": {"needs": {"hunger": 25}, "stay": 240},
        },
        "kiosk": {
            "icon": "food",
            "footprint": {"width": 3, "height": 2, "entrances": [{"side": "south", "offset": 1}]},
            "building": {"satisfies": {"hunger": 60}, "cost": 200, "upkeep": 10, "mess": 1},
        },
        "cleaner": {"icon": "broom", "color": "#12a0b0", "staff": {"duty": "clean"}},
    },
    "objectives": {"welcome_200_visitors": {"condition": _is("visitors", "greater_or_equal", 200)}},
    "failures": {"out_of_money": {"condition": _is("money", "less_than", 0), "minutes": 60}},
}


def starter_world(title: str) -> Content:
    from storyproof.kinds.world.modules import MANAGEMENT

    strings = {
        f"{table}.{key}.name": humanized(key) for table, records in _RECORDS.items() for key in records
    }
    content = {
        "descriptionKey": "campaign.description",
        "modules": list(MANAGEMENT),
        "width": _WIDTH,
        "height": _HEIGHT,
        "day": {},
        "economy": {"currency": "money"},
        "guests": {"mood": "mood"},
        **{
            table: {key: {"nameKey": f"{table}.{key}.name", **record} for key, record in records.items()}
            for table, records in _RECORDS.items()
        },
        "placements": {
            "gate": {"blueprint": "gate", "x": 0, "y": _PATH},
            "kiosk": {"blueprint": "kiosk", "x": 10, "y": _PATH - 2},
            "cleaner": {"blueprint": "cleaner", "x": 6, "y": _PATH + 2},
        },
        "map": {
            "terrain": [
                f"path*24 grass*{_WIDTH - 24}" if y == _PATH else f"grass*{_WIDTH}" for y in range(_HEIGHT)
            ],
            "zones": [
                f".*3 park*15 .*{_WIDTH - 18}" if abs(y - _PATH) < 6 else f".*{_WIDTH}"
                for y in range(_HEIGHT)
            ],
        },
    }
    return read_campaign(starter_envelope(title, WorldKind.id, content, strings), title)
