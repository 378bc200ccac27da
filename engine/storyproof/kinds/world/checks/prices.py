"""Tier 2 for an adventure: purchases that a player can make without paying.

An effect takes only as much as its victim has, so it is a purchase's condition that must ask for the price.
"""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from storyproof.base.limits import MAX_INT
from storyproof.base.wording import listed, quoted
from storyproof.expressions.bounds import can_be
from storyproof.expressions.conditions import (
    FIELD_READERS,
    AllOf,
    AnyOf,
    Comparison,
    Condition,
    Not,
    Relation,
    fields_in,
)
from storyproof.expressions.evaluation import compare
from storyproof.kinds.world.adventure.schema import (
    ABILITIES,
    TOPICS,
    Ability,
    Door,
    Effects,
    Entry,
    Item,
    Stage,
    Topic,
    Use,
)
from storyproof.kinds.world.places import name_of
from storyproof.kinds.world.schema import BLUEPRINTS, PLACEMENTS, RESOURCES
from storyproof.kinds.world.vocabulary import holds_at_nothing
from storyproof.model.content import Content, Place
from storyproof.model.findings import Finding, Fix, warning
from storyproof.model.records import Record, walk
from storyproof.model.text_keys import entries

# The fields of each record's effects and of the condition that lets them take place. An item has none.
_FIELDS = {
    **dict.fromkeys((Topic, Use, Ability), ("effects", "when")),
    Door: ("on_open", "when"),
    Entry: ("first", "when"),
    Stage: ("effects", "done_when"),
    Item: ("on_take", ""),
}


class Sale(NamedTuple):
    """A record whose effects take something from the player."""

    place: Place
    record: Record
    effects: Effects
    condition: Condition | None


def price_findings(content: Content) -> Iterator[Finding]:
    """The content must pass Tier 1."""
    parts = [(entry.at(*path), part) for entry, record in entries(content) for path, part in walk(record)]
    sales = [sale for place, part in parts if (sale := _sale(place, part))]
    asked = {part.field for _, part in parts if isinstance(part, FIELD_READERS)}
    ample = _ample_purses(content, parts)
    for sale in (sale for sale in sales if _is_purchase(sale, asked)):
        unchecked = {
            field: amount
            for field, amount in _price(sale).items()
            if field not in ample and _least_held(content, sale, field) < amount
        }
        if unchecked:
            yield _finding(content, sale, unchecked)


def _sale(place: Place, record: Record) -> Sale | None:
    if type(record) not in _FIELDS or (isinstance(record, Ability) and record.range):
        return None
    effects, condition = (getattr(record, field, None) for field in _FIELDS[type(record)])
    return Sale(place, record, effects, condition) if effects and _losses(effects) else None


def _losses(effects: Effects) -> dict[str, int]:
    """Each loss is keyed by the reading that says how much of that thing the player has."""
    resources = {f"purse.{key}": -by for key, by in (effects.resources or {}).items() if by < 0}
    return resources | {f"has.{key}": count for key, count in (effects.takes or {}).items()}


def _price(sale: Sale) -> dict[str, int]:
    """What an ability spends has left the purse before its effects take place."""
    spends = (sale.record.spends or {}) if isinstance(sale.record, Ability) else {}
    spent = {f"purse.{key}": amount for key, amount in spends.items()}
    return {field: amount + spent.get(field, 0) for field, amount in sorted(_losses(sale.effects).items())}


def _is_purchase(sale: Sale, asked: set[str]) -> bool:
    """A loss that brings the player nothing is a fine or a theft, and may well take all that there is."""
    effects = sale.effects
    amounts = (effects.resources, effects.stats, effects.globals, effects.standing)
    return bool(
        isinstance(sale.record, Topic | Door | Item)
        or (isinstance(sale.record, Entry) and sale.condition)
        or (isinstance(sale.record, Use) and f"used.{sale.place.key}" in asked)
        or any((effects.gives, effects.cures, effects.statuses, effects.opens, effects.teaches))
        or (isinstance(sale.record, Use | Ability) and (effects.summons or effects.later))
        or any(by > 0 for changes in amounts for by in (changes or {}).values())
    )


def _ample_purses(content: Content, parts: list[tuple[Place, Record]]) -> set[str]:
    """The purses that start with enough for all that could ever be taken from them."""
    placed = Counter(placement.blueprint for placement in content[PLACEMENTS].values())
    most_taken = Counter[str]()
    endless = {f"purse.{key}" for ability in content[ABILITIES].values() for key in ability.spends or ()}
    for place, part in parts:
        if not isinstance(part, Effects):
            continue
        owner = content.at(place.parent)
        if isinstance(owner, Entry | Stage) or (isinstance(owner, Topic) and owner.once):
            most_taken.update(_losses(part))
        elif isinstance(owner, Door) or (
            isinstance(owner, Use) and owner.once and content[BLUEPRINTS][place.key].is_fixed
        ):
            most_taken.update({field: sum_ * placed[place.key] for field, sum_ in _losses(part).items()})
        else:
            endless.update(_losses(part))
    blueprints = (content[BLUEPRINTS][key] for key in placed)
    player = next(blueprint for blueprint in blueprints if blueprint.actor and blueprint.actor.player)
    purses = {f"purse.{key}": amount for key, amount in (player.resources or {}).items()}
    return {field for field, amount in purses.items() if amount >= most_taken[field]} - endless


