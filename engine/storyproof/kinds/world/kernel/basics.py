"""The verbs that every world has: they place and remove entities, and change stats and statuses."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

import numpy as np

from storyproof.kinds.world.kernel.access import Draft, Now
from storyproof.kinds.world.kernel.acts import Act, act
from storyproof.kinds.world.kernel.module import Module
from storyproof.kinds.world.kernel.plan import BEAT_MINUTES, Plan, Reading
from storyproof.kinds.world.kernel.state import DYING, POINT, Event
from storyproof.kinds.world.paths import Ints
from storyproof.kinds.world.schema import GLOBALS, PLACEMENTS, STATUSES

# A rate of one point an hour changes a stat by this much in each beat.
PER_BEAT = POINT * BEAT_MINUTES // 60


def adjust_acts(who: Ints, amounts: Mapping[str, int] | None, scale: int) -> Iterator[Act]:
    return (
        act("adjust", who, stat=name, by=amount * scale) for name, amount in sorted((amounts or {}).items())
    )


class Basics(Module):
    name, title, purpose = "basics", "Basics", ""
    readings: ClassVar = {
        "tick": Reading("Ticks so far"),
        "var": Reading("A counter", "globals"),
        "placed": Reading("How many of a blueprint there are", "blueprints"),
    }

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self.state = {
            "globals:values": np.array([record.initial for record in plan.records(GLOBALS)], np.int64)
        }
        self.verbs = {
            "place_all": self._place_all,
            "remove": self._remove,
            "adjust": self._adjust,
            "afflict": self._afflict,
            "relieve": self._relieve,
            "count": self._count,
        }
        self.systems = (self._apply_statuses,)

    def read(self, now: Now, field: str, key: str) -> int:
        if field == "placed":
            return int(((now["blueprint"] == self.plan.numbers["blueprints"][key]) & (now["life"] > 0)).sum())
        return now.tick if field == "tick" else int(now["globals:values"][self.plan.numbers["globals"][key]])

    def _place_all(self, draft: Draft, request: Act) -> Iterator[Event]:
        plan = self.plan
        placed = plan.records(PLACEMENTS)
        blueprints = np.array(
            [plan.numbers["blueprints"][placement.blueprint] for placement in placed], np.intp
        )
        cells = np.array([plan.cells.at(placement.x, placement.y) for placement in placed], np.intp)
        yield Event("spawned", draft.spawn(blueprints, cells, [placement.turns for placement in placed]), {})
        yield request.event("began")

    def _remove(self, draft: Draft, request: Act) -> Iterator[Event]:
        draft.write("life")[request.who] = DYING
        yield request.event("removed")

    def _adjust(self, draft: Draft, request: Act) -> Iterator[Event]:
        values, (low, high) = (
            draft.write(f"stat.{request.args['stat']}"),
            self.plan.stat_ranges[request.args["stat"]],
        )
        values[request.who] = np.minimum(np.maximum(values[request.who] + request.args["by"], low), high)
        yield request.event("adjusted")

    def _afflict(self, draft: Draft, request: Act) -> Iterator[Event]:
        minutes = self.plan.content[STATUSES][request.args["status"]].minutes
        draft.write(f"status.{request.args['status']}")[request.who] = draft.tick + minutes * self.plan.minute
        yield request.event("afflicted")

    def _relieve(self, draft: Draft, request: Act) -> Iterator[Event]:
        draft.write(f"status.{request.args['status']}")[request.who] = 0
        yield request.event("relieved")

    def _count(self, draft: Draft, request: Act) -> Iterator[Event]:
        draft.write("globals:values")[self.plan.numbers["globals"][request.args["name"]]] += request.args[
            "by"
        ]
        yield request.event("counted")

    def _apply_statuses(self, now: Now) -> Iterator[Act]:
        for name in self.plan.ids["statuses"] if now.is_beat else ():
            yield from adjust_acts(
                now[f"status.{name}"].nonzero()[0], self.plan.content[STATUSES][name].effects, PER_BEAT
            )
