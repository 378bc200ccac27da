"""Lets a tester control any entity. This module has no state, so it does not change a world's hashes."""

from collections.abc import Iterator

import numpy as np

from storyproof.kinds.world.kernel.access import Draft, Now
from storyproof.kinds.world.kernel.acts import Act, act
from storyproof.kinds.world.kernel.module import Module
from storyproof.kinds.world.kernel.params import Params, Refused
from storyproof.kinds.world.kernel.plan import Plan
from storyproof.kinds.world.kernel.state import Event, slot_of
from storyproof.kinds.world.modules.adventure.deeds import EXPLORE, NONE, TRAVEL, Deed
from storyproof.kinds.world.modules.buildings import PRICE, ROOM
from storyproof.kinds.world.modules.economy import purse_of
from storyproof.kinds.world.modules.routes import cells_named, heading
from storyproof.kinds.world.modules.terrain import Walking
from storyproof.kinds.world.modules.utility import PHASE, WALKING
from storyproof.kinds.world.paths import FAR, Ints

STEER = "steer"
LONGEST_HOLD = 30_000
_DEEDS = {"go": TRAVEL, "approach": TRAVEL, "explore": EXPLORE, "rest": "wait"} | {
    verb: verb for verb in ("use", "take", "drop", "equip", "unequip", "look", "attack", "cast")
}
_NEEDS_NO_TARGET = ("go", "explore", "rest", "look", "cast")


class Steering(Module):
    """A tester's commands go through the same validators and verbs as the entity's own acts."""

    name = "steering"

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self._walks = plan.per_blueprint(lambda blueprint: blueprint.walks, bool)
        self.verbs = {"pose": self._pose}
        self.listeners = dict.fromkeys(("moved", "posed"), self._on_event)
        self.commands = {STEER: self._command}

    def _command(self, now: Now, params: Params) -> Act:
        who = params.entity(self._walks)
        facing = int(now["turns"][who[0]])
        if params.has("deed"):
            return self._send(now, who, params)
        if params.has("target"):
            return self._visit(now, who, self._target(now, params))
        if params.has("face"):
            return act("pose", who, facing=heading(params.word("face"), facing), ticks=1, is_steered=True)
        if params.has("ticks"):
            return act(
                "pose", who, facing=facing, ticks=params.number("ticks", 1, LONGEST_HOLD), is_steered=True
            )
        if "move" not in self.plan.verbs or now["cooldown"][who[0]]:
            raise Refused("not_allowed")
        offset = self.plan.cells.offsets[heading(params.word("direction"), facing)]
        return act("move", who, to=now["cell"][who] + offset, is_steered=True)

    def _target(self, now: Now, params: Params) -> int:
        if (slot := slot_of(now.arrays, params.number("target", 0, 2**53))) is None:
            raise Refused("stale_entity")
        return slot

    def _send(self, now: Now, who: Ints, params: Params) -> Act:
        plan, name = self.plan, params.word("deed")
        verb = _DEEDS.get(name, "")
        is_known = "intend" in plan.verbs and verb in (TRAVEL, EXPLORE, *plan.verbs)
        if not (is_known and plan.blueprints[now["blueprint"][who[0]]].actor):
            raise Refused("not_allowed")
        deed = Deed(
            verb,
            self._target(now, params) if params.has("target") or name not in _NEEDS_NO_TARGET else NONE,
            params.record("ability", "abilities") if name == "cast" else NONE,
            int(cells_named(plan, params)[0]) if name == "go" and not params.has("zone") else 0,
            params.record("zone", "zones") if params.has("zone") else 0,
        )
        if verb == "use" and plan.blueprints[now["blueprint"][deed.target]].door:
            deed = deed._replace(verb="open_door")
        if why := now.formula("obstacle", None, int(who[0]), deed):
            raise Refused(*why)
        return act("intend", who, errand=deed)

    def _visit(self, now: Now, who: Ints, site: int) -> Act:
        plan = self.plan
        if not (
            PHASE in now.arrays and now[PHASE][who[0]] and plan.blueprints[now["blueprint"][site]].building
        ):
            raise Refused("not_allowed")
        if not now[ROOM][site]:
            raise Refused("not_serving")
        if now[purse_of(plan)][who[0]] < now[PRICE][site]:
            raise Refused("cannot_afford")
        if (ticks := Walking.of(plan).distances(now, who, np.array([site]))[0])[0] >= FAR:
            raise Refused("no_path")
        return act("set_out", who, phase=WALKING, target=np.array([site]), ticks=ticks)

    def _pose(self, draft: Draft, request: Act) -> Iterator[Event]:
        """Turns the entity and gives it a cooldown, during which it does nothing by itself."""
        draft.write("turns")[request.who] = request.args["facing"]
        draft.write("cooldown")[request.who] = np.maximum(
            draft["cooldown"][request.who], request.args["ticks"]
        )
        yield request.event("posed")

    def _on_event(self, now: Now, event: Event) -> Iterator[Act]:
        """A steered guest drops its plan, and makes no new one until its cooldown ends."""
        if event.args.get("is_steered") and PHASE in now.arrays and now[PHASE][event.who[0]]:
            yield act("rest", event.who, ticks=int(now["cooldown"][event.who[0]]) + 1)
