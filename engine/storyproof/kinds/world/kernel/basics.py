"""The verbs that every world has: entities come and go, and their stats and statuses change."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

import numpy as np

from storyproof.kinds.world.kernel.module import Act, Module, Reading, act
from storyproof.kinds.world.kernel.plan import BEAT_MINUTES, Plan
from storyproof.kinds.world.kernel.state import DYING, POINT, Event
from storyproof.kinds.world.kernel.tick import Draft, Now
from storyproof.kinds.world.paths import Ints
from storyproof.kinds.world.schema import GLOBALS, PLACEMENTS, STATUSES

# What one point an hour comes to in a beat.
A_BEAT = POINT * BEAT_MINUTES // 60


def adjusting(who: Ints, amounts: Mapping[str, int] | None, scale: int) -> Iterator[Act]:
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
            "globals:values": np.array(
                [each.initial for _, each in sorted(plan.content[GLOBALS].items())], np.int64
            )
        }
        self.verbs = {
            "place_all": self._place_all,
            "remove": self._remove,
            "adjust": self._adjust,
            "afflict": self._afflict,
            "relieve": self._relieve,
            "count": self._count,
        }
        self.systems = (self._statuses_act,)

    def read(self, now: Now, field: str, key: str) -> int:
        if field == "placed":
            return int(((now["blueprint"] == self.plan.numbers["blueprints"][key]) & (now["life"] > 0)).sum())
        return now.tick if field == "tick" else int(now["globals:values"][self.plan.numbers["globals"][key]])

    def _place_all(self, draft: Draft, asked: Act) -> Iterator[Event]:
        plan = self.plan
        placed = [each for _, each in sorted(plan.content[PLACEMENTS].items())]
        blueprints = np.array([plan.numbers["blueprints"][each.blueprint] for each in placed], np.intp)
        cells = np.array([plan.cells.at(each.x, each.y) for each in placed], np.intp)
        yield Event("spawned", draft.spawn(blueprints, cells, [each.turns for each in placed]), {})
        yield asked.happened("began")

    def _remove(self, draft: Draft, asked: Act) -> Iterator[Event]:
        draft.write("life")[asked.who] = DYING
        yield asked.happened("removed")

    def _adjust(self, draft: Draft, asked: Act) -> Iterator[Event]:
        values, (low, high) = (
            draft.write(f"stat.{asked.args['stat']}"),
            self.plan.stat_ranges[asked.args["stat"]],
        )
        values[asked.who] = np.minimum(np.maximum(values[asked.who] + asked.args["by"], low), high)
        yield asked.happened("adjusted")

    def _afflict(self, draft: Draft, asked: Act) -> Iterator[Event]:
        minutes = self.plan.content[STATUSES][asked.args["status"]].minutes
        draft.write(f"status.{asked.args['status']}")[asked.who] = draft.tick + minutes * self.plan.minute
        yield asked.happened("afflicted")

    def _relieve(self, draft: Draft, asked: Act) -> Iterator[Event]:
        draft.write(f"status.{asked.args['status']}")[asked.who] = 0
        yield asked.happened("relieved")

    def _count(self, draft: Draft, asked: Act) -> Iterator[Event]:
        draft.write("globals:values")[self.plan.numbers["globals"][asked.args["name"]]] += asked.args["by"]
        yield asked.happened("counted")

    def _statuses_act(self, now: Now) -> Iterator[Act]:
        for name in self.plan.ids["statuses"] if now.is_beat else ():
            yield from adjusting(
                now[f"status.{name}"].nonzero()[0], self.plan.content[STATUSES][name].effects, A_BEAT
            )
