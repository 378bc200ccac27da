"""What a simulation's conditions may ask about. A state holds one value for each of these fields."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from storyproof.base.wording import did_you_mean, nearest, quoted
from storyproof.expressions.conditions import Comparison
from storyproof.expressions.dialect import Dialect, every_name_is_a_number
from storyproof.expressions.value_types import Problem, ValueType, comparison_problem
from storyproof.kinds.simulation.schema import MOST_HOURS, MOST_WEEKS, NOUNS, SETTINGS, SIDES, VARIABLE_TABLES
from storyproof.model.content import Content
from storyproof.model.findings import use_near
from storyproof.model.records import Path

# Interest stops here, well within what JSON holds exactly.
RICHEST = 10**15
ACCOUNTS = ("money", "savings", "debt", "arrears")
MONEY_FIELDS = (*ACCOUNTS, "worth", "wage")
# The tables whose records each prefix is followed by.
PREFIXES = {
    "var": VARIABLE_TABLES,
    "job": ("jobs",),
    "home": ("homes",),
    "course": ("courses",),
    "lessons": ("courses",),
    "item": ("items",),
    "done": ("activities",),
    "seen": ("events",),
    **dict.fromkeys(SIDES, ("people",)),
}
_COUNTS = {"weeks_in_job": MOST_WEEKS, "weeks_behind": MOST_WEEKS, "shifts": MOST_HOURS, "courses": RICHEST}
DIALECT = Dialect(
    frozenset({"week", "employed", *MONEY_FIELDS, *_COUNTS}),
    ("item.", "done.", "seen."),
    every_name_is_a_number,
)


class Reading(NamedTuple):
    """`initial` is a `bool` for a yes or no."""

    initial: int
    low: int = 0
    high: int = 1
    # The record that it is about, if any.
    table: str = ""
    key: str = ""
    is_hidden: bool = False


def fields_about(table: str, key: str) -> list[str]:
    return [f"{prefix}.{key}" for prefix, tables in PREFIXES.items() if table in tables]


def saved_names(table: str, key: str) -> list[str]:
    """What a migration calls a record, if a saved game can name it: its first field, as it is spelt."""
    return [DIALECT.spell(field) for field in fields_about(table, key)[:1]]


def readings(content: Content) -> dict[str, Reading]:
    settings = content.one(SETTINGS)
    job = content.tables.get("jobs", {}).get(settings.job or "")
    first = {"money": settings.money, "debt": settings.debt, "wage": job.wage if job else 0}
    found = {
        "week": Reading(1, 1, settings.weeks),
        **{name: Reading(first.get(name, 0), 0, RICHEST) for name in MONEY_FIELDS},
        "worth": Reading(settings.money - settings.debt, -2 * RICHEST, 2 * RICHEST),
        "employed": Reading(job is not None),
        **{name: Reading(0, 0, most) for name, most in _COUNTS.items()},
    }
    for table in dict.fromkeys(table for tables in PREFIXES.values() for table in tables):
        for key, record in sorted(content.tables.get(table, {}).items()):
            for prefix, initial, low, high in _spans(content, table, key, record):
                is_hidden = prefix == "resentment" or getattr(record, "hidden", False)
                found[f"{prefix}.{key}"] = Reading(initial, low, high, table, key, is_hidden)
    return found


def _spans(content: Content, table: str, key: str, record: Any) -> Iterator[tuple[str, int, int, int]]:
    settings = content.one(SETTINGS)
    match table:
        case "needs":
            yield "var", record.initial, 0, 100
        case "attributes":
            yield "var", record.initial, record.min, record.max
        case "flags":
            yield "var", record.initial, 0, 1
        case "jobs":
            yield "job", key == settings.job, 0, 1
        case "homes":
            yield "home", key == settings.home, 0, 1
        case "courses":
            yield from (("course", False, 0, 1), ("lessons", 0, 0, record.lessons))
        case "items":
            yield "item", 100 * (key in (settings.belongings or ())), 0, 100
        case "people":
            yield from ((side, getattr(record, side), 0, 100) for side in SIDES)
        case _:
            yield "seen" if table == "events" else "done", 0, 0, RICHEST


class Vocabulary:
    def __init__(self, content: Content) -> None:
        self.dialect = replace(DIALECT, type_of=self.type_of)
        self.readings = readings(content)

    def fields(self) -> list[str]:
        return list(self.readings)

    def type_of(self, field: str) -> ValueType | None:
        reading = self.readings.get(field)
        return reading and ValueType("bool" if type(reading.initial) is bool else "int")

    @cached_property
    def spellings(self) -> dict[str, str]:
        return {DIALECT.spell(field): field for field in self.readings}

    def dice_refusal(self, path: Path) -> str:
        return "The conditions of a simulation cannot roll dice. To leave something to chance, use an event."

    def can_change(self, field: str) -> bool:
        return False

    def comparison_problem(self, comparison: Comparison) -> Problem | None:
        spelt = DIALECT.spell(comparison.field)
        if value_type := self.type_of(comparison.field):
            return comparison_problem(comparison, spelt, value_type)
        near, (prefix, _, key) = nearest(spelt, self.spellings), comparison.field.partition(".")
        fixes = (use_near(near, self.spellings.get(near or "")),)
        if key and prefix in PREFIXES:
            noun = "need, attribute or flag" if prefix == "var" else NOUNS[PREFIXES[prefix][0]]
            message = f"There is no {noun} called {quoted(key)}.{did_you_mean(near)}"
            return Problem("dangling_reference", "field", message, fixes)
        hint = did_you_mean(near) or " It can ask about week, money, needs and more; Ctrl+Space lists them."
        message = f"A condition cannot ask about {quoted(spelt)}.{hint}"
        return Problem("unknown_condition_field", "field", message, fixes)
