"""What the adventure modules share: deeds, reasons for refusing them, and queries about actors."""

from collections.abc import Iterator
from enum import IntEnum
from typing import Any, ClassVar, NamedTuple

import numpy as np

from storyproof.kinds.world.adventure.schema import AdventureRules, Effects
from storyproof.kinds.world.kernel.access import Now
from storyproof.kinds.world.kernel.acts import Act, act
from storyproof.kinds.world.kernel.module import Module
from storyproof.kinds.world.kernel.params import Params, Refused
from storyproof.kinds.world.kernel.plan import Plan
from storyproof.kinds.world.kernel.state import ALIVE, POINT, handles, slot_of
from storyproof.kinds.world.paths import Ints
from storyproof.kinds.world.schema import BLUEPRINTS, PLACEMENTS, Blueprint

# `HOLDER` is the slot + 1 of the actor who carries an item, or 0 for an item on the ground.
HOLDER, WORN = "items.holder", "items.worn"
# Whether the player sees the entity now, and the cell where the player last saw it, or 0.
IN_VIEW, SEEN_AT = "sight.in_view", "sight.seen_at"
SEEN, VISITED = "sight:seen", "gates:visited"
OPEN = "gates.open"
NONE = -1
# A deed with one of these verbs is complete when the actor arrives.
TRAVEL, EXPLORE = "travel", "explore"


class Deed(NamedTuple):
    """Something that an actor intends to do, after walking to the target, cell or zone if necessary."""

    verb: str
    target: int = NONE
    # The number of the ability to cast or the topic to raise.
    number: int = NONE
    cell: int = 0
    zone: int = 0


class Reason(NamedTuple):
    """Why a deed is refused: a code, and the key of the writer's own text for it."""

    code: str
    text_key: str | None = None


# A message's placeholder, as (name, table, id) for a record or (name, "", number).
Detail = tuple[str, str, str]


class Rank(IntEnum):
    """The order in which moves are offered."""

    ATTACK, AIM, TALK, TAKE, USE, OPEN, GO, LOOK, WAIT, BELONGINGS, OFFEND = range(11)


class Move(NamedTuple):
    """An action to offer the player. `code` names the message that labels it."""

    rank: Rank
    id: str
    code: str
    details: tuple[Detail, ...] = ()


def one(slot: int) -> Ints:
    return np.array([slot], np.intp)


def deed_act(who: int, deed: Deed) -> Act:
    return act(deed.verb, one(who), deed=deed)


def effect_acts(effects: Effects | None, who: int, by: int = NONE, **more: Any) -> Iterator[Act]:
    if effects:
        yield act("affect", effects=effects, victims=(who,), by=by, **more)


def to_reference(now: Now, slot: int) -> int:
    """Encodes a slot for storing in a column, as its handle + 1, or 0 for `NONE`."""
    return 0 if slot == NONE else int(handles(now.arrays, slot)) + 1


def from_reference(now: Now, value: Any) -> int:
    slot = slot_of(now.arrays, int(value) - 1) if value else None
    return NONE if slot is None else slot


