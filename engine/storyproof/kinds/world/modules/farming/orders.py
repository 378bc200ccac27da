"""What a player can tell vehicles to do."""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar

import numpy as np

from storyproof.base.limits import LONGEST_SIDE
from storyproof.kinds.world.kernel.access import Now
from storyproof.kinds.world.kernel.acts import Act, act
from storyproof.kinds.world.kernel.module import Module
from storyproof.kinds.world.kernel.params import Params, Refused
from storyproof.kinds.world.kernel.plan import Plan
from storyproof.kinds.world.kernel.state import Event
from storyproof.kinds.world.modules.farming.fields import Fields
from storyproof.kinds.world.modules.farming.vehicles import FIELD, RAISED, REAPING, TOOL, Vehicles, order_act
from storyproof.kinds.world.modules.farming.view import FarmView
from storyproof.kinds.world.modules.routes import cells_named, heading, routes_of


class Orders(Module):
    name, title, purpose = "vehicles", "Vehicles", "They sow and harvest, driven or by themselves."
    needs, reads = ("terrain", "fields"), ("vehicle",)
    helpers = (Vehicles, FarmView)
    shorthands: ClassVar = {
        "sow": ("zone", "crop", "entity"),
        "harvest": ("zone", "entity"),
        "drive": ("entity", "direction"),
        "turn": ("entity", "direction"),
        "lower": ("entity", "crop"),
        "halt": ("entity",),
    }

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self.listeners = {"vehicle_ordered": self._on_ordered}
        self.commands = {
            "sow": partial(self._work, True),
            "harvest": partial(self._work, False),
            "drive": self._drive,
            "turn": self._turn,
            "lower": self._lower,
            "halt": lambda now, params: order_act(self._vehicle(params)),
        }

    def _vehicle(self, params: Params) -> int:
        return int(params.entity(Vehicles.of(self.plan).is_vehicle)[0])

    def _work(self, is_sowing: bool, now: Now, params: Params) -> Act:
        """If no vehicle is named, the order goes to the nearest idle one."""
        vehicles, fields, zone = Vehicles.of(self.plan), Fields.of(self.plan), params.record("zone", "zones")
        tool = params.record("crop", "crops") + 1 if is_sowing else REAPING
        if params.has("entity"):
            able = [self._vehicle(params)]
        else:
            idle = (
                vehicle
                for vehicle in now.living(vehicles.is_vehicle).tolist()
                if not vehicles.is_busy(now, vehicle)
            )
            able = [vehicle for vehicle in idle if vehicles.can(now, vehicle, tool)]
        if zone not in fields.fields or not all(vehicles.can(now, vehicle, tool) for vehicle in able):
            raise Refused("not_allowed")
        if not fields.tally(now, zone)[0 if is_sowing else 2]:
            raise Refused("nothing_to_sow" if is_sowing else "nothing_ripe")
        if is_sowing and not fields.can_afford(now, tool, 1):
            raise Refused("cannot_afford")
        for who in sorted(able, key=lambda vehicle: vehicles.distance(now, vehicle, zone)):
            if vehicles.work_in(now, who, zone, tool)[0].any():
                return order_act(who, zone, tool)
        raise Refused("no_road" if able else "no_vehicle")

    def _drive(self, now: Now, params: Params) -> Act:
        """A tool that the player has lowered stays down."""
        plan, who, routes = self.plan, self._vehicle(params), routes_of(now)
        cell = int(now["cell"][who])
        if params.has("direction"):
            step = int(plan.cells.offsets[heading(params.word("direction"), int(now["turns"][who]))])
            way = cell + step * np.arange(1, params.number("tiles", 1, LONGEST_SIDE, 1) + 1)
            goals = way[-1:] if routes.cost.take(way, mode="clip").all() else way[:0]
        else:
            goals = routes.nearest(cell, cells_named(plan, params))
        if not len(goals):
            raise Refused("no_road")
        return order_act(who, tool=RAISED if now[FIELD][who] else int(now[TOOL][who]), target=int(goals[0]))

    def _turn(self, now: Now, params: Params) -> Act:
        who = self._vehicle(params)
        return act(
            "face", np.array([who]), direction=heading(params.word("direction"), int(now["turns"][who]))
        )

    def _lower(self, now: Now, params: Params) -> Act:
        who, tool = (
            self._vehicle(params),
            params.record("crop", "crops") + 1 if params.has("crop") else REAPING,
        )
        if not Vehicles.of(self.plan).can(now, who, tool):
            raise Refused("not_allowed")
        return order_act(who, tool=tool)

    def _on_ordered(self, now: Now, event: Event) -> Iterator[Act]:
        who, (field, tool, target) = int(event.who[0]), map(event.args.get, ("field", "tool", "target"))
        if field:
            yield act("pick_lane", event.who)
        elif tool and not target:
            yield Vehicles.of(self.plan).tool_act(now, who, int(now["cell"][who]), tool)
