"""Staff: hired into a zone, where they serve in its buildings or clean them."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from storyproof.kinds.world.kernel.basics import A_BEAT
from storyproof.kinds.world.kernel.module import Act, Module, Reading, act, zeros
from storyproof.kinds.world.kernel.params import Params, Refused
from storyproof.kinds.world.kernel.plan import Plan
from storyproof.kinds.world.kernel.state import Event
from storyproof.kinds.world.kernel.tick import Draft, Now
from storyproof.kinds.world.modules.buildings import DIRT, building_figures, buildings_of
from storyproof.kinds.world.modules.terrain import GOAL, walking
from storyproof.kinds.world.paths import FAR, Ints

ZONE = "staff.zone"
_MOST_STAFF = 5000


class Staffing(Module):
    name, title, purpose = "staff", "Staff", "The player hires, fires and assigns them to zones."
    needs, reads = ("buildings",), ("staff",)
    readings: ClassVar = {"staff": Reading("How many are employed")}

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self.is_staff = plan.per_blueprint(lambda each: each.staff is not None, bool)
        self._wage = plan.per_blueprint(lambda each: each.staff and each.staff.wage)
        self._serves = plan.per_blueprint(lambda each: each.staff and each.staff.duty == "serve")
        self._cleans = plan.per_blueprint(
            lambda each: each.staff and each.staff.duty == "clean" and each.staff.cleaning
        )
        self._needed = building_figures(plan, "staff_needed")
        self._is_gate = plan.per_blueprint(lambda each: bool(each.exit or each.spawn), bool)
        self.columns = {ZONE: np.int16}
        self.verbs = {
            "hire": self._hire,
            "fire": self._fire,
            "assign": self._assign,
            "pay_wages": self._pay_wages,
        }
        self.listeners = {
            "spawned": self._hear_spawned,
            "assigned": self._hear_assigned,
            "fired": self._hear_fired,
        }
        self.formulas = {"room": self._staffed_room}
        self.systems = (self._work,)
        self.commands = {"hire": self._ask_hire, "fire": self._ask_fire, "assign": self._ask_assign}

    def read(self, now: Now, field: str, key: str) -> int:
        return len(now.living(self.is_staff))

    def _ask_hire(self, now: Now, params: Params) -> Act:
        number, zone = params.record("blueprint", "blueprints"), params.record("zone", "zones")
        if (staff := self.plan.blueprints[number].staff) is None:
            raise Refused("not_allowed")
        if len(now.living(self.is_staff)) >= _MOST_STAFF:
            raise Refused("too_many")
        layout = walking(self.plan).layout(now)
        inside = ((self.plan.zone_at == zone) & (layout.cost > 0)).nonzero()[0]
        if not len(inside):
            raise Refused("cannot_stand")
        gates = layout.door[layout.index[layout.those(self._is_gate)]]
        cell = [*gates[layout.to_zones().distance[zone - 1, gates] < FAR], inside[0]][0]
        return act("hire", blueprint=number, zone=zone, cell=int(cell), cost=staff.cost, account="hiring")

    def _hire(self, draft: Draft, asked: Act) -> Iterator[Event]:
        slots = draft.spawn(np.array([asked.args["blueprint"]]), np.array([asked.args["cell"]]))
        draft.write(ZONE)[slots] = asked.args["zone"]
        draft.tell("hired", "blueprints", asked.args["blueprint"])
        yield Event("spawned", slots, {})
        yield Event("hired", slots, asked.args)

    def _hear_spawned(self, now: Now, event: Event) -> Iterator[Act]:
        """One who is there from the start works in the zone where they stand."""
        if len(new := event.who[self.is_staff[now["blueprint"][event.who]]]):
            yield act(
                "assign",
                new,
                zone=np.where(now[ZONE][new], now[ZONE][new], self.plan.zone_at[now["cell"][new]]),
            )

    def _ask_assign(self, now: Now, params: Params) -> Act:
        return act("assign", params.entity(self.is_staff), zone=params.record("zone", "zones"))

    def _assign(self, draft: Draft, asked: Act) -> Iterator[Event]:
        draft.write(ZONE)[asked.who] = asked.args["zone"]
        yield asked.happened("assigned")

    def _hear_assigned(self, now: Now, event: Event) -> Iterator[Act]:
        yield act("head_for", event.who, goal=-now[ZONE][event.who], roams=1)

    def _ask_fire(self, now: Now, params: Params) -> Act:
        return act("fire", params.entity(self.is_staff))

    def _fire(self, draft: Draft, asked: Act) -> Iterator[Event]:
        draft.tell("fired", "blueprints", draft["blueprint"][asked.who[0]])
        yield asked.happened("fired")

    def _hear_fired(self, now: Now, event: Event) -> Iterator[Act]:
        yield act("remove", event.who)

    def _shares(self, now: Now, strength: Ints, buildings: Ints, wanted: Ints) -> Ints:
        """What the staff at work in each zone give to its buildings, each taking what it wants in turn."""
        staff, layout = now.living(self.is_staff), walking(self.plan).layout(now)
        at_work = staff[self.plan.zone_at[now["cell"][staff]] == now[ZONE][staff]]
        left = zeros(len(self.plan.ids["zones"]))
        np.add.at(left, now[ZONE][at_work], strength[now["blueprint"][at_work]])
        spare, given = left.tolist(), []
        for zone, asked in zip(layout.zone[layout.index[buildings]].tolist(), wanted.tolist(), strict=True):
            given.append(min(asked, spare[zone]))
            spare[zone] -= given[-1]
        return np.array(given, np.int64)

    def _staffed_room(self, now: Now, room: Ints, buildings: Ints) -> Ints:
        needed = self._needed[now["blueprint"][buildings]] * (room > 0)
        share = self._shares(now, self._serves, buildings, needed)
        return np.where(needed > 0, -(-room * share // np.maximum(needed, 1)), room)

    def _work(self, now: Now) -> Iterator[Act]:
        if now.is_beat:
            buildings = buildings_of(self.plan).standing(now)
            dirtiest = buildings[(-now[DIRT][buildings]).argsort(kind="stable")]
            by = self._shares(now, self._cleans * A_BEAT, dirtiest, now[DIRT][dirtiest])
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

    def _pay_wages(self, draft: Draft, asked: Act) -> Iterator[Event]:
        yield asked.happened("wages_paid")
