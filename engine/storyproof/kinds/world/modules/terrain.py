"""Walking: the cost of ground, shortest paths, and strolling about."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from storyproof.kinds.world.kernel.access import Draft, Now
from storyproof.kinds.world.kernel.acts import Act, Refusal, act
from storyproof.kinds.world.kernel.module import Module, zeros
from storyproof.kinds.world.kernel.plan import Plan
from storyproof.kinds.world.kernel.state import Event, digest_of
from storyproof.kinds.world.modules.layout import Layout
from storyproof.kinds.world.paths import FAR, NO_WAY, THERE, Ints

# A walker's goal is a site's slot + 1, a zone's number negated, or 0 for none.
GOAL = "terrain.goal"
ROAMS = "terrain.roams"
_LAYOUT = "terrain:layout"
_MOST_LAYOUTS = 3
# A strolling walker draws one of this many outcomes. Four are steps, and the rest stand still.
_STROLL_OUTCOMES = 12


class Walking(Module):
    name, title, purpose = "terrain", "Walking", "People take the shortest way, and some ground slows them."

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self.is_site = plan.per_blueprint(lambda blueprint: blueprint.is_fixed, bool)
        self._layouts: dict[int, Layout] = {}
        self._nothing_barred = np.zeros((len(self.is_site), len(plan.ids["zones"])), bool)
        self._classes: dict[bytes, tuple[Ints, Ints]] = {}
        self.columns = {GOAL: np.int32, ROAMS: np.int8}
        self.state = {_LAYOUT: zeros()}
        self.verbs = {
            "move": self._move,
            "head_for": self._head_for,
            "stop": self._stop,
            "survey": self._survey,
        }
        self.validators = {"move": self._check_ground}
        self.listeners = {"spawned": self._on_sites, "removed": self._on_sites}
        self.systems = (self._walk,)

    def layout(self, now: Now) -> Layout:
        if (key := int(now[_LAYOUT][0])) not in self._layouts:
            if len(self._layouts) >= _MOST_LAYOUTS:
                del self._layouts[next(iter(self._layouts))]
            self._layouts[key] = Layout(now, now.living(self.is_site))
        return self._layouts[key]

    def group_by_access(self, now: Now, who: Ints) -> Iterator[tuple[Any, Ints]]:
        """Groups walkers by the zones that bar them. Yields indexes into `who`, and a mask of the zones."""
        barred = now.formula("barred", self._nothing_barred)
        if (key := barred.tobytes()) not in self._classes:
            if len(self._classes) > 256:
                self._classes.clear()
            self._classes[key] = np.unique(barred, axis=0, return_inverse=True)
        classes, class_of = self._classes[key]
        if len(classes) == 1:
            yield slice(None), classes[0]
            return
        theirs = class_of.take(now["blueprint"][who])
        for number, zones in enumerate(classes):
            if len(part := (theirs == number).nonzero()[0]):
                yield part, zones

    def distances(self, now: Now, who: Ints, sites: Ints, even_if_barred: bool = False) -> Ints:
        """Returns the ticks from each walker (row) to each site (column), or `FAR` if there is no path.

        A walker inside a barred zone has a path to its sites, which counts only with `even_if_barred`.
        """
        layout, found = self.layout(now), np.empty((len(who), len(sites)), np.int64)
        rows, zones, cells = layout.row[sites], layout.zone[layout.index[sites]], now["cell"][who]
        for part, barred in self.group_by_access(now, who):
            ticks = layout.to_sites(barred).distance.take(rows * self.plan.cells.count + cells[part, None])
            found[part] = ticks if even_if_barred else np.where(barred[zones], FAR, ticks)
        return found

    def steps(self, now: Now, who: Ints, cells: Ints) -> Ints:
        """Returns the direction that each walker would take from these cells towards its goal."""
        layout, goals, found = self.layout(now), now[GOAL][who], np.empty(len(who), np.int8)
        # Indexing the flattened flow fields is much faster than indexing by row and cell.
        spots = np.where(goals > 0, layout.row.take(goals - 1, mode="clip"), -goals - 1)
        spots = spots * self.plan.cells.count + cells
        if len(to_zone := (goals < 0).nonzero()[0]):
            found[to_zone] = layout.to_zones().step.take(spots[to_zone])
        to_site = (goals > 0).nonzero()[0]
        for part, barred in self.group_by_access(now, who[to_site]) if len(to_site) else ():
            these = to_site[part]
            found[these] = layout.to_sites(barred).step.take(spots[these])
        return found

    def _walk(self, now: Now) -> Iterator[Act]:
        ready = ((now["cooldown"] == 0) & (now[GOAL] | now[ROAMS] != 0)).nonzero()[0]
        if not len(ready):
            return
        cells, has_goal, zone_at = now["cell"][ready], now[GOAL][ready] != 0, self.plan.zone_at
        steps = np.minimum(now.draws("stroll", ready, _STROLL_OUTCOMES), THERE)
        if len(bound := has_goal.nonzero()[0]):
            steps[bound] = self.steps(now, ready[bound], cells[bound])
        to = cells + self.plan.cells.offsets.take(steps)
        # A strolling walker stays in its zone.
        goes = ((steps < THERE) & (has_goal | (zone_at.take(to) == zone_at.take(cells)))).nonzero()[0]
        yield act("move", ready[goes], to=to[goes])
        yield act("stop", ready[has_goal & (steps == THERE)], outcome="reached")
        yield act("stop", ready[steps == NO_WAY], outcome="lost_way")

    def _check_ground(self, now: Now, request: Act) -> Refusal | None:
        is_blocked = self.layout(now).cost.take(request.args["to"]) == 0
        return Refusal("cannot_stand", is_blocked) if np.count_nonzero(is_blocked) else None

    def _move(self, draft: Draft, request: Act) -> Iterator[Event]:
        draft.write("cell")[request.who] = request.args["to"]
        draft.write("cooldown")[request.who] = self.layout(draft).cost.take(request.args["to"])
        yield request.event("moved")

    def _head_for(self, draft: Draft, request: Act) -> Iterator[Event]:
        """With a goal of 0, walkers stand still, or stroll if `roams` is set."""
        draft.write(GOAL)[request.who] = request.args["goal"]
        draft.write(ROAMS)[request.who] = request.args.get("roams", 0)
        yield request.event("headed")

    def _stop(self, draft: Draft, request: Act) -> Iterator[Event]:
        draft.write(GOAL)[request.who] = 0
        yield request.event(request.args["outcome"])

    def _on_sites(self, now: Now, event: Event) -> Iterator[Act]:
        if self.is_site[now["blueprint"][event.who]].any():
            yield act("survey")

    def _survey(self, draft: Draft, request: Act) -> Iterator[Event]:
        sites = draft.living(self.is_site)
        standing = np.array(
            [sites, *(draft[name][sites] for name in ("blueprint", "cell", "turns"))], np.int64
        )
        draft.write(_LAYOUT)[0] = int.from_bytes(digest_of(standing)[:7], "little")
        yield request.event("surveyed")
