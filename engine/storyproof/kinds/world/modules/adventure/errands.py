"""An errand walks an actor until a deed is within reach, and then does the deed."""

from collections.abc import Iterator

import numpy as np

from storyproof.kinds.world.kernel.access import Draft, Now
from storyproof.kinds.world.kernel.acts import EVERY, Act, Refusal, act
from storyproof.kinds.world.kernel.plan import Plan
from storyproof.kinds.world.kernel.state import ALIVE, Event
from storyproof.kinds.world.modules.adventure.deeds import (
    EXPLORE,
    HOLDER,
    IN_VIEW,
    NONE,
    SEEN,
    SEEN_AT,
    TRAVEL,
    VISITED,
    AdventureModule,
    Deed,
    Reason,
    deed_act,
    from_reference,
    one,
    to_reference,
)
from storyproof.kinds.world.modules.adventure.gates import Gates
from storyproof.kinds.world.modules.adventure.navigation import Barriers, cells_of, navigation_of
from storyproof.kinds.world.paths import Ints

# The tick at which the actor gives up the errand, or 0 if the actor has none.
UNTIL = "errands.until"
_VERB, _TARGET, _NUMBER, _CELL, _ZONE = (f"errands.{name}" for name in Deed._fields)
# Saved states hold indexes into this tuple, so a new verb must go at the end.
_VERBS = (
    *(TRAVEL, EXPLORE, "wait", "look", "open_door", "take", "drop", "equip", "unequip", "use"),
    *("talk", "attack", "cast"),
)
# Time limits in ticks: long for reaching a place, and short for an open-ended errand such as a chase.
_LONG_LIMIT, _SHORT_LIMIT = 20_000, 200


