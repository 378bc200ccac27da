"""A farm, as a tester sees it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from storyproof.kinds.world.ground import Tile
from storyproof.kinds.world.kernel.access import Now
from storyproof.kinds.world.kernel.state import handles
from storyproof.kinds.world.modules.farming.fields import CROP, STAGE, Fields, Plot
from storyproof.kinds.world.modules.farming.vehicles import FIELD, REAPING, TARGET, TOOL, Vehicles
from storyproof.kinds.world.modules.farming.weather import WeatherCycle
from storyproof.kinds.world.paths import Ints


class VehicleStatus(NamedTuple):
    """A vehicle. With its tool down it is reaping, or else sowing its `crop`."""

    tile: Tile
    facing: int
    width: int
    field: str | None
    crop: str | None
    is_reaping: bool
    target: Tile | None


@dataclass(frozen=True)
class Farm:
    weather: str | None
    # [y, x]. A crop is its index in the sorted ids, + 1. Both are None in a world with weather alone.
    stage: Ints | None = field(default=None, repr=False)
    crop: Ints | None = field(default=None, repr=False)
    # By field, its tiles that are bare, growing and ripe.
    tallies: Mapping[str, tuple[int, int, int]] = field(default_factory=dict)
    yields: Mapping[str, int] = field(default_factory=dict)
    # By handle.
    vehicles: Mapping[int, VehicleStatus] = field(default_factory=dict)
    # The tile that was asked about.
    plot: tuple[Tile, Plot] | None = None


def farm_of(now: Now, tile: Tile | None) -> Farm | None:
    plan = now.plan
    if "fields" not in plan.modules:
        return Farm(WeatherCycle.of(plan).key(now)) if "weather" in plan.modules else None
    fields = Fields.of(plan)
    vehicles = now.living(Vehicles.of(plan).is_vehicle).tolist() if "vehicles" in plan.modules else []
    return Farm(
        WeatherCycle.of(plan).key(now),
        plan.cells.as_grid(now[STAGE]),
        plan.cells.as_grid(now[CROP]),
        {plan.ids["zones"][zone]: fields.tally(now, zone) for zone in fields.fields},
        {key: now.read(f"yield.{key}") for key in plan.ids["crops"]},
        {int(handles(now.arrays, who)): _driven(now, who) for who in vehicles},
        (tile, fields.plot(now, plan.cells.at(*tile))) if tile and plan.ground.has(*tile) else None,
    )


def _driven(now: Now, who: int) -> VehicleStatus:
    plan = now.plan
    cell, facing, zone, tool, target = (
        int(now[name][who]) for name in ("cell", "turns", FIELD, TOOL, TARGET)
    )
    return VehicleStatus(
        plan.cells.tile(cell),
        facing,
        Vehicles.of(plan).part(now, who).width,
        plan.ids["zones"][zone] if zone else None,
        plan.ids["crops"][tool - 1] if tool > 0 else None,
        tool == REAPING,
        plan.cells.tile(target) if target else None,
    )
