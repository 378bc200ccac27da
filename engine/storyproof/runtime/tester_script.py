"""A tester's script for a world: steps, which are data. It is part of a playthrough."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from storyproof.base.errors import FileError
from storyproof.base.json_text import describe_json
from storyproof.base.wording import did_you_mean, nearest, quoted
from storyproof.expressions.conditions import Condition, refuse_deep_conditions
from storyproof.model.field_metadata import About
from storyproof.model.record_json import read_record
from storyproof.model.records import Many, Record, fields_of, walk

MOST_STEPS = 5000
DEEPEST = 12
USUAL_LIMIT, HIGHEST_LIMIT = 20_000, 1_000_000

Verb = Literal[
    "go", "go_to", "move", "turn", "wait",
    "repeat", "until", "if",
    "expect", "expect_in", "expect_win", "expect_loss",
    "use", "take", "drop", "equip", "unequip", "look", "talk", "attack", "cast", "approach", "explore",
    "rest", "sow", "harvest", "lower", "halt",
    "build", "demolish", "set_price", "open", "close", "open_zone", "close_zone", "hire", "assign", "fire",
]  # fmt: skip
Direction = Literal["forward", "left", "right", "back", "north", "east", "south", "west"]
# The verbs that have steps inside them.
BLOCKS = ("repeat", "until", "if")
# A step's place in the script: its index in each list, from the outside in.
Trail = tuple[int, ...]


class ScriptStep(Record):
    do: Verb
    # Whom it is for: an object of the map, or one of a blueprint. With neither, it is the player.
    who: Annotated[str | None, About("Who", refers=("placements",))] = None
    any: Annotated[str | None, About("Who", refers=("blueprints",))] = None
    number: Annotated[int | None, About("Number", "Among those of its sort.", 1, 60_000)] = None
    ability: Annotated[str | None, About("Ability", refers=("abilities",))] = None
    thing: Annotated[str | None, About("What", refers=("blueprints",))] = None
    which: Annotated[int | None, About("Which one", "Empty for the nearest.", 1, 60_000)] = None
    topic: Annotated[str | None, About("About", refers=("topics",))] = None
    zone: Annotated[str | None, About("Zone", refers=("zones",))] = None
    crop: Annotated[str | None, About("Crop", refers=("crops",))] = None
    x: Annotated[int | None, About("From the left", low=0, high=511, unit="tiles")] = None
    y: Annotated[int | None, About("From the top", low=0, high=511, unit="tiles")] = None
    turns: Annotated[int | None, About("Turned", low=0, high=3, unit="quarters, clockwise")] = None
    direction: Annotated[Direction | None, About("Direction")] = None
    tiles: Annotated[int | None, About("How far", low=1, high=512, unit="tiles")] = None
    ticks: Annotated[int | None, About("How long", low=1, high=HIGHEST_LIMIT, unit="ticks")] = None
    times: Annotated[int | None, About("How often", "Empty for ever.", 1, HIGHEST_LIMIT, "times")] = None
    price: Annotated[int | None, About("Price", low=0, high=1_000_000_000)] = None
    once: Annotated[
        bool | None, About("Only give the order", "The script goes on, whether or not it is carried through.")
    ] = None
    condition: Annotated[Condition | None, About("Condition")] = None
    steps: Many[ScriptStep] | None = None


class Script(Record):
    limit: Annotated[
        int,
        About("Gives up after", "A script that is still going then has failed.", 1, HIGHEST_LIMIT, "ticks"),
    ] = USUAL_LIMIT
    steps: Many[ScriptStep] = ()


def steps_in(parent: Script | ScriptStep, trail: Trail = ()) -> Iterator[tuple[Trail, ScriptStep]]:
    """Gives the steps in reading order."""
    for index, step in enumerate(parent.steps or ()):
        yield (*trail, index), step
        yield from steps_in(step, (*trail, index))


def numbered(trail: Trail) -> str:
    return ".".join(str(index + 1) for index in trail)


def read_script(raw: Any, where: str) -> Script:
    """A step that lacks something, or names what is not there, is read. It fails when the script is run."""
    try:
        script = read_record((Script,), raw)
    except RecursionError:
        raise FileError(f"{where}: the script nests too deeply. Steps go {DEEPEST} deep at most.") from None
    for count, (trail, step) in enumerate([((), script), *steps_in(script)]):
        spot = f"{where}: step {numbered(trail)} of the script" if trail else f"{where}: the script"
        if count > MOST_STEPS:
            raise FileError(f"{where}: the script has more than {MOST_STEPS:,} steps.")
        if len(trail) > DEEPEST:
            raise FileError(f"{spot} nests too deeply. Steps go {DEEPEST} deep at most.")
        _refuse_flaws(step, spot)
        if isinstance(step, ScriptStep) and step.condition:
            refuse_deep_conditions(step.condition, spot)
            for _, part in walk(step.condition):
                # A condition that is kept as typed fails its step, and the script is still read.
                if not part.raw_text:
                    _refuse_flaws(part, f"{spot}: its condition")
        if isinstance(step, ScriptStep) and step.steps and step.do not in BLOCKS:
            raise FileError(f"{spot} has steps inside it, and only repeat, until and if can.")
    return script


def _refuse_flaws(record: Record, where: str) -> None:
    for flaw in record.flaws:
        name, found = quoted(flaw.name), describe_json(flaw.value)
        near = nearest(flaw.value, flaw.options) if isinstance(flaw.value, str) else None
        meant = nearest(flaw.name, fields_of(type(record)).values())
        if message := {
            "unreadable": f"should be a group of fields, not {found}.",
            "unknown": f"has no field {name}.{did_you_mean(meant)}",
            "missing": f"lacks the field {name}.",
            "repeated": f"has the field {name} twice.",
            "mistyped": f"has {found} for {name}, which should be {flaw.expected}.{did_you_mean(near)}",
        }.get(flaw.kind):
            raise FileError(f"{where} {message}")
