"""How a guest scores each building: the need it meets, less the walk, the price and the queue."""

import functools
from typing import NamedTuple

import numpy as np

from storyproof.kinds.world.kernel.access import Now
from storyproof.kinds.world.kernel.module import zeros
from storyproof.kinds.world.kernel.plan import Plan
from storyproof.kinds.world.kernel.state import POINT
from storyproof.kinds.world.modules.buildings import DIRT, FILTHY, PRICE, ROOM, Buildings, building_figures
from storyproof.kinds.world.modules.economy import purse_of
from storyproof.kinds.world.modules.terrain import Walking
from storyproof.kinds.world.paths import FAR, Ints
from storyproof.kinds.world.schema import MOST_ENTITIES, NEEDS

PHASE, TARGET, SHUNNED = "guests.phase", "guests.target", "guests.shunned"
IDLE, WALKING, QUEUEING, INSIDE, LEAVING = range(1, 6)
# The reasons for ruling out a building, in the order of `Scores.exclusions`.
EXCLUSIONS = ("meets no need", "no way there", "too dear", "closed", "gave up on it")
_WHIM = 300


class Scores(NamedTuple):
    """The scores are indexed [guest, building], and are in hundredths of a point of need."""

    buildings: Ints
    ticks: Ints
    need: Ints
    walk: Ints
    price: Ints
    queue: Ints
    whim: Ints
    exclusions: tuple[Ints, ...]

    @property
    def total(self) -> Ints:
        total: Ints = self.need - self.walk - self.price - self.queue + self.whim
        return total


class Utility:
    def __init__(self, plan: Plan) -> None:
        assert plan.world.guests
        self._plan, self._rules, self._purse = plan, plan.world.guests, purse_of(plan)
        self.needs = sorted(plan.content[NEEDS].items())
        # How much of each need a visit meets, indexed by blueprint.
        self.meets = {name: _amounts(plan, name) * POINT for name, _ in self.needs}
        self.minutes = building_figures(plan, "minutes")
        self._thrift = plan.per_blueprint(lambda blueprint: blueprint.guest and blueprint.guest.thrift)

    def scores(self, now: Now, who: Ints) -> Scores:
        plan, rules, buildings = self._plan, self._rules, Buildings.of(self._plan).slots(now)
        kinds, prices, room = now["blueprint"][buildings], now[PRICE][buildings], now[ROOM][buildings]
        by_kind = np.zeros((len(who), len(self.minutes)), np.int64)
        for name, other in self.needs:
            level = now[f"stat.{name}"][who]
            felt = level * (level >= other.felt_from * POINT)
            by_kind += np.minimum(felt[:, None], np.maximum(self.meets[name], 0)) * other.weight
        need = by_kind[:, kinds] * (2 * FILTHY - now[DIRT][buildings]) // (2 * FILTHY * POINT)
        ticks = Walking.of(plan).distances(now, who, buildings)
        queues = np.bincount(now[TARGET][now[PHASE] == QUEUEING], minlength=len(now[PHASE]))[buildings]
        wait = queues * self.minutes[kinds] * rules.queue_weight // np.maximum(room, 1)
        exclusions = (
            need <= 0,
            ticks == FAR,
            now[self._purse][who, None] < prices,
            room == 0,
            now[SHUNNED][who, None] == buildings + 1,
        )
        return Scores(
            buildings,
            ticks,
            need,
            ticks * rules.distance_weight // plan.minute,
            prices.astype(np.int64)
            * rules.price_weight
            // 10
            * self._thrift[now["blueprint"][who], None]
            // 10,
            wait,
            now.draws("whim", who[:, None] * MOST_ENTITIES + buildings, _WHIM),
            exclusions,
        )

    def best(self, now: Now, who: Ints) -> tuple[Ints, Ints]:
        """Returns each guest's best building as a slot, or -1 if none is worthwhile, and the ticks to it."""
        scores = self.scores(now, who)
        if not len(scores.buildings):
            return np.full(len(who), -1), zeros(len(who))
        total = scores.total * ~functools.reduce(np.logical_or, scores.exclusions)
        picked = np.arange(len(who)), total.argmax(axis=1)
        return np.where(total[picked] > 0, scores.buildings[picked[1]], -1), scores.ticks[picked]


def _amounts(plan: Plan, need: str) -> Ints:
    return plan.per_blueprint(
        lambda blueprint: blueprint.building and (blueprint.building.satisfies or {}).get(need)
    )
