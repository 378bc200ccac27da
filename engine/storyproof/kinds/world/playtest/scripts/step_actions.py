"""How a step is carried out: as ordinary actions, one a tick at most, for as long as it takes."""

from collections.abc import Callable, Generator
from functools import lru_cache
from typing import Any

import numpy as np

from storyproof.base.wording import counted, quoted
from storyproof.kinds.world.kernel.access import Now
from storyproof.kinds.world.kernel.params import Params, Refused
from storyproof.kinds.world.kernel.state import Event, WorldState, handles, slot_of
from storyproof.kinds.world.modules.farming.vehicles import Vehicles
from storyproof.kinds.world.modules.layout import Layout
from storyproof.kinds.world.modules.routes import DIRECTIONS, cells_named, heading
from storyproof.kinds.world.modules.steering import LONGEST_HOLD, STEER
from storyproof.kinds.world.modules.terrain import Walking
from storyproof.kinds.world.paths import NO_WAY, THERE, Ints, spread
from storyproof.kinds.world.places import name_of
from storyproof.kinds.world.rules import WorldRules
from storyproof.kinds.world.schema import Blueprint
from storyproof.runtime.kind import Action
from storyproof.runtime.tester_script import ScriptStep

# Each item is one tick, with its action if it has one. A refusal is raised where the action was yielded.
Ticks = Generator[Action | None, None, None]


class StepFailed(Exception):
    """Its argument says why, in a sentence."""


def given(step: ScriptStep, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(step, name)) is not None}


class Stage:
    """The world as a script finds it, and the entities that its steps name."""

    def __init__(self, rules: WorldRules, state: WorldState) -> None:
        self.rules, self.plan, self.state = rules, rules.plan, state
        self.player: int | None = getattr(self.plan.modules.get("adventure"), "player", None)
        # By blueprint, the one that "any" has come to mean; and by handle, the way that each last went.
        self._chosen: dict[str, int] = {}
        self._facing: dict[int, int] = {}
        self.ways = lru_cache(maxsize=32)(self._ways)

    @property
    def now(self) -> Now:
        return Now.of(self.plan, self.state)

    def those(self, blueprint: str, number: int | None = None) -> list[int]:
        """The handles of its entities, or of the one with that number."""
        is_it = np.arange(len(self.plan.blueprints)) == self.plan.numbers["blueprints"][blueprint]
        found: list[int] = handles(self.state.arrays, self.now.living(is_it)).tolist()
        if len(found) < (number or 1):
            name = quoted(name_of(self.plan.content, "blueprints", blueprint))
            raise StepFailed(f"There is no {name}{f' #{number}' * bool(number)} now.")
        return [found[number - 1]] if number else found

    def subject(self, step: ScriptStep) -> int | None:
        """Gives the handle of the entity that the step names, if it names one."""
        if step.who:
            return self.plan.numbers["placements"][step.who]
        if step.any and step.number:
            return self.those(step.any, step.number)[0]
        if step.any and (
            step.any not in self._chosen or slot_of(self.state.arrays, self._chosen[step.any]) is None
        ):
            self._chosen[step.any] = self.those(step.any)[0]
        return self._chosen.get(step.any or "")

    def slot(self, handle: int) -> int:
        if (slot := slot_of(self.state.arrays, handle)) is None:
            raise Refused("stale_entity")
        return slot

    def of(self, handle: int, column: str) -> int:
        return int(self.state.arrays[column][self.slot(handle)])

    def blueprint(self, handle: int) -> Blueprint:
        return self.plan.blueprints[self.of(handle, "blueprint")]

    def nearest_first(self, who: int, others: list[int]) -> list[int]:
        def steps(other: int) -> int:
            (x, y), (to_x, to_y) = (self.plan.cells.tile(self.of(party, "cell")) for party in (who, other))
            return int(abs(x - to_x) + abs(y - to_y))

        return sorted(others, key=steps)

    def events(self, slot: int, *kinds: str) -> list[Event]:
        """Gives the events of the last tick."""
        return [event for event in self.state.events if event.kind in kinds and slot in event.who]

    def face(self, who: int, word: str | None) -> int:
        """The point of the compass that the word comes to, which the entity faces from now on."""
        self._facing[who] = heading(word or "", self._facing.get(who, self.of(who, "turns")))
        return self._facing[who]

    def goal(self, step: ScriptStep) -> Ints:
        if step.zone is None and not self.plan.ground.has(step.x or 0, step.y or 0):
            raise StepFailed("That tile is off the map.")
        return cells_named(self.plan, Params(self.now, given(step, "zone", "x", "y")))

    def _ways(self, layout: Layout, goal: bytes, barred: bytes) -> tuple[Ints, Ints]:
        """The first steps of the ways that keep out of the barred zones, and of those that do not."""
        cells, zone_at, goals = self.plan.cells, self.plan.zone_at, [np.frombuffer(goal, np.int64)]
        bars = zone_at * np.frombuffer(barred, bool)[zone_at]
        free = spread(cells, layout.cost, goals).step[0]
        return spread(cells, layout.cost, goals, bars).step[0] if bars.any() else free, free


