"""Vehicles: they drive where they are sent, and sow or harvest the tiles round them."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from storyproof.kinds.world.farming.schema import Vehicle
from storyproof.kinds.world.kernel.access import Draft, Now
from storyproof.kinds.world.kernel.acts import Act, act
from storyproof.kinds.world.kernel.module import Module
from storyproof.kinds.world.kernel.plan import Plan, Reading
from storyproof.kinds.world.kernel.state import Event
from storyproof.kinds.world.modules.farming.fields import RIPE, SEED, STAGE, Fields
from storyproof.kinds.world.modules.farming.lanes import next_spot
from storyproof.kinds.world.modules.farming.weather import WeatherCycle
from storyproof.kinds.world.modules.routes import routes_of
from storyproof.kinds.world.paths import THERE, Ints

# The zone that a vehicle is working, or 0, and the cell that it is driving to, or 0.
FIELD, TARGET = "vehicles.field", "vehicles.target"
# A tool is `RAISED`, `REAPING`, or the number + 1 of the crop being sown.
TOOL = "vehicles.tool"
RAISED, REAPING = 0, -1
# Beyond this many tiles from its target, a vehicle takes the quickest path instead of the straight one.
_NEAR = 30


def order_act(who: int, field: int = 0, tool: int = RAISED, target: int = 0) -> Act:
    return act("order_vehicle", np.array([who]), field=field, tool=tool, target=target)


class Vehicles(Module):
    name = "driving"
    readings: ClassVar = {"working": Reading("How many vehicles are driving or at work")}

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self.is_vehicle = plan.per_blueprint(lambda blueprint: blueprint.vehicle is not None, bool)
        self._fuel = plan.per_blueprint(lambda blueprint: blueprint.vehicle and blueprint.vehicle.fuel)
        self._boxes: dict[int, tuple[slice, slice]] = {}
        self.columns = {FIELD: np.int16, TOOL: np.int8, TARGET: np.int32}
        self.verbs = {
            "order_vehicle": self._order,
            "pick_lane": self._pick_lane,
            "face": self._face,
            "burn_fuel": lambda draft, request: [request.event("fuel_burnt")],
        }
        self.listeners = {"ran_out_of_seed": self._on_no_seed}
        self.systems = (self._find_work, self._drive)

    def read(self, now: Now, field: str, key: str) -> int:
        return int(np.count_nonzero(now[FIELD] | now[TARGET]))

    def part(self, now: Now, who: int) -> Vehicle:
        return self.plan.blueprints[int(now["blueprint"][who])].vehicle or Vehicle()

    def can(self, now: Now, who: int, tool: int) -> bool:
        return self.part(now, who).harvests if tool == REAPING else self.part(now, who).sows

    def is_busy(self, now: Now, who: int) -> bool:
        return bool(now[FIELD][who] or now[TARGET][who])

    def _box(self, field: int) -> tuple[slice, slice]:
        if field not in self._boxes:
            ys, xs = (self.plan.ground.zone == field).nonzero()
            down, across = (
                slice(axis.min(), axis.max() + 1) if len(axis) else slice(0, 0) for axis in (ys, xs)
            )
            self._boxes[field] = down, across
        return self._boxes[field]

    def work_in(self, now: Now, who: int, field: int, tool: int) -> tuple[Ints, Ints]:
        """Returns two masks over the field's bounding box: the reachable work, and the reachable tiles."""
        zone, stage, is_soil, is_open = (
            self.plan.cells.as_grid(array)[self._box(field)]
            for array in (
                self.plan.zone_at,
                now[STAGE],
                Fields.of(self.plan).is_soil,
                routes_of(now).region(int(now["cell"][who])),
            )
        )
        return (zone == field) & is_open & (
            stage == RIPE if tool == REAPING else is_soil & (stage < SEED)
        ), is_open

    def distance(self, now: Now, who: int, field: int) -> int:
        (x, y), (rows, columns) = self.plan.cells.tile(int(now["cell"][who])), self._box(field)
        return int(
            max(columns.start - x, x - columns.stop + 1, 0) + max(rows.start - y, y - rows.stop + 1, 0)
        )

    def _find_work(self, now: Now) -> Iterator[Act]:
        if not (now.is_on_the_hour or now.tick == 1):
            return
        vehicles, staffed_fields = now.living(self.is_vehicle), now[FIELD].tolist()
        if (
            fuel := int(self._fuel[now["blueprint"][(now[FIELD] | now[TARGET]) != 0]].sum())
            * now.is_on_the_hour
        ):
            yield act("burn_fuel", earns=-fuel, account="upkeep")
        for who in vehicles.tolist():
            if self.part(now, who).automatic and not (self.is_busy(now, who) or now[TOOL][who]):
                wanted = sorted(
                    self._available_jobs(now, who),
                    key=lambda order: (
                        order[1] != REAPING,
                        staffed_fields.count(order[0]),
                        self.distance(now, who, order[0]),
                    ),
                )
                if job := next((order for order in wanted if self.work_in(now, who, *order)[0].any()), None):
                    staffed_fields.append(job[0])
                    yield order_act(who, *job)

    def _available_jobs(self, now: Now, who: int) -> Iterator[tuple[int, int]]:
        fields, part = Fields.of(self.plan), self.part(now, who)
        for zone, field in fields.fields.items():
            bare, _, ripe = fields.tally(now, zone)
            if ripe and part.harvests:
                yield zone, REAPING
            if bare and part.sows and field.crop and now.holds(field.sow_when):
                crop = self.plan.numbers["crops"][field.crop] + 1
                yield from [(zone, crop)] if fields.can_afford(now, crop, part.width**2) else []

    def _drive(self, now: Now) -> Iterator[Act]:
        ready = ((now[FIELD] | now[TARGET] != 0) & (now["cooldown"] == 0)).nonzero()[0]
        if not len(ready) or ((weather := WeatherCycle.of(self.plan).weather(now)) and weather.stops_work):
            return
        offsets, moves, afterwards = self.plan.cells.offsets.tolist(), [], list[Act]()
        columns = (now[name][ready].tolist() for name in ("cell", FIELD, TOOL, TARGET))
        for who, cell, field, tool, target in zip(ready.tolist(), *columns, strict=True):
            direction = self._direction(now, cell, target) if target else THERE
            if direction < THERE:
                moves.append((who, cell := cell + offsets[direction], direction))
            # A vehicle does not use its tool on the way to a lane.
            if tool and (not field or cell // self.plan.cells.stride == target // self.plan.cells.stride):
                afterwards.append(self.tool_act(now, who, cell, tool, field))
            if direction >= THERE or cell == target:
                afterwards.append(act("pick_lane", np.array([who])) if field else order_act(who, tool=tool))
        if moves:
            movers, to, directions = np.array(moves).T
            yield act("move", movers, to=to)
            if (is_turning := now["turns"][movers] != directions).any():
                yield act("face", movers[is_turning], direction=directions[is_turning])
        yield from afterwards

    def _direction(self, now: Now, cell: int, target: int) -> int:
        """A vehicle that takes the straight path stays on it, so the two paths never undo each other."""
        if cell == target:
            return THERE
        routes, (x, y), (to_x, to_y) = routes_of(now), *map(self.plan.cells.tile, (cell, target))
        is_near = abs(x - to_x) + abs(y - to_y) <= _NEAR or x == to_x or y == to_y
        straight = routes.straight(cell, target) if is_near else None
        return int(routes.steps_to(target)[cell]) if straight is None else straight

    def tool_act(self, now: Now, who: int, cell: int, tool: int, field: int = 0) -> Act:
        """Returns the act that sows or reaps the square round a cell."""
        plan, width, (x, y) = self.plan, self.part(now, who).width, self.plan.cells.tile(cell)
        across, down = (
            np.arange(max(middle - width // 2, 0), min(middle + (width + 1) // 2, end))
            for middle, end in ((x, plan.ground.width), (y, plan.ground.height))
        )
        cells = plan.cells.at(across, down[:, None]).ravel()
        cells = cells[plan.zone_at[cells] == field] if field else cells
        cells = cells[routes_of(now).cost[cells] > 0]
        return act("reap" if tool == REAPING else "plant", np.array([who]), cells=cells, crop=tool)

    def _order(self, draft: Draft, request: Act) -> Iterator[Event]:
        for name, argument in ((FIELD, "field"), (TOOL, "tool"), (TARGET, "target")):
            draft.write(name)[request.who] = request.args[argument]
        if code := request.args.get("tells"):
            draft.notify(code, "blueprints", draft["blueprint"][request.who[0]])
        yield request.event("vehicle_ordered")

    def _pick_lane(self, draft: Draft, request: Act) -> Iterator[Event]:
        who, cells = int(request.who[0]), self.plan.cells
        if not (field := int(draft[FIELD][who])):
            return
        tool, (rows, columns) = int(draft[TOOL][who]), self._box(field)
        x, y = cells.tile(int(draft["cell"][who]))
        is_mate = (draft[FIELD] == field) & (draft[TOOL] == tool)
        spot = next_spot(
            *self.work_in(draft, who, field, tool),
            x - columns.start,
            y - rows.start,
            self.part(draft, who).width,
            (cells.tile(draft[TARGET][is_mate])[1] - rows.start).tolist(),
        )
        if spot:
            draft.write(TARGET)[who] = cells.at(spot[0] + columns.start, spot[1] + rows.start)
            return
        bare, growing, ripe = Fields.of(self.plan).tally(draft, field)
        if np.count_nonzero(is_mate) == 1 and not (growing + ripe if tool == REAPING else bare):
            draft.notify("field_harvested" if tool == REAPING else "field_sown", "zones", field)
        yield from self._order(draft, order_act(who))

    def _face(self, draft: Draft, request: Act) -> Iterator[Event]:
        draft.write("turns")[request.who] = request.args["direction"]
        yield request.event("faced")

    def _on_no_seed(self, now: Now, event: Event) -> Iterator[Act]:
        stop = order_act(int(event.who[0]))
        yield stop._replace(args={**stop.args, "tells": "out_of_seed"})
