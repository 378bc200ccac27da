"""Buildings: putting them up, pricing them, keeping them, and how many each can serve."""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar

import numpy as np

from storyproof.kinds.world.ground import shape_of
from storyproof.kinds.world.kernel.module import (
    Act,
    Module,
    Reading,
    Refusal,
    act,
    zeros,
)
from storyproof.kinds.world.kernel.params import Params, Refused
from storyproof.kinds.world.kernel.plan import Plan
from storyproof.kinds.world.kernel.state import POINT, Event
from storyproof.kinds.world.kernel.tick import Draft, Now
from storyproof.kinds.world.modules.terrain import walking
from storyproof.kinds.world.paths import Ints
from storyproof.kinds.world.schema import MOST_SITES

PRICE, CLOSED, DIRT, SERVED = "buildings.price", "buildings.closed", "buildings.dirt", "buildings.served"
# How many it can serve at once, with all that bears on that taken into account.
ROOM = "buildings.room"
_SERVED_BY_KIND = "buildings:served"
FILTHY = 100 * POINT
_DEAREST = 1_000_000_000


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
        self.is_building = plan.per_blueprint(lambda each: each.building is not None, bool)
        self._price, self._capacity, self._upkeep, self._mess = (
            building_figures(plan, name) for name in ("price", "capacity", "upkeep", "mess")
        )
        self._walks = plan.per_blueprint(lambda each: each.walks, bool)
        self.columns = {PRICE: np.int32, CLOSED: np.int8, DIRT: np.int32, SERVED: np.int64, ROOM: np.int32}
        self.state = {_SERVED_BY_KIND: zeros(len(self.is_building))}
        self.verbs = {
            "build": self._build,
            "demolish": self._demolish,
            "set_up": self._set_up,
            "review": self._review,
            "use": self._use,
            "scrub": self._scrub,
            "keep_up": self._keep_up,
        }
        self.validators = {"build": self._check_site}
        self.listeners = {
            "spawned": self._hear_spawned,
            "surveyed": lambda *_: [act("review")],
            "demolished": self._hear_demolished,
            "visit_ended": self._hear_visit,
        }
        self.systems = (self._each_beat,)
        self.commands = {
            "build": self._ask_build,
            "demolish": self._ask_demolish,
            "set_price": self._ask_price,
            "open": partial(self._ask_shut, False),
            "close": partial(self._ask_shut, True),
        }

    def standing(self, now: Now) -> Ints:
        return walking(self.plan).layout(now).those(self.is_building)

    def read(self, now: Now, field: str, key: str) -> int:
        if field == "served":
            return int(now[_SERVED_BY_KIND][self.plan.numbers["blueprints"][key]])
        buildings = self.standing(now)
        return int(now[DIRT][buildings].sum()) // POINT // max(len(buildings), 1)

    def _ask_build(self, now: Now, params: Params) -> Act:
        number = params.record("blueprint", "blueprints")
        if (building := self.plan.blueprints[number].building) is None or building.cost is None:
            raise Refused("not_allowed")
        x, y = (params.number(name, -_DEAREST, _DEAREST) for name in "xy")
        return act(
            "build",
            blueprint=number,
            x=x,
            y=y,
            turns=params.number("turns", 0, 3, 0),
            cost=building.cost,
            account="building",
        )

    def _check_site(self, now: Now, asked: Act) -> Refusal | None:
        args, layout = asked.args, walking(self.plan).layout(now)
        shape = shape_of(self.plan.blueprints[args["blueprint"]], args["x"], args["y"], args["turns"])
        if obstacle := layout.lots.obstacle(shape):
            return Refusal(obstacle.code)
        x, y = self.plan.cells.tile(now["cell"][now.living(self._walks)])
        if (
            (x >= shape.x) & (x < shape.x + shape.width) & (y >= shape.y) & (y < shape.y + shape.height)
        ).any():
            return Refusal("someone_there")
        return Refusal("too_many") if len(self.standing(now)) >= MOST_SITES else None

    def _build(self, draft: Draft, asked: Act) -> Iterator[Event]:
        args = asked.args
        cell = self.plan.cells.at(args["x"], args["y"])
        slots = draft.spawn(np.array([args["blueprint"]]), np.array([cell]), args["turns"])
        draft.tell("built", "blueprints", args["blueprint"])
        yield Event("spawned", slots, {})
        yield Event("built", slots, args)

    def _hear_spawned(self, now: Now, event: Event) -> Iterator[Act]:
        new = event.who[self.is_building[now["blueprint"][event.who]]]
        yield act("set_up", new, column=PRICE, value=self._price[now["blueprint"][new]])

    def _ask_demolish(self, now: Now, params: Params) -> Act:
        who, economy = params.entity(self.is_building), self.plan.world.economy
        building = self.plan.blueprints[now["blueprint"][who[0]]].building
        assert building and economy
        return act("demolish", who, earns=(building.cost or 0) * economy.refund // 100, account="building")

    def _demolish(self, draft: Draft, asked: Act) -> Iterator[Event]:
        draft.tell("demolished", "blueprints", draft["blueprint"][asked.who[0]])
        yield asked.happened("demolished")

    def _hear_demolished(self, now: Now, event: Event) -> Iterator[Act]:
        yield act("remove", event.who)

    def _ask_price(self, now: Now, params: Params) -> Act:
        return act(
            "set_up", params.entity(self.is_building), column=PRICE, value=params.number("price", 0, _DEAREST)
        )

    def _ask_shut(self, is_shut: bool, now: Now, params: Params) -> Act | None:
        return (
            act("set_up", params.entity(self.is_building), column=CLOSED, value=is_shut)
            if params.has("entity")
            else None
        )

    def _set_up(self, draft: Draft, asked: Act) -> Iterator[Event]:
        draft.write(asked.args["column"])[asked.who] = asked.args["value"]
        if asked.args["column"] == CLOSED:
            yield from self._review(draft, act("review"))
            draft.tell(
                "closed" if asked.args["value"] else "opened", "blueprints", draft["blueprint"][asked.who[0]]
            )
        yield asked.happened("set_up")

    def _review(self, draft: Draft, asked: Act) -> Iterator[Event]:
        """Without waiting for the next beat. One building's change can free or take the others' staff."""
        draft.write(ROOM)[self.standing(draft)] = self._room(draft)
        yield asked.happened("reviewed")

    def _room(self, now: Now) -> Ints:
        buildings = self.standing(now)
        in_hours = self.plan.per_blueprint(lambda each: each.building and now.holds(each.building.open_when))
        kinds = now["blueprint"][buildings]
        room: Ints = now.formula(
            "room", self._capacity[kinds] * in_hours[kinds] * (now[CLOSED][buildings] == 0), buildings
        )
        return room

    def _each_beat(self, now: Now) -> Iterator[Act]:
        if now.is_beat:
            buildings, room = self.standing(now), self._room(now)
            changed = room != now[ROOM][buildings]
            yield act("set_up", buildings[changed], column=ROOM, value=room[changed])
        if now.is_on_the_hour:
            buildings = self.standing(now)
            due = self._upkeep[now["blueprint"][buildings]] >> now[CLOSED][buildings]
            yield act("keep_up", earns=-int(due.sum()), account="upkeep")

    def _keep_up(self, draft: Draft, asked: Act) -> Iterator[Event]:
        yield asked.happened("kept_up")

    def _hear_visit(self, now: Now, event: Event) -> Iterator[Act]:
        yield act("use", event.args["building"])

    def _use(self, draft: Draft, asked: Act) -> Iterator[Event]:
        """A building may stand in `who` many times."""
        kinds, dirt = draft["blueprint"][asked.who], draft.write(DIRT)
        np.add.at(draft.write(SERVED), asked.who, 1)
        np.add.at(draft.write(_SERVED_BY_KIND), kinds, 1)
        mess = np.zeros(len(dirt), np.int64)
        np.add.at(mess, asked.who, self._mess[kinds] * POINT)
        dirt[asked.who] = np.minimum(dirt[asked.who] + mess[asked.who], FILTHY)
        yield asked.happened("used")

    def _scrub(self, draft: Draft, asked: Act) -> Iterator[Event]:
        draft.write(DIRT)[asked.who] -= asked.args["by"].astype(np.int32)
        yield asked.happened("scrubbed")


def building_figures(plan: Plan, field: str) -> Ints:
    return plan.per_blueprint(lambda each: each.building and getattr(each.building, field))


def buildings_of(plan: Plan) -> Buildings:
    module = plan.modules[Buildings.name]
    assert isinstance(module, Buildings)
    return module
