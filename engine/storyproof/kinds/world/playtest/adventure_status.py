"""An adventure as a tester sees it. It has ids and no words, so that a pack can be switched meanwhile."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from storyproof.kinds.world.ground import Tile
from storyproof.kinds.world.kernel.access import Now
from storyproof.kinds.world.kernel.params import Refused
from storyproof.kinds.world.kernel.state import POINT, handles, slot_of
from storyproof.kinds.world.modules.adventure.abilities import READY, Abilities
from storyproof.kinds.world.modules.adventure.deeds import (
    HOLDER,
    NONE,
    OPEN,
    SEEN,
    SEEN_AT,
    WORN,
    Detail,
    Move,
    from_reference,
)
from storyproof.kinds.world.modules.adventure.minds import FORGETS, NOTICED, NOTICED_AT, Minds
from storyproof.kinds.world.modules.adventure.quests import FAILED, STAGE, STANDING
from storyproof.kinds.world.modules.adventure.sight import Sight
from storyproof.kinds.world.modules.adventure.view import AdventureView
from storyproof.kinds.world.paths import Ints
from storyproof.kinds.world.playtest.run import WorldRun


class CharacterStatus(NamedTuple):
    handle: int
    blueprint: str
    # Each with its ceiling, if it is health.
    stats: Mapping[str, tuple[int, int | None]]
    # Each with the minutes that are left of it.
    statuses: Mapping[str, int]
    carried: Mapping[str, int]
    equipped: frozenset[str]


class MindStatus(NamedTuple):
    # The name of a `Want`, and the table and id of what it is about.
    wants: str
    about: tuple[str, str] | None
    # A blueprint, where it was last seen, and the minutes until it is forgotten.
    noticed: tuple[str, Tile, int] | None
    is_foe: bool


@dataclass(frozen=True)
class CharacterSheet:
    player: CharacterStatus
    tile: Tile
    # The tiles that the last move went over.
    walked: tuple[Tile, ...]
    here: tuple[Detail, ...]
    moves: tuple[tuple[Move, Refused | None], ...]
    purse: Mapping[str, int]
    # Each with the minutes until it is ready.
    abilities: Mapping[str, int]
    # Each that has begun, with its stage and whether it has failed.
    quests: Mapping[str, tuple[int, bool]]
    standing: Mapping[str, int]
    # The handles of those in view who would attack, by tile.
    foes: Mapping[Tile, int]
    # The handles of all that the player knows the whereabouts of.
    spotted: frozenset[int]
    # The ticks of the player's moves so far.
    moved_at: tuple[int, ...]
    # [y, x]: 0 where the player has never seen, 1 where it has, and 2 where it sees now.
    known: Ints = field(repr=False)
    watched: CharacterStatus | None = None
    thoughts: MindStatus | None = None


def lying_about(now: Now, slots: Ints) -> Ints:
    """Leaves out carried items and open doors."""
    shown: Ints = (
        slots[(now[HOLDER][slots] == 0) & (now[OPEN][slots] == 0)] if HOLDER in now.arrays else slots
    )
    return shown


def sheet_of(run: WorldRun, walked: tuple[Tile, ...], watched: int | None) -> CharacterSheet | None:
    plan, now, viewing = run.plan, Now.of(run.plan, run.state), run.plan.modules.get(AdventureView.name)
    if not isinstance(viewing, AdventureView):
        return None
    who, abilities = viewing.player, plan.modules.get(Abilities.name)
    known = (
        [plan.ids["abilities"][ability] for ability in abilities.known(now, who)]
        if isinstance(abilities, Abilities)
        else []
    )
    quests = zip(plan.ids["quests"], now.arrays.get(STAGE, ()), now.arrays.get(FAILED, ()), strict=False)
    slot = None if watched is None else slot_of(now.arrays, watched)
    slot = slot if slot not in (None, who) and viewing.is_actor[now["blueprint"][slot]] else None
    return CharacterSheet(
        _someone(viewing, now, who),
        _tile(now, now["cell"][who]),
        walked,
        viewing.here(now),
        () if run.state.outcome else tuple(viewing.moves(now, run.state)),
        {key: int(now[f"resource.{key}"][who]) for key in plan.ids["resources"]},
        {key: _minutes_until(now, now[READY.format(key)][who] - 1) for key in known},
        {key: (int(stage), bool(has_failed)) for key, stage, has_failed in quests if stage},
        {
            key: int(standing)
            for key, standing in zip(plan.ids["factions"], now.arrays.get(STANDING, ()), strict=False)
        },
        {
            _tile(now, now["cell"][thing]): int(handles(now.arrays, thing))
            for thing in viewing.in_view(now)
            if "attack" in plan.verbs and viewing.is_foe(now, thing, who)
        },
        frozenset(handles(now.arrays, now[SEEN_AT].nonzero()[0]).tolist()),
        tuple(sorted(command for command in run.commands if command <= now.tick)),
        plan.cells.as_grid(now[SEEN] + Sight.of(plan).field(now)),
        None if slot is None else _someone(viewing, now, slot),
        None if slot is None else _thoughts(viewing, now, slot),
    )


def _tile(now: Now, cell: int) -> Tile:
    return now.plan.cells.tile(int(cell))


def _minutes_until(now: Now, tick: int) -> int:
    return max(-((now.tick - int(tick)) // now.plan.minute), 0)


def _someone(viewing: AdventureView, now: Now, who: int) -> CharacterStatus:
    held, ends = viewing.held(now, who), {key: now[f"status.{key}"][who] for key in now.plan.ids["statuses"]}
    return CharacterStatus(
        int(handles(now.arrays, who)),
        viewing.id_of(now, who),
        {
            key: (
                viewing.stat(now, who, key),
                viewing.ceiling(now, who, key) // POINT if viewing.is_health(key) else None,
            )
            for key in now.plan.stat_ranges
        },
        {key: _minutes_until(now, end) for key, end in ends.items() if end},
        Counter(viewing.id_of(now, thing) for thing in held),
        frozenset(viewing.id_of(now, thing) for thing in held if now[WORN][thing]),
    )


def _thoughts(viewing: AdventureView, now: Now, who: int) -> MindStatus | None:
    if (
        not isinstance(minds := now.plan.modules.get(Minds.name), Minds)
        or not viewing.blueprint(now, who).mind
    ):
        return None
    want, other, about, noticed = minds.intent(now, who), from_reference(now, now[NOTICED][who]), None, None
    if want.about != NONE:
        about = "blueprints", viewing.id_of(now, want.about)
    elif want.deed and want.deed.zone:
        about = "zones", now.plan.ids["zones"][want.deed.zone]
    if other != NONE:
        noticed = (
            viewing.id_of(now, other),
            _tile(now, now[NOTICED_AT][who]),
            _minutes_until(now, now[FORGETS][who]),
        )
    return MindStatus(want.name, about, noticed, viewing.is_foe(now, who, viewing.player))