class Errands(AdventureModule):
    """`act("intend", who, errand=Deed(...))` sends any actor on an errand."""

    name = "errands"

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self.columns = dict.fromkeys((UNTIL, _VERB, _TARGET, _NUMBER, _CELL, _ZONE), np.int64)
        self.verbs = {"intend": self._intend, "end_errand": self._end, "wait": self._wait}
        self.validators = {EVERY: self._check_deed}
        self.listeners = {"sighted": self._on_sighted, "attacked": self._on_attacked}
        self.formulas = {"obstacle": self._obstacle, "busy": self._busy}
        self.systems = (self._advance,)
        self.reviews = (self._arrive,)

    def errand(self, now: Now, who: int) -> Deed | None:
        """Returns None if the actor has no errand, or if its target is gone."""
        target = from_reference(now, now[_TARGET][who])
        if not now[UNTIL][who] or (now[_TARGET][who] and target == NONE):
            return None
        return Deed(
            _VERBS[now[_VERB][who]], target, *(int(now[column][who]) for column in (_NUMBER, _CELL, _ZONE))
        )

    def is_within_reach(self, now: Now, who: int, deed: Deed) -> bool:
        here, navigation = int(now["cell"][who]), navigation_of(now)
        if deed.verb == EXPLORE:
            return False
        if deed.target == NONE:
            is_in_zone = not deed.zone or (
                self.plan.zone_at[here] == deed.zone and here not in navigation.doors
            )
            return bool(is_in_zone) and deed.cell in (0, here)
        if now[HOLDER][deed.target] == who + 1 or (reach := now.formula("reach", 1, deed)) is None:
            return True
        near = {cell for cell in cells_of(now, deed.target) if self.steps(here, cell) <= reach}
        if near and reach > 1:
            near &= navigation.seen_from(here, reach, frozenset(Gates.of(self.plan).shut(now)))
        return bool(near)

    def goal(self, now: Now, deed: Deed) -> Ints:
        """Returns a mask of the cells to walk to."""
        navigation, zone_at = navigation_of(now), self.plan.zone_at
        if deed.verb == EXPLORE:
            unseen: Ints = (now[SEEN] == 0) & ((zone_at == 0) | (now[VISITED][zone_at] > 0))
            return unseen
        if deed.zone:
            floor: Ints = (zone_at == deed.zone) & (navigation.cost(Barriers(navigation.doors)) > 0)
            return floor
        if deed.target == NONE:
            return navigation.mask([deed.cell])
        covered = navigation.mask(cells_of(now, deed.target))
        return navigation.beside(covered) if now.formula("reach", 1, deed) else covered

    def pursue(self, now: Now, who: int, deed: Deed) -> Act | None:
        """Returns the next act towards the deed, or None if there is no path or the actor has arrived."""
        if self.is_within_reach(now, who, deed):
            return None if deed.verb == TRAVEL else deed_act(who, deed)
        gates = Gates.of(self.plan)
        to = navigation_of(now).step(int(now["cell"][who]), self.goal(now, deed), gates.barriers(now, who))
        if to is None:
            return None
        door = gates.shut(now).get(to)
        return act("move", one(who), to=one(to)) if door is None else deed_act(who, Deed("open_door", door))

    def hindrance(self, now: Now, who: int, deed: Deed) -> Reason | None:
        """Returns the reason why the deed could not be done even within reach, if there is one."""
        if now["life"][who] != ALIVE or (deed.target != NONE and now["life"][deed.target] != ALIVE):
            return Reason("stale_entity")
        why: Reason | None = now.formula("hindrance", None, who, deed)
        return why

    def _obstacle(self, now: Now, why: Reason | None, who: int, deed: Deed) -> Reason | None:
        if why := why or self.hindrance(now, who, deed):
            return why
        if self.is_within_reach(now, who, deed):
            return Reason("already_there") if deed.verb == TRAVEL else None
        gates = Gates.of(self.plan)
        region = navigation_of(now).region(int(now["cell"][who]), gates.barriers(now, who))
        if (region & self.goal(now, deed)).any():
            return None
        cell = deed.cell if deed.target == NONE else int(now["cell"][deed.target])
        door = gates.shut(now).get(cell)
        why = gates.barred(now, who, deed.zone or int(self.plan.zone_at[cell]))
        return (gates.locked(now, who, door) if door is not None else None) or why or Reason("no_way")

    def _check_deed(self, now: Now, request: Act) -> Refusal | None:
        if (deed := request.args.get("deed")) is None:
            return None
        if why := self.hindrance(now, who := int(request.who[0]), deed):
            return Refusal(why.code)
        return None if self.is_within_reach(now, who, deed) else Refusal("out_of_reach")

    def _busy(self, now: Now, is_busy: bool) -> bool:
        return is_busy or bool(now[UNTIL][self.player] or now["cooldown"][self.player] > 1)

    def _intend(self, draft: Draft, request: Act) -> Iterator[Event]:
        deed: Deed = request.args["errand"]
        is_chase = deed.target != NONE and self.is_actor[draft["blueprint"][deed.target]]
        until = draft.tick + (_SHORT_LIMIT if is_chase or deed.verb == EXPLORE else _LONG_LIMIT)
        values = until, _VERBS.index(deed.verb), to_reference(draft, deed.target), *deed[2:]
        for name, value in zip(self.columns, values, strict=True):
            draft.write(name)[request.who] = value
        yield request.event("intended")

    def _end(self, draft: Draft, request: Act) -> Iterator[Event]:
        for name in self.columns:
            draft.write(name)[request.who] = 0
        yield request.event("errand_ended")

    def _wait(self, draft: Draft, request: Act) -> Iterator[Event]:
        yield request.event("waited")

    def _advance(self, now: Now) -> Iterator[Act]:
        ready = ((now[UNTIL] > 0) & (now["cooldown"] == 0)).nonzero()[0].tolist()
        for who in sorted(ready, key=lambda actor: actor != self.player):
            deed, step = self.errand(now, who), None
            if deed and now.tick < now[UNTIL][who] and not self.hindrance(now, who, deed):
                step = self._step(now, who, deed)
            if step is None or step.args.get("deed") == deed:
                is_spent = deed is not None and deed.verb == EXPLORE
                yield act("end_errand", one(who), is_halted=step is None and not is_spent)
            if step:
                yield step

    def _step(self, now: Now, who: int, deed: Deed) -> Act | None:
        """When a chased actor is out of view, the player walks to where that actor was last seen."""
        is_chase = who == self.player and deed.target != NONE and self.is_actor[now["blueprint"][deed.target]]
        if is_chase and not now[IN_VIEW][deed.target]:
            deed = Deed(TRAVEL, cell=int(now[SEEN_AT][deed.target]))
        return self.pursue(now, who, deed)

    def _arrive(self, now: Now) -> Iterator[Act]:
        for who in now[UNTIL].nonzero()[0].tolist():
            if (
                (deed := self.errand(now, who))
                and deed.verb == TRAVEL
                and self.is_within_reach(now, who, deed)
            ):
                yield act("end_errand", one(who), is_halted=False)

    def _on_sighted(self, now: Now, event: Event) -> Iterator[Act]:
        if deed := self.errand(now, self.player):
            if any(self.is_foe(now, handle, self.player) for handle in event.args["new"]):
                yield act("end_errand", one(self.player), is_halted=deed.verb != EXPLORE)
            elif deed.verb == EXPLORE and event.args["new"]:
                yield act("end_errand", one(self.player), is_halted=False)

    def _on_attacked(self, now: Now, event: Event) -> Iterator[Act]:
        """An attack interrupts the player's errand, unless the attacker is the errand's target."""
        deed = self.errand(now, self.player)
        if event.args["target"] == self.player and deed and deed.target != event.who[0]:
            yield act("end_errand", one(self.player), is_halted=True)
