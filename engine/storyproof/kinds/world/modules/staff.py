"""Staff: hired into a zone, where they serve in its buildings or clean them."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from storyproof.kinds.world.kernel.access import Draft, Now
from storyproof.kinds.world.kernel.acts import Act, act
from storyproof.kinds.world.kernel.basics import PER_BEAT
from storyproof.kinds.world.kernel.module import Module, zeros
from storyproof.kinds.world.kernel.params import Params, Refused
from storyproof.kinds.world.kernel.plan import Plan, Reading
from storyproof.kinds.world.kernel.state import Event
from storyproof.kinds.world.modules.buildings import DIRT, Buildings, building_figures
from storyproof.kinds.world.modules.terrain import GOAL, Walking
from storyproof.kinds.world.paths import FAR, Ints

ZONE = "staff.zone"
_MOST_STAFF = 5000


class Staffing(Module):
    name, title, purpose = "staff", "Staff", "The player hires, fires and assigns them to zones."
    needs, reads = ("buildings",), ("staff",)
    readings: ClassVar = {"staff": Reading("How many are employed")}

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self.is_staff = plan.per_blueprint(lambda blueprint: blueprint.staff is not None, bool)
        self._wage = plan.per_blueprint(lambda blueprint: blueprint.staff and blueprint.staff.wage)
        self._serves = plan.per_blueprint(
            lambda blueprint: blueprint.staff and blueprint.staff.duty == "serve"
        )
        self._cleans = plan.per_blueprint(
            lambda blueprint: blueprint.staff and blueprint.staff.duty == "clean" and blueprint.staff.cleaning
        )
        self._needed = building_figures(plan, "staff_needed")
        self._is_gate = plan.per_blueprint(lambda blueprint: bool(blueprint.exit or blueprint.spawn), bool)
        self.columns = {ZONE: np.int16}
        self.verbs = {
            "hire": self._hire,
            "fire": self._fire,
            "assign": self._assign,
            "pay_wages": self._pay_wages,
        }
        self.listeners = {"spawned": self._on_spawned, "assigned": self._on_assigned, "fired": self._on_fired}
        self.formulas = {"room": self._staffed_room}
        self.systems = (self._work,)
        self.commands = {
            "hire": self._hire_command,
            "fire": self._fire_command,
            "assign": self._assign_command,
        }

    def read(self, now: Now, field: str, key: str) -> int:
        return len(now.living(self.is_staff))

    def _hire_command(self, now: Now, params: Params) -> Act:
        number, zone = params.record("blueprint", "blueprints"), params.record("zone", "zones")
        if (staff := self.plan.blueprints[number].staff) is None:
            raise Refused("not_allowed")
        if len(now.living(self.is_staff)) >= _MOST_STAFF:
            raise Refused("too_many")
        layout = Walking.of(self.plan).layout(now)
        inside = ((self.plan.zone_at == zone) & (layout.cost > 0)).nonzero()[0]
        if not len(inside):
            raise Refused("cannot_stand")
        gates = layout.door[layout.index[layout.sites_of(self._is_gate)]]
        cell = [*gates[layout.to_zones().distance[zone - 1, gates] < FAR], inside[0]][0]
        return act("hire", blueprint=number, zone=zone, cell=int(cell), cost=staff.cost, account="hiring")

    def _hire(self, draft: Draft, request: Act) -> Iterator[Event]:
        slots = draft.spawn(np.array([request.args["blueprint"]]), np.array([request.args["cell"]]))
        draft.write(ZONE)[slots] = request.args["zone"]
        draft.notify("hired", "blueprints", request.args["blueprint"])
        yield Event("spawned", slots, {})
        yield Event("hired", slots, request.args)

    def _on_spawned(self, now: Now, event: Event) -> Iterator[Act]:
        """Staff who are placed on the map work in the zone where they stand."""
        if len(new := event.who[self.is_staff[now["blueprint"][event.who]]]):
            yield act(
                "assign",
                new,
                zone=np.where(now[ZONE][new], now[ZONE][new], self.plan.zone_at[now["cell"][new]]),
            )

    def _assign_command(self, now: Now, params: Params) -> Act:
        return act("assign", params.entity(self.is_staff), zone=params.record("zone", "zones"))

    def _assign(self, draft: Draft, request: Act) -> Iterator[Event]:
        draft.write(ZONE)[request.who] = request.args["zone"]
        yield request.event("assigned")

    def _on_assigned(self, now: Now, event: Event) -> Iterator[Act]:
        yield act("head_for", event.who, goal=-now[ZONE][event.who], roams=1)

    def _fire_command(self, now: Now, params: Params) -> Act:
        return act("fire", params.entity(self.is_staff))

    def _fire(self, draft: Draft, request: Act) -> Iterator[Event]:
        draft.notify("fired", "blueprints", draft["blueprint"][request.who[0]])
        yield request.event("fired")

    def _on_fired(self, now: Now, event: Event) -> Iterator[Act]:
        yield act("remove", event.who)

    def _shares(self, now: Now, strength: Ints, buildings: Ints, wanted: Ints) -> Ints:
        """Shares out each zone's working staff among its buildings, which take what they want in turn."""
        staff, layout = now.living(self.is_staff), Walking.of(self.plan).layout(now)
        at_work = staff[self.plan.zone_at[now["cell"][staff]] == now[ZONE][staff]]
        left = zeros(len(self.plan.ids["zones"]))
        np.add.at(left, now[ZONE][at_work], strength[now["blueprint"][at_work]])
        spare, given = left.tolist(), []
        for zone, amount in zip(layout.zone[layout.index[buildings]].tolist(), wanted.tolist(), strict=True):
            given.append(min(amount, spare[zone]))
            spare[zone] -= given[-1]
        return np.array(given, np.int64)

    def _staffed_room(self, now: Now, room: Ints, buildings: Ints) -> Ints:
        needed = self._needed[now["blueprint"][buildings]] * (room > 0)
        share = self._shares(now, self._serves, buildings, needed)
        return np.where(needed > 0, -(-room * share // np.maximum(needed, 1)), room)

    def _work(self, now: Now) -> Iterator[Act]:
        if now.is_beat:
            buildings = Buildings.of(self.plan).slots(now)
            dirtiest = buildings[(-now[DIRT][buildings]).argsort(kind="stable")]
            by = self._shares(now, self._cleans * PER_BEAT, dirtiest, now[DIRT][dirtiest])
            yield act("scrub", dirtiest[by > 0], by=by[by > 0])
            staff = now.living(self.is_staff)
            astray = staff[
                (self.plan.zone_at[now["cell"][staff]] != now[ZONE][staff]) & (now[GOAL][staff] == 0)
            ]
            yield act("assign", astray, zone=now[ZONE][astray])
        if now.is_on_the_hour:
            yield act(
                "pay_wages",
                earns=-int(self._wage[now["blueprint"][now.living(self.is_staff)]].sum()),
                account="wages",
            )

    def _pay_wages(self, draft: Draft, request: Act) -> Iterator[Event]:
        yield request.event("wages_paid")
