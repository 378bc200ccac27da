"""The small simulation that a new project starts as."""

from typing import Any

from storyproof.kinds.simulation.kind import SimulationKind
from storyproof.kinds.simulation.schema import NOUNS
from storyproof.model.content import Content
from storyproof.validation.campaign_json import read_campaign, starter_envelope


def _when(field: str, operator: str, value: int) -> dict[str, Any]:
    return {"field": field, "operator": operator, "value": value}


def _changes(**stats: int) -> dict[str, Any]:
    return {"stats": stats}


# A `name`, `text` or `label` stands for its text, which is given a key below.
_TABLES: dict[str, dict[str, dict[str, Any]]] = {
    "needs": {"food": {"name": "Food", "drift": -25}, "energy": {"name": "Energy", "drift": 0}},
    "attributes": {"skill": {"name": "Skill"}},
    "places": {"town": {"name": "Town", "hours": 2, "fare": 300, "swing": 10}},
    "homes": {"room": {"name": "A rented room", "rent": 12000}},
    "jobs": {
        "assistant": {
            "name": "Shop assistant",
            "place": "town",
            "wage": 6000,
            "effects": _changes(energy=-5),
            "promotion": {"job": "manager", "weeks": 4},
        },
        "manager": {
            "name": "Shop manager",
            "place": "town",
            "wage": 9500,
            "vacancy": 0,
            "effects": _changes(energy=-6),
            "requires": _when("var.skill", "greater_or_equal", 20),
        },
    },
    "courses": {"accounts": {"name": "Keeping accounts", "lessons": 6, "effects": _changes(skill=4)}},
    "items": {"bed": {"name": "A good bed", "price": 9000, "wear": 2, "effects": _changes(energy=8)}},
    "activities": {
        "cook": {"name": "Shop and cook", "place": "town", "price": 2500, "effects": _changes(food=20)},
        "rest": {"name": "Rest", "hours": 4, "effects": _changes(energy=15)},
    },
    "people": {"neighbour": {"name": "The neighbour"}},
    "events": {
        "loan": {
            "name": "A knock at the door",
            "text": "Your neighbour is short this week, and asks whether you are.",
            "answers": [
                {"id": "give", "label": "Help out", "price": 2000, "effects": {"trust": {"neighbour": 15}}},
                {"id": "refuse", "label": "Say that you are", "effects": {"resentment": {"neighbour": 15}}},
            ],
        }
    },
    "remarks": {"quiet": {"text": "Week {week}, and the roof is still on."}},
    "goals": {
        "nest_egg": {"name": "Be worth $1,200", "condition": _when("worth", "greater_or_equal", 120000)}
    },
    "failures": {"starved": {"name": "Too hungry to go on", "condition": _when("var.food", "equals", 0)}},
}


def starter_simulation(title: str) -> Content:
    strings: dict[str, str] = {}

    def keyed(record: dict[str, Any], stem: str) -> dict[str, Any]:
        fields = dict(record)
        for role in sorted(record.keys() & {"name", "text", "label"}):
            fields[f"{role}Key"] = f"{stem}.{role}"
            strings[f"{stem}.{role}"] = fields.pop(role)
        if "answers" in record:
            fields["answers"] = [keyed(answer, f"{stem}.{answer['id']}") for answer in record["answers"]]
        return fields

    tables = {
        table: {key: keyed(record, f"{NOUNS[table]}.{key}") for key, record in records.items()}
        for table, records in _TABLES.items()
    }
    settings = {"descriptionKey": "campaign.description", "weeks": 12, "home": "room", "job": "assistant"}
    return read_campaign(
        starter_envelope(title, SimulationKind.id, settings | tables, strings), "The starter"
    )
