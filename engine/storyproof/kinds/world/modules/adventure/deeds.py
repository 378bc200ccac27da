"""What the modules of an adventure share: a deed, why it cannot be done, and questions about actors."""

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

# Its holder's slot + 1, or 0 on the ground.
HOLDER, WORN = "items.holder", "items.worn"
# Whether the player sees it now, and the cell where it was last seen, or 0.
IN_VIEW, SEEN_AT = "sight.in_view", "sight.seen_at"
SEEN, VISITED = "sight:seen", "gates:visited"
OPEN = "gates.open"
NONE = -1
# The verbs of deeds that are done by getting there.
TRAVEL, EXPLORE = "travel", "explore"


class Deed(NamedTuple):
    """What an actor means to do. It walks first if it must: to the target, or the cell, or the zone."""

    verb: str
    target: int = NONE
    # Of an ability or a topic.
    number: int = NONE
    cell: int = 0
    zone: int = 0


class Reason(NamedTuple):
    """The code of a refusal, and the key of the writer's own words for it."""

    code: str
    text_key: str | None = None


# A placeholder's name, with the table and the id of what it prints. A number has no table.
Detail = tuple[str, str, str]


class Rank(IntEnum):
    """The order in which moves are offered."""

    ATTACK, AIM, TALK, TAKE, USE, OPEN, GO, LOOK, WAIT, BELONGINGS, OFFEND = range(11)


class Move(NamedTuple):
    """An action to offer, with the code of its label."""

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
    """A slot as a column keeps it, so that it goes stale with its entity. 0 is none."""
    return 0 if slot == NONE else int(handles(now.arrays, slot)) + 1


def from_reference(now: Now, value: Any) -> int:
    slot = slot_of(now.arrays, int(value) - 1) if value else None
    return NONE if slot is None else slot


class AdventureModule(Module):
    """Beside the kernel's, it has these formulas: `hindrance`, `reach`, `modifier`, `is_foe` and `moves`."""

    needs: ClassVar[tuple[str, ...]] = ("adventure",)

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self.rules = plan.world.adventure or AdventureRules()
        self.is_actor = plan.per_blueprint(lambda each: each.actor is not None, bool)
        placed = (plan.content[PLACEMENTS][key].blueprint for key in plan.ids["placements"])
        actors = (plan.content[BLUEPRINTS][key].actor for key in placed)
        # Objects are the first entities, and the player is never removed.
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
        return [each for each in slots if blueprint in (None, self.id_of(now, each))]

    def in_effect(self, now: Now, who: int) -> list[int]:
        """The items that are equipped, and those that need no slot."""
        items = ((each, self.blueprint(now, each).item) for each in self.held(now, who))
        return [each for each, item in items if item and (now[WORN][each] or not item.slot)]

    def in_view(self, now: Now) -> list[int]:
        return list(((now[IN_VIEW] > 0) & (now["life"] == ALIVE)).nonzero()[0].tolist())

    def is_foe(self, now: Now, who: int, other: int) -> bool:
        """Whether the first would attack the second."""
        return bool(now.formula("is_foe", False, who, other))

    def stat(self, now: Now, who: int, name: str) -> int:
        """In whole points, as it is modified. Health is not: its modifiers move its ceiling."""
        value = int(now[f"stat.{name}"][who])
        if self.is_health(name):
            return -(-value // POINT)
        return self._modified(now, who, name, value) // POINT

    def ceiling(self, now: Now, who: int, name: str) -> int:
        """In 600ths."""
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
        """Those of them that `thing` or `entity` names, nearest first.

        What is not among them gets the refusal of what does not exist, so that asking gives nothing away.
        """
        if params.has("entity"):
            try:
                found = params.entity(np.ones_like(self.is_actor)).tolist()
            except Refused:
                found = []
        else:
            key = params.word("thing")
            found = self.entities_of(now, key) if key in self.plan.numbers["blueprints"] else []
        if not (found := [each for each in found if each in among]):
            raise Refused(code)
        return sorted(found, key=lambda each: self.steps(now["cell"][each], now["cell"][self.player]))

    def steps(self, cell: Any, other: Any) -> int:
        (x, y), (across, down) = self.plan.cells.tile(int(cell)), self.plan.cells.tile(int(other))
        return int(abs(x - across) + abs(y - down))

    def intend(self, now: Now, *deeds: Deed) -> Act:
        """The player's act for the first of them that can be done. Else `Refused`, for the first."""
        reasons = []
        for deed in deeds:
            if not (why := now.formula("obstacle", None, self.player, deed)):
                return act("intend", one(self.player), errand=deed)
            reasons.append(why)
        raise Refused(*reasons[0])
