"""Who comes through each spawn, and how they differ from their blueprint."""

from collections.abc import Iterator

import numpy as np

from storyproof.kinds.world.kernel.module import Act, act
from storyproof.kinds.world.kernel.plan import Plan
from storyproof.kinds.world.kernel.state import POINT
from storyproof.kinds.world.kernel.tick import Draft, Now
from storyproof.kinds.world.modules.terrain import walking
from storyproof.kinds.world.paths import Ints
from storyproof.kinds.world.schema import MOST_ENTITIES


class Arrivals:
    def __init__(self, plan: Plan) -> None:
        assert plan.world.guests and plan.world.economy
        self._plan, self._rules, self._purse = (
            plan,
            plan.world.guests,
            f"resource.{plan.world.economy.currency}",
        )
        self._is_spawn = plan.per_blueprint(lambda each: bool(each.spawn and each.spawn.guests), bool)
        self._variety = plan.per_blueprint(lambda each: each.guest and each.guest.variety)
        self._stay = plan.per_blueprint(lambda each: each.guest and each.guest.stay) * plan.minute

    def due(self, now: Now, appeal: int, room: int) -> Iterator[Act]:
        """`appeal` is in percent of the usual, and there is `room` for so many."""
        plan, layout = self._plan, walking(self._plan).layout(now)
        for slot in layout.those(self._is_spawn).tolist():
            spawn = plan.blueprints[now["blueprint"][slot]].spawn
            assert spawn and spawn.guests
            # The fraction of a guest that a tick is due comes by chance.
            whole = 100 * 60 * plan.minute
            count = min((spawn.per_hour * appeal + now.draw("arrivals", slot, whole)) // whole, room)
            if count > 0 and now.holds(spawn.when):
                room -= count
                names, weights = zip(*sorted(spawn.guests.items()), strict=True)
                drawn = now.draws("who comes", np.arange(count) * MOST_ENTITIES + slot, sum(weights))
                kinds = np.array([plan.numbers["blueprints"][name] for name in names])[
                    np.cumsum(weights).searchsorted(drawn, "right")
                ]
                cell = layout.door[layout.index[slot]]
                yield act("arrive", np.full(count, slot), blueprint=kinds, cell=np.full(count, cell))

    def _swing(self, now: Now, purpose: str, who: Ints) -> Ints:
        """In percent."""
        variety = self._variety[now["blueprint"][who]]
        swing: Ints = 100 - variety + now.draws(purpose, who, 2 * variety + 1)
        return swing

    def stay(self, now: Now, who: Ints) -> Ints:
        ticks: Ints = self._stay[now["blueprint"][who]] * self._swing(now, "stay", who) // 100
        return ticks

    def vary(self, draft: Draft, who: Ints) -> None:
        draft.write(self._purse)[who] = draft[self._purse][who] * self._swing(draft, "purse", who) // 100
        variety = self._variety[draft["blueprint"][who]] * POINT + 1
        for name in self._plan.ids["needs"]:
            levels = draft.write(f"stat.{name}")
            levels[who] = np.minimum(levels[who] + draft.draws(f"first {name}", who, variety), 100 * POINT)
