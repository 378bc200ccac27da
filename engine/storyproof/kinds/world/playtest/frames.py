"""What a view is told of a run, and what it may ask. Plain data with ids, so that it can cross processes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from storyproof.kinds.world.ground import Tile
from storyproof.kinds.world.kernel.state import Notice, Outcome
from storyproof.kinds.world.paths import Ints
from storyproof.kinds.world.playtest.adventure_status import CharacterSheet
from storyproof.kinds.world.playtest.farm_status import Farm
from storyproof.kinds.world.playtest.scripts.status import ScriptStatus
from storyproof.runtime.kind import Action
from storyproof.runtime.playthrough import Playthrough
from storyproof.runtime.tester_script import ScriptStep


@dataclass(frozen=True, kw_only=True)
class Order:
    """Its parts are carried out in this order."""

    # Starts a new run with its seed and commands, at its last tick. Its script goes on from there.
    restart: Playthrough | None = None
    stops_script: bool = False
    go_to: int | None = None
    command: Action | None = None
    # So many ticks, or as many as fit in the seconds.
    ticks: int = 0
    seconds: float = 0.03
    # The handle of the entity to describe.
    watched: int | None = None
    wants_heat: bool = False
    # The tile of a farm to describe.
    tile: Tile | None = None
    # Whether commands are noted as steps, from when the script is over.
    records: bool = False


class People(NamedTuple):
    """An item in each array for each guest or member of staff. `blueprint` indexes the sorted ids."""

    handle: Ints
    x: Ints
    y: Ints
    blueprint: Ints
    # One of `utility`'s phases, or 0 for staff.
    phase: Ints


class ClosureReason(NamedTuple):
    cause: Literal["hours", "incident", "staff"]
    # The incident, or the zone that is short of staff. A building outside every zone has none.
    key: str | None = None


class Site(NamedTuple):
    handle: int
    blueprint: str
    x: int
    y: int
    turns: int
    # The id of the object that it was placed as, if it was. Commands that name it by this outlive edits.
    placement: str | None
    price: int = 0
    is_closed: bool = False
    # How many it can serve at once now; 0 if it is shut or has no staff.
    room: int = 0
    inside: int = 0
    queue: int = 0
    dirt: int = 0
    served: int = 0
    # What keeps an open building from serving, if something does.
    hitch: ClosureReason | None = None


class Signal(NamedTuple):
    """A visual event: "paid", "gave_up" or "built"."""

    kind: str
    x: int
    y: int
    amount: int = 0


class SiteScore(NamedTuple):
    """How a guest scored a site, in points of need. `bar` says why it is ruled out, if it is."""

    site: int
    total: float
    need: float
    walk: float
    price: float
    queue: float
    whim: float
    bar: str


@dataclass(frozen=True)
class Person:
    handle: int
    blueprint: str
    placement: str | None
    phase: int
    stats: Mapping[str, int]
    resources: Mapping[str, int]
    statuses: tuple[str, ...]
    # The site that a guest is going to or is at, or the zone of a member of staff.
    target: int | None
    zone: str | None
    path: tuple[Tile, ...]
    # For a guest, best first: as at its last choice, if that was watched, and else as they stand now.
    considered: tuple[SiteScore, ...]
    considered_at: int


@dataclass(frozen=True)
class Frame:
    tick: int
    # The furthest that the run has been.
    newest: int
    seed: str
    hash: str
    outcome: Outcome | None
    figures: Mapping[str, int]
    people: People
    sites: tuple[Site, ...]
    log: tuple[Notice, ...]
    # Figures by tick, over the whole run.
    series: Mapping[str, Ints]
    objectives_met: frozenset[str]
    incidents: tuple[str, ...]
    # By the player, and by their own conditions.
    closed_zones: frozenset[str]
    resting_zones: frozenset[str]
    crowds: Mapping[str, int]
    signals: tuple[Signal, ...] = ()
    watched: Person | None = None
    # [y, x]
    heat: Ints | None = field(default=None, repr=False)
    # The code of the reason that the order's command was refused.
    refusal: str | None = None
    # The run as far as this tick.
    playthrough: Playthrough | None = None
    # The key of the writer's own words for the refusal, if there are any.
    refusal_key: str | None = None
    adventure: CharacterSheet | None = None
    farm: Farm | None = None
    script: ScriptStatus | None = None
    recorded: tuple[ScriptStep, ...] | None = None