class AdventureModule(Module):
    """Adventure modules share the formulas `hindrance`, `reach`, `modifier`, `is_foe` and `moves`."""

    needs: ClassVar[tuple[str, ...]] = ("adventure",)

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self.rules = plan.world.adventure or AdventureRules()
        self.is_actor = plan.per_blueprint(lambda blueprint: blueprint.actor is not None, bool)
        placed = (plan.content[PLACEMENTS][key].blueprint for key in plan.ids["placements"])
        actors = (plan.content[BLUEPRINTS][key].actor for key in placed)
        # The player's slot is fixed, because placements are the first entities and it is never removed.
        self.player = next(slot for slot, actor in enumerate(actors) if actor and actor.player)

    def blueprint(self, now: Now, slot: int) -> Blueprint:
        return self.plan.blueprints[int(now["blueprint"][slot])]

    def id_of(self, now: Now, slot: int) -> str:
        return self.plan.ids["blueprints"][int(now["blueprint"][slot])]

    def detail(self, now: Now, slot: int, name: str = "thing") -> Detail:
        return name, "blueprints", self.id_of(now, slot)

    def entities_of(self, now: Now, blueprint: str) -> list[int]:
        is_one = now["blueprint"] == self.plan.numbers["blueprints"][blueprint]
        return list((is_one & (now["life"] == ALIVE)).nonzero()[0].tolist())

    def held(self, now: Now, who: int, blueprint: str | None = None) -> list[int]:
        slots = ((now[HOLDER] == who + 1) & (now["life"] == ALIVE)).nonzero()[0].tolist()
        return [slot for slot in slots if blueprint in (None, self.id_of(now, slot))]

    def in_effect(self, now: Now, who: int) -> list[int]:
        """Returns the carried items that apply: the equipped ones, and those that need no equipment slot."""
        items = ((thing, self.blueprint(now, thing).item) for thing in self.held(now, who))
        return [thing for thing, item in items if item and (now[WORN][thing] or not item.slot)]

    def in_view(self, now: Now) -> list[int]:
        return list(((now[IN_VIEW] > 0) & (now["life"] == ALIVE)).nonzero()[0].tolist())

    def is_foe(self, now: Now, who: int, other: int) -> bool:
        """Returns whether `who` would attack `other`."""
        return bool(now.formula("is_foe", False, who, other))

    def stat(self, now: Now, who: int, name: str) -> int:
        """Returns a stat in whole points, with its modifiers. Health's modifiers move its ceiling instead."""
        value = int(now[f"stat.{name}"][who])
        if self.is_health(name):
            return -(-value // POINT)
        return self._modified(now, who, name, value) // POINT

    def ceiling(self, now: Now, who: int, name: str) -> int:
        """Returns the stat's highest value, in units of 1 / `POINT`."""
        if not self.is_health(name):
            return self.plan.stat_ranges[name][1]
        start = int(self.plan.initial[f"stat.{name}"][now["blueprint"][who]])
        return max(self._modified(now, who, name, start), POINT)

    def is_health(self, name: str) -> bool:
        combat = self.plan.world.combat
        return "combat" in self.plan.world.modules and combat is not None and name == combat.health

    def _modified(self, now: Now, who: int, name: str, value: int) -> int:
        low, high = self.plan.stat_ranges[name]
        return min(max(value + POINT * int(now.formula("modifier", 0, who, name)), low), high)

    def named(self, now: Now, params: Params, among: list[int], code: str = "not_known") -> list[int]:
        """Returns the slots in `among` that the param `thing` or `entity` names, nearest first.

        An entity outside `among` is refused as if it did not exist, so that the player learns nothing about
        it.
        """
        if params.has("entity"):
            try:
                found = params.entity(np.ones_like(self.is_actor)).tolist()
            except Refused:
                found = []
        else:
            key = params.word("thing")
            found = self.entities_of(now, key) if key in self.plan.numbers["blueprints"] else []
        if not (found := [thing for thing in found if thing in among]):
            raise Refused(code)
        return sorted(found, key=lambda thing: self.steps(now["cell"][thing], now["cell"][self.player]))

    def steps(self, cell: Any, other: Any) -> int:
        (x, y), (across, down) = self.plan.cells.tile(int(cell)), self.plan.cells.tile(int(other))
        return int(abs(x - across) + abs(y - down))

    def intend(self, now: Now, *deeds: Deed) -> Act:
        """Returns the player's act for the first possible deed, or raises the first deed's refusal."""
        reasons = []
        for deed in deeds:
            if not (why := now.formula("obstacle", None, self.player, deed)):
                return act("intend", one(self.player), errand=deed)
            reasons.append(why)
        raise Refused(*reasons[0])
