"""Zone rules: who may enter, how many, and the effects of being there. Staff may go anywhere."""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar

import numpy as np

from storyproof.kinds.world.kernel.access import Draft, Now
from storyproof.kinds.world.kernel.acts import Act, Refusal, act
from storyproof.kinds.world.kernel.basics import PER_BEAT, adjust_acts
from storyproof.kinds.world.kernel.module import Module, ranks
from storyproof.kinds.world.kernel.params import Params
from storyproof.kinds.world.kernel.plan import Plan, Reading
from storyproof.kinds.world.kernel.state import Event
from storyproof.kinds.world.paths import Ints
from storyproof.kinds.world.schema import MOST_ENTITIES, ZONES, Blueprint, Zone

# `CLOSED` is set by the player, and `OUT_OF_HOURS` by the zone's own condition.
CLOSED, OUT_OF_HOURS = "zones:closed", "zones:out_of_hours"


class Zones(Module):
    name, title, purpose = "zones", "Zone rules", "A zone's capacity, access rules and effects."
    needs = ("terrain",)
    readings: ClassVar = {"crowd": Reading("Guests in a zone", "zones")}

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self._zones = [
            (number, plan.content[ZONES][key]) for number, key in enumerate(plan.ids["zones"]) if number
        ]
        self._is_guest = plan.per_blueprint(lambda blueprint: blueprint.guest is not None, bool)
        self._capacity = np.array(
            [MOST_ENTITIES, *(zone.capacity or MOST_ENTITIES for _, zone in self._zones)]
        )
        self._unwelcome = np.zeros((len(self._is_guest), len(self._capacity)), bool)
        for number, zone in self._zones:
            self._unwelcome[:, number] = plan.per_blueprint(partial(is_unwelcome, zone), bool)
        self.state = {name: np.zeros(len(self._capacity), np.int8) for name in (CLOSED, OUT_OF_HOURS)}
        self.verbs = {"shut_zone": self._shut, "keep_hours": self._keep_hours, "set_hours": self._set_hours}
        self.validators = {"move": self._check_move, "arrive": self._check_arrival}
        self.listeners = {"began": self._on_began}
        self.formulas = {"barred": self._barred}
        self.systems = (self._each_beat,)
        self.commands = {"open": partial(self._command, False), "close": partial(self._command, True)}

    def crowds(self, now: Now) -> Ints:
        zones = self.plan.zone_at.take(now["cell"][now.living(self._is_guest)])
        return np.bincount(zones, minlength=len(self._capacity))

    def read(self, now: Now, field: str, key: str) -> int:
        return int(self.crowds(now)[self.plan.numbers["zones"][key]])

    def _barred(self, now: Now, barred: Ints) -> Ints:
        found: Ints = (
            barred | self._unwelcome | self._is_guest[:, None] & (now[CLOSED] | now[OUT_OF_HOURS] > 0)
        )
        return found

    def _check_move(self, now: Now, request: Act) -> Refusal | None:
        zones = self.plan.zone_at.take(request.args["to"])
        crossing = (zones != self.plan.zone_at.take(now["cell"][request.who])).nonzero()[0]
        return self._check_entry(
            now, request, crossing, now["blueprint"][request.who[crossing]], zones[crossing]
        )

    def _check_arrival(self, now: Now, request: Act) -> Refusal | None:
        zones = self.plan.zone_at[request.args["cell"]]
        return self._check_entry(now, request, np.arange(len(zones)), request.args["blueprint"], zones)

    def _check_entry(
        self, now: Now, request: Act, entering: Ints, blueprints: Ints, zones: Ints
    ) -> Refusal | None:
        if not len(entering):
            return None
        is_refused = self._barred(now, self._unwelcome)[blueprints, zones]
        counts = self._is_guest[blueprints] & ~is_refused & (self._capacity[zones] < MOST_ENTITIES)
        if len(limited := zones[counts]):
            is_refused[counts] = self.crowds(now)[limited] + ranks(limited) >= self._capacity[limited]
        if not np.count_nonzero(is_refused):
            return None
        which = np.zeros(len(request.who), bool)
        which[entering[is_refused]] = True
        return Refusal("zone_shut", which)

    def _on_began(self, now: Now, event: Event) -> Iterator[Act]:
        """A separate act lets the other modules finish their setup before the conditions are tested."""
        yield act("set_hours")

    def _set_hours(self, draft: Draft, request: Act) -> Iterator[Event]:
        for hour in self._watch_hours(draft):
            yield from self._keep_hours(draft, hour)

    def _each_beat(self, now: Now) -> Iterator[Act]:
        if not now.is_beat:
            return
        yield from self._watch_hours(now)
        guests = now.living(self._is_guest)
        zones = self.plan.zone_at[now["cell"][guests]]
        for number, zone in self._zones:
            if zone.effects:
                yield from adjust_acts(guests[zones == number], zone.effects, PER_BEAT)

    def _watch_hours(self, now: Now) -> Iterator[Act]:
        for number, zone in self._zones:
            if (is_out := not now.holds(zone.open_when)) != now[OUT_OF_HOURS][number]:
                yield act("keep_hours", zone=number, is_shut=is_out)

    def _command(self, is_shut: bool, now: Now, params: Params) -> Act | None:
        return (
            act("shut_zone", zone=params.record("zone", "zones"), is_shut=is_shut)
            if params.has("zone")
            else None
        )

    def _shut(self, draft: Draft, request: Act) -> Iterator[Event]:
        draft.write(CLOSED)[request.args["zone"]] = request.args["is_shut"]
        draft.notify("closed" if request.args["is_shut"] else "opened", "zones", request.args["zone"])
        yield request.event("zone_changed")

    def _keep_hours(self, draft: Draft, request: Act) -> Iterator[Event]:
        draft.write(OUT_OF_HOURS)[request.args["zone"]] = request.args["is_shut"]
        yield request.event("zone_changed")


def is_unwelcome(zone: Zone, blueprint: Blueprint) -> bool:
    tags = set(blueprint.tags or ())
    is_refused = not tags.isdisjoint(zone.refused_tags or ()) or bool(
        zone.only_tags and tags.isdisjoint(zone.only_tags)
    )
    return blueprint.guest is not None and is_refused