def _least_held(content: Content, sale: Sale, field: str) -> float:
    """The least of it that the player can have when the effects take place."""
    record = sale.record
    # An item is in the player's hands as it is taken or used, and so is a door's key.
    in_hand = record.key if isinstance(record, Door) else isinstance(record, Item | Use) and sale.place.key
    signs = {field.replace("has.", "wears.", 1): 1, _paid_already(sale): math.inf}
    if isinstance(record, Stage):
        # A stage often takes what the topic or the use that ends it has asked for.
        uses = {f"used.{key}": blueprint.use for key, blueprint in content[BLUEPRINTS].items()}
        deeds = {f"said.{key}": topic for key, topic in content[TOPICS].items()}
        signs |= {sign: _least(deed.when, field, {}) for sign, deed in (deeds | uses).items() if deed}
    return max(_least(sale.condition, field, signs), field == f"has.{in_hand}")


def _paid_already(sale: Sale) -> str:
    """The flag that is true once a zone's toll has been paid."""
    return f"visited.{sale.place.key}" if isinstance(sale.record, Entry) else ""


def _least(condition: Condition | None, field: str, signs: Mapping[str, float], wanted: bool = True) -> float:
    """The least value of the field with which the condition can hold, or with `wanted` false, fail.

    `signs` has other readings, each with the least value that it vouches for unless it is 0 or false.
    """
    match condition:
        case AllOf(all=parts) | AnyOf(any=parts):
            values = [_least(part, field, signs, wanted) for part in parts]
            is_all = isinstance(condition, AllOf) == wanted
            return max(values, default=0) if is_all else min(values, default=math.inf)
        case Not(not_=inner):
            return _least(inner, field, signs, not wanted)
        case Comparison(operator=operator, value=value) if condition.field == field:
            edges = [edge for edge in (value if isinstance(value, tuple) else [value]) if type(edge) is int]
            tries = [0, *edges, *(edge + 1 for edge in edges)]
            fitting = (held for held in tries if held >= 0 and compare(held, operator, value) == wanted)
            return min(fitting, default=math.inf)
        case Comparison() if holds_at_nothing(condition) != wanted:
            return signs.get(condition.field, 0)
        case Relation() if (fields := fields_in(condition)) == [field]:
            least = bisect_left(
                range(MAX_INT), True, key=lambda most: can_be(condition, wanted, lambda _: (0, most))
            )
            return least if can_be(condition, wanted, lambda _: (least, least)) else math.inf
        case Relation():
            # What it asks for depends on other readings, so it may well ask for enough.
            return max((math.inf if read == field else signs.get(read, 0) for read in fields), default=0)
    return 0


def _finding(content: Content, sale: Sale, price: dict[str, int]) -> Finding:
    def sum_text(field: str) -> str:
        reading, _, key = field.partition(".")
        table = RESOURCES if reading == "purse" else BLUEPRINTS
        return f"{price[field]:,} {quoted(name_of(content, table.name, key))}"

    takes = f"It takes {listed(map(sum_text, price), 'and')}"
    effects_field, condition_field = _FIELDS[type(sale.record)]
    if not condition_field:
        message = f"{takes}, but a player with less can pick it up too. Sell it through a topic instead."
        return warning("price_unchecked", sale.place.at(effects_field), message)
    message = f"{takes}, but nothing checks that the player has that much, so it can be had without paying."
    fix = Fix("Ask for the price first", "set", _with_price(sale, price))
    return warning("price_unchecked", sale.place.at(condition_field), message, fix)


def _with_price(sale: Sale, price: dict[str, int]) -> Condition:
    checks: list[Condition] = [
        Comparison(field=field, operator="greater_or_equal", value=amount) for field, amount in price.items()
    ]
    if paid := _paid_already(sale):
        checks = [AnyOf(any=(Comparison(field=paid, operator="equals", value=True), _all_of(checks)))]
    before = sale.condition.all if isinstance(sale.condition, AllOf) else filter(None, [sale.condition])
    return _all_of([*before, *checks])


def _all_of(parts: list[Condition]) -> Condition:
    return parts[0] if len(parts) == 1 else AllOf(all=tuple(parts))