def passing(is_going_on: Callable[[], object]) -> Ticks:
    while is_going_on():
        yield None


def waiting(stage: Stage, step: ScriptStep, who: int | None) -> Ticks:
    """An entity that the step names stands still during the wait."""
    for tick in range(ticks := step.ticks or 1):
        is_held = who not in (None, stage.player) and not tick % LONGEST_HOLD
        yield Action(STEER, {"entity": who, "ticks": min(ticks - tick, LONGEST_HOLD)}) if is_held else None


def walk(stage: Stage, step: ScriptStep, who: int) -> Ticks:
    """Walks a guest or a member of staff, tile by tile."""

    def stride(direction: int) -> Ticks:
        yield Action(STEER, {"entity": who, "direction": DIRECTIONS[direction]})
        yield from passing(lambda: stage.of(who, "cooldown") > 1)

    if (ticks := stage.of(who, "cooldown") - 1) > 0:
        yield from waiting(stage, ScriptStep(do="wait", ticks=ticks), who)
    if step.do == "move":
        direction = stage.face(who, step.direction)
        for _ in range(step.tiles or 1):
            yield from stride(direction)
        return
    goal, walker = stage.goal(step).astype(np.int64).tobytes(), Walking.of(stage.plan)
    while True:
        _, barred = next(walker.group_by_access(stage.now, np.array([stage.slot(who)])))
        # With no way round, it walks up to the zone that keeps it out, and is told so there.
        ways = stage.ways(walker.layout(stage.now), goal, barred.tobytes())
        direction = next(
            (int(first) for way in ways if (first := way[stage.of(who, "cell")]) != NO_WAY), NO_WAY
        )
        if direction == NO_WAY:
            raise Refused("no_path")
        if direction == THERE:
            return
        yield from stride(stage.face(who, DIRECTIONS[direction]))


def visit(stage: Stage, step: ScriptStep, who: int) -> Ticks:
    """A guest walks to a building, queues, pays and comes out again."""
    slot, site = stage.slot(who), stage.nearest_first(who, stage.those(step.thing or "", step.which))[0]
    began = stage.state.tick
    yield Action(STEER, {"entity": who, "target": site})
    while not (step.once or stage.events(slot, "visit_ended")):
        if stage.events(slot, "gave_up", "resting", "removed"):
            raise StepFailed(f"The guest gave up after {counted(stage.state.tick - began, 'tick')}.")
        yield None


def drive(stage: Stage, step: ScriptStep, who: int | None) -> Ticks:
    params = given(step, "zone", "x", "y", "direction", "tiles", "crop") | (
        {} if who is None else {"entity": who}
    )
    is_travel = step.do in ("go", "go_to")
    if is_travel and who is not None and stage.of(who, "cell") in stage.goal(step) and not step.once:
        return
    yield Action("drive" if is_travel or step.do == "move" else step.do, params)
    if step.once or step.do == "turn":
        return
    slot = next(int(event.who[0]) for event in stage.state.events if event.kind == "vehicle_ordered")
    while not stage.events(slot, "ran_out_of_seed"):
        if not Vehicles.of(stage.plan).is_busy(stage.now, slot):
            return
        yield None
    raise StepFailed("The money for seed ran out.")


def manage(stage: Stage, step: ScriptStep, who: int | None) -> Ticks:
    params = given(step, "zone", "x", "y", "turns", "price") | (
        {"blueprint": step.thing} if step.thing else {}
    )
    yield Action(step.do.removesuffix("_zone"), params | ({} if who is None else {"entity": who}))
