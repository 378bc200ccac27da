"""Buildings: construction, prices, upkeep and capacity."""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar

import numpy as np

from storyproof.kinds.world.ground import shape_of
from storyproof.kinds.world.kernel.access import Draft, Now
from storyproof.kinds.world.kernel.acts import Act, Refusal, act
from storyproof.kinds.world.kernel.module import Module, zeros
from storyproof.kinds.world.kernel.params import Params, Refused
from storyproof.kinds.world.kernel.plan import Plan, Reading
from storyproof.kinds.world.kernel.state import POINT, Event
from storyproof.kinds.world.modules.terrain import Walking
from storyproof.kinds.world.paths import Ints
from storyproof.kinds.world.schema import MOST_SITES

PRICE, CLOSED, DIRT, SERVED = "buildings.price", "buildings.closed", "buildings.dirt", "buildings.served"
# How many guests a building can serve at once, given its hours, its staff and any incidents.
ROOM = "buildings.room"
_SERVED_BY_KIND = "buildings:served"
FILTHY = 100 * POINT
_LARGEST_PARAM = 1_000_000_000


class Buildings(Module):
    name, title, purpose = (
        "buildings",
        "Buildings",
        "The player builds, demolishes, prices, opens and closes them.",
    )
    needs, reads = ("terrain", "economy"), ("building",)
    readings: ClassVar = {
        "served": Reading("Visits to a sort of building", "blueprints"),
        "dirt": Reading("The buildings' average dirt, 0 to 100"),
    }

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self.is_building = plan.per_blueprint(lambda blueprint: blueprint.building is not None, bool)
        self._price, self._capacity, self._upkeep, self._mess = (
            building_figures(plan, name) for name in ("price", "capacity", "upkeep", "mess")
        )
        self._walks = plan.per_blueprint(lambda blueprint: blueprint.walks, bool)
        self.columns = {PRICE: np.int32, CLOSED: np.int8, DIRT: np.int32, SERVED: np.int64, ROOM: np.int32}
        self.state = {_SERVED_BY_KIND: zeros(len(self.is_building))}
        self.verbs = {
            "build": self._build,
            "demolish": self._demolish,
            "set_up": self._set_up,
            "review": self._review,
            "use": self._use,
            "scrub": self._scrub,
            "keep_up": self._pay_upkeep,
        }
        self.validators = {"build": self._check_site}
        self.listeners = {
            "spawned": self._on_spawned,
            "surveyed": lambda *_: [act("review")],
            "demolished": self._on_demolished,
            "visit_ended": self._on_visit,
        }
        self.systems = (self._each_beat,)
        self.commands = {
            "build": self._build_command,
            "demolish": self._demolish_command,
            "set_price": self._price_command,
            "open": partial(self._shut_command, False),
            "close": partial(self._shut_command, True),
        }

    def slots(self, now: Now) -> Ints:
        return Walking.of(self.plan).layout(now).sites_of(self.is_building)

    def read(self, now: Now, field: str, key: str) -> int:
        if field == "served":
            return int(now[_SERVED_BY_KIND][self.plan.numbers["blueprints"][key]])
        buildings = self.slots(now)
        return int(now[DIRT][buildings].sum()) // POINT // max(len(buildings), 1)

    def _build_command(self, now: Now, params: Params) -> Act:
        number = params.record("blueprint", "blueprints")
        if (building := self.plan.blueprints[number].building) is None or building.cost is None:
            raise Refused("not_allowed")
        x, y = (params.number(name, -_LARGEST_PARAM, _LARGEST_PARAM) for name in "xy")
        return act(
            "build",
            blueprint=number,
            x=x,
            y=y,
            turns=params.number("turns", 0, 3, 0),
            cost=building.cost,
            account="building",
        )

    def _check_site(self, now: Now, request: Act) -> Refusal | None:
        args, layout = request.args, Walking.of(self.plan).layout(now)
        shape = shape_of(self.plan.blueprints[args["blueprint"]], args["x"], args["y"], args["turns"])
        if obstacle := layout.lots.obstacle(shape):
            return Refusal(obstacle.code)
        x, y = self.plan.cells.tile(now["cell"][now.living(self._walks)])
        if (
            (x >= shape.x) & (x < shape.x + shape.width) & (y >= shape.y) & (y < shape.y + shape.height)
        ).any():
            return Refusal("someone_there")
        return Refusal("too_many") if len(self.slots(now)) >= MOST_SITES else None

    def _build(self, draft: Draft, request: Act) -> Iterator[Event]:
        args = request.args
        cell = self.plan.cells.at(args["x"], args["y"])
        slots = draft.spawn(np.array([args["blueprint"]]), np.array([cell]), args["turns"])
        draft.notify("built", "blueprints", args["blueprint"])
        yield Event("spawned", slots, {})
        yield Event("built", slots, args)

    def _on_spawned(self, now: Now, event: Event) -> Iterator[Act]:
        new = event.who[self.is_building[now["blueprint"][event.who]]]
        yield act("set_up", new, column=PRICE, value=self._price[now["blueprint"][new]])

    def _demolish_command(self, now: Now, params: Params) -> Act:
        who, economy = params.entity(self.is_building), self.plan.world.economy
        building = self.plan.blueprints[now["blueprint"][who[0]]].building
        assert building and economy
        return act("demolish", who, earns=(building.cost or 0) * economy.refund // 100, account="building")

    def _demolish(self, draft: Draft, request: Act) -> Iterator[Event]:
        draft.notify("demolished", "blueprints", draft["blueprint"][request.who[0]])
        yield request.event("demolished")

    def _on_demolished(self, now: Now, event: Event) -> Iterator[Act]:
        yield act("remove", event.who)

    def _price_command(self, now: Now, params: Params) -> Act:
        return act(
            "set_up",
            params.entity(self.is_building),
            column=PRICE,
            value=params.number("price", 0, _LARGEST_PARAM),
        )

    def _shut_command(self, is_shut: bool, now: Now, params: Params) -> Act | None:
        return (
            act("set_up", params.entity(self.is_building), column=CLOSED, value=is_shut)
            if params.has("entity")
            else None
        )

    def _set_up(self, draft: Draft, request: Act) -> Iterator[Event]:
        draft.write(request.args["column"])[request.who] = request.args["value"]
        if request.args["column"] == CLOSED:
            yield from self._review(draft, act("review"))
            draft.notify(
                "closed" if request.args["value"] else "opened",
                "blueprints",
                draft["blueprint"][request.who[0]],
            )
        yield request.event("set_up")

    def _review(self, draft: Draft, request: Act) -> Iterator[Event]:
        """Updates every building's capacity at once, since a change to one can move the others' staff."""
        draft.write(ROOM)[self.slots(draft)] = self._room(draft)
        yield request.event("reviewed")

    def _room(self, now: Now) -> Ints:
        buildings = self.slots(now)
        in_hours = self.plan.per_blueprint(
            lambda blueprint: blueprint.building and now.holds(blueprint.building.open_when)
        )
        kinds = now["blueprint"][buildings]
        room: Ints = now.formula(
            "room", self._capacity[kinds] * in_hours[kinds] * (now[CLOSED][buildings] == 0), buildings
        )
        return room

    def _each_beat(self, now: Now) -> Iterator[Act]:
        if now.is_beat:
            buildings, room = self.slots(now), self._room(now)
            changed = room != now[ROOM][buildings]
            yield act("set_up", buildings[changed], column=ROOM, value=room[changed])
        if now.is_on_the_hour:
            buildings = self.slots(now)
            due = self._upkeep[now["blueprint"][buildings]] >> now[CLOSED][buildings]
            yield act("keep_up", earns=-int(due.sum()), account="upkeep")

    def _pay_upkeep(self, draft: Draft, request: Act) -> Iterator[Event]:
        yield request.event("kept_up")

    def _on_visit(self, now: Now, event: Event) -> Iterator[Act]:
        yield act("use", event.args["building"])

    def _use(self, draft: Draft, request: Act) -> Iterator[Event]:
        """A building may appear in `who` more than once."""
        kinds, dirt = draft["blueprint"][request.who], draft.write(DIRT)
        np.add.at(draft.write(SERVED), request.who, 1)
        np.add.at(draft.write(_SERVED_BY_KIND), kinds, 1)
        mess = np.zeros(len(dirt), np.int64)
        np.add.at(mess, request.who, self._mess[kinds] * POINT)
        dirt[request.who] = np.minimum(dirt[request.who] + mess[request.who], FILTHY)
        yield request.event("used")

    def _scrub(self, draft: Draft, request: Act) -> Iterator[Event]:
        draft.write(DIRT)[request.who] -= request.args["by"].astype(np.int32)
        yield request.event("scrubbed")


def building_figures(plan: Plan, field: str) -> Ints:
    return plan.per_blueprint(lambda blueprint: blueprint.building and getattr(blueprint.building, field))
