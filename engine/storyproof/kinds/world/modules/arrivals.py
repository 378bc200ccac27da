"""Decides which guests arrive at each spawn, and how they vary from their blueprint."""

from collections.abc import Iterator

import numpy as np

from storyproof.kinds.world.kernel.access import Draft, Now
from storyproof.kinds.world.kernel.acts import Act, act
from storyproof.kinds.world.kernel.plan import Plan
from storyproof.kinds.world.kernel.state import POINT
from storyproof.kinds.world.modules.economy import purse_of
from storyproof.kinds.world.modules.terrain import Walking
from storyproof.kinds.world.paths import Ints
from storyproof.kinds.world.schema import MOST_ENTITIES

# A spawn's hourly rate times its appeal in percent, divided by this, is its guests per minute.
_ONE_GUEST = 100 * 60


class Arrivals:
    def __init__(self, plan: Plan) -> None:
        assert plan.world.guests
        self._plan, self._rules, self._purse = plan, plan.world.guests, purse_of(plan)
        self._is_spawn = plan.per_blueprint(
            lambda blueprint: bool(blueprint.spawn and blueprint.spawn.guests), bool
        )
        # For each spawn blueprint: its settings, its guests' blueprints, and their cumulative weights.
        self._spawns = {
            number: (
                blueprint.spawn,
                np.array([plan.numbers["blueprints"][name] for name in sorted(blueprint.spawn.guests)]),
                np.cumsum([weight for _, weight in sorted(blueprint.spawn.guests.items())]),
            )
            for number, blueprint in enumerate(plan.blueprints)
            if blueprint.spawn and blueprint.spawn.guests
        }
        self._variety = plan.per_blueprint(lambda blueprint: blueprint.guest and blueprint.guest.variety)
        self._stay = (
            plan.per_blueprint(lambda blueprint: blueprint.guest and blueprint.guest.stay) * plan.minute
        )

    def due(self, now: Now, appeal: int, room: int) -> Iterator[Act]:
        """`appeal` is a percentage of the usual rate, and `room` is how many more guests the world holds."""
        layout, gates, kinds = Walking.of(self._plan).layout(now), [], []
        spawns = layout.sites_of(self._is_spawn).tolist() if room > 0 else []
        # A random spawn goes first, or the last would get no guests while the world is nearly full.
        first = now.draw("first spawn", 0, len(spawns))
        for slot in spawns[first:] + spawns[:first]:
            spawn, numbers, bounds = self._spawns[now["blueprint"][slot]]
            # A fraction of a guest is rounded up or down at random.
            count = min(
                (spawn.per_hour * appeal + now.draw("arrivals", slot, _ONE_GUEST)) // _ONE_GUEST, room
            )
            if count > 0 and now.holds(spawn.when):
                room -= count
                drawn = now.draws("who comes", np.arange(count) * MOST_ENTITIES + slot, bounds[-1])
                gates += [slot] * count
                kinds.append(numbers[bounds.searchsorted(drawn, "right")])
        if gates:
            cells = layout.door[layout.index[gates]]
            yield act("arrive", np.array(gates), blueprint=np.concatenate(kinds), cell=cells)

    def _variation(self, now: Now, purpose: str, who: Ints) -> Ints:
        """Draws a percentage for each guest, within its blueprint's variety of 100."""
        variety = self._variety[now["blueprint"][who]]
        swing: Ints = 100 - variety + now.draws(purpose, who, 2 * variety + 1)
        return swing

    def stay(self, now: Now, who: Ints) -> Ints:
        ticks: Ints = self._stay[now["blueprint"][who]] * self._variation(now, "stay", who) // 100
        return ticks

    def vary(self, draft: Draft, who: Ints) -> None:
        draft.write(self._purse)[who] = draft[self._purse][who] * self._variation(draft, "purse", who) // 100
        variety = self._variety[draft["blueprint"][who]] * POINT + 1
        needs = self._plan.ids["needs"]
        drawn = draft.draws("first needs", np.arange(len(needs))[:, None] * MOST_ENTITIES + who, variety)
        for name, more in zip(needs, drawn, strict=True):
            levels = draft.write(f"stat.{name}")
            levels[who] = np.minimum(levels[who] + more, 100 * POINT)
