"""One guest or member of staff, as a tester sees them."""

import numpy as np

from storyproof.kinds.world.ground import Tile
from storyproof.kinds.world.kernel.access import Now
from storyproof.kinds.world.kernel.plan import Plan
from storyproof.kinds.world.kernel.state import POINT, WorldState, handles, slot_of
from storyproof.kinds.world.modules.guests import DUE, Guests
from storyproof.kinds.world.modules.staff import ZONE
from storyproof.kinds.world.modules.terrain import GOAL, Walking
from storyproof.kinds.world.modules.utility import EXCLUSIONS, IDLE, PHASE, TARGET
from storyproof.kinds.world.paths import THERE
from storyproof.kinds.world.playtest.frames import Person, SiteScore
from storyproof.kinds.world.playtest.run import WorldRun

_LONGEST_PATH = 1500


def placement_of(plan: Plan, handle: int) -> str | None:
    placed = plan.ids["placements"]
    return placed[handle] if handle < len(placed) else None


class GuestWatcher:
    """Remembers how the watched guest's last choice was scored."""

    def __init__(self) -> None:
        self._choice: tuple[int, int, tuple[SiteScore, ...]] | None = None

    def note(self, run: WorldRun, before: WorldState, handle: int | None) -> None:
        slot = None if handle is None or PHASE not in before.arrays else slot_of(before.arrays, handle)
        if (
            handle is not None
            and slot is not None
            and before.arrays[PHASE][slot] == IDLE
            and before.arrays[DUE][slot] <= run.state.tick
        ):
            self._choice = (
                handle,
                run.state.tick,
                _considered(Now(run.plan, run.state.tick, before.seed, before.arrays), slot),
            )

    def describe(self, run: WorldRun, slot: int) -> Person:
        plan, now = run.plan, Now.of(run.plan, run.state)
        handle, phase = int(handles(now.arrays, slot)), int(now[PHASE][slot]) if PHASE in now.arrays else 0
        is_known = self._choice and self._choice[0] == handle and self._choice[1] <= now.tick
        _, tick, considered = (
            self._choice
            if self._choice and is_known
            else (0, now.tick, _considered(now, slot) if phase else ())
        )
        zone = int(now[ZONE][slot]) if ZONE in now.arrays else 0
        return Person(
            handle,
            plan.ids["blueprints"][now["blueprint"][slot]],
            placement_of(plan, handle),
            phase,
            {name: int(now[f"stat.{name}"][slot]) // POINT for name in sorted(plan.stat_ranges)},
            {name: int(now[f"resource.{name}"][slot]) for name in plan.ids["resources"]},
            tuple(name for name in plan.ids["statuses"] if now[f"status.{name}"][slot]),
            int(handles(now.arrays, now[TARGET][slot])) if phase > IDLE else None,
            plan.ids["zones"][zone] if zone else None,
            _path(now, slot),
            considered,
            tick,
        )


def _path(now: Now, slot: int) -> tuple[Tile, ...]:
    cells, who = [int(now["cell"][slot])], np.array([slot])
    while GOAL in now.arrays and now[GOAL][slot] and len(cells) < _LONGEST_PATH:
        if (step := Walking.of(now.plan).steps(now, who, np.array(cells[-1:]))[0]) >= THERE:
            break
        cells.append(cells[-1] + int(now.plan.cells.offsets[step]))
    return tuple(map(now.plan.cells.tile, cells))


def _considered(now: Now, slot: int) -> tuple[SiteScore, ...]:
    scores = Guests.of(now.plan).utility.scores(now, np.array([slot]))
    parts = [
        np.broadcast_to(score, scores.need.shape)[0] / 100
        for score in (scores.total, scores.need, scores.walk, scores.price, scores.queue, scores.whim)
    ]
    bars = [np.broadcast_to(exclusion, scores.need.shape)[0] for exclusion in scores.exclusions]
    found = [
        SiteScore._make(
            (
                handle,
                *(float(part[index]) for part in parts),
                next((words for words, bar in zip(EXCLUSIONS, bars, strict=True) if bar[index]), ""),
            )
        )
        for index, handle in enumerate(handles(now.arrays, scores.buildings).tolist())
    ]
    return tuple(sorted(found, key=lambda score: (bool(score.bar), -score.total)))
