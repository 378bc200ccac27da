"""Crops. Each tile has its own crop, and its own totals of warmth and rain."""

from collections.abc import Callable, Iterator
from typing import ClassVar, NamedTuple

import numpy as np

from storyproof.kinds.world.farming.schema import CROPS, Crop
from storyproof.kinds.world.ground import lots_of, placed_shapes
from storyproof.kinds.world.kernel.access import Draft, Now
from storyproof.kinds.world.kernel.acts import Act, act
from storyproof.kinds.world.kernel.module import Module, zeros
from storyproof.kinds.world.kernel.plan import Plan, Reading
from storyproof.kinds.world.kernel.state import Event
from storyproof.kinds.world.modules.economy import FUNDS, MOST_MONEY
from storyproof.kinds.world.modules.farming.weather import WeatherCycle
from storyproof.kinds.world.paths import Ints
from storyproof.kinds.world.schema import TERRAINS, ZONES

# These are indexed by cell, and are a byte each because vehicles write them at every tick. A crop is stored
# as its number + 1.
CROP, STAGE = "fields:crop", "fields:stage"
# Degree-hours, hundredths of a mm, and hours since ripening. They are written only on the hour, so they are
# meaningless on a tile that is not past `SEED`.
_WARMTH, _RAIN, _AGE = "fields:warmth", "fields:rain", "fields:age"
BARE, STUBBLE, DEAD, SEED, SPROUT = range(5)
GROWING_STAGES = 6
RIPE = SPROUT + GROWING_STAGES
# `_TALLY` counts each zone's growing tiles, and then each zone's ripe tiles. For each crop, `_YIELD` is in
# hundredths and `_LOSS_DAY` is the last day on which a loss was reported.
_TALLY, _YIELD, _LOSS_DAY, _WITHERED = ("fields:tally", "fields:yield", "fields:mourned", "fields:withered")


class Plot(NamedTuple):
    """The state of one tile. Warmth is in degree-days, and rain in mm."""

    stage: int
    crop: str | None
    warmth: int
    rain: int
    hours_ripe: int


class Fields(Module):
    name, title, purpose = "fields", "Crops", "They grow on soil by warmth and rain, tile by tile."
    needs, reads = ("weather",), ("crops",)
    readings: ClassVar = {
        "harvest": Reading("The yield of all crops"),
        "growing": Reading("Tiles that are sown and not yet ripe"),
        "ripe": Reading("Tiles that are ripe"),
        "withered": Reading("Tiles lost to the cold, or left to spoil"),
        "yield": Reading("How much of a crop has been harvested", "crops"),
        "bare_in": Reading("Tiles of a field that can be sown", "zones", having="field"),
        "growing_in": Reading("Tiles of a field that are growing", "zones", having="field"),
        "ripe_in": Reading("Tiles of a field that are ripe", "zones", having="field"),
    }

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        content, ground, cells = plan.content, plan.ground, plan.cells
        self.crops = plan.records(CROPS)
        zones = ((plan.numbers["zones"][key], zone.field) for key, zone in sorted(content[ZONES].items()))
        self.fields = {number: field for number, field in zones if field}
        soils = [None, *(content[TERRAINS][key].soil for key in ground.terrains[1:])]
        is_open = cells.of_grid(lots_of(ground, placed_shapes(content)).cost) > 0
        terrain = cells.of_grid(ground.terrain)
        self.fertility = np.array([soil.fertility if soil else 0 for soil in soils])[terrain] * is_open
        self.is_soil = self.fertility > 0
        self._moisture = np.array([soil.moisture if soil else 0 for soil in soils], np.int32)[terrain]
        self._zones = len(plan.ids["zones"])
        self._soil_in = np.bincount(plan.zone_at[self.is_soil], minlength=self._zones)
        self.state = {
            **{name: np.zeros(cells.count, np.int8) for name in (CROP, STAGE)},
            **{name: np.zeros(cells.count, np.int32) for name in (_WARMTH, _RAIN)},
            **{name: zeros(len(self.crops) + 1) for name in (_YIELD, _LOSS_DAY)},
            _AGE: np.zeros(cells.count, np.int16),
            _TALLY: zeros(2 * self._zones),
            _WITHERED: zeros(),
        }
        self.verbs = {"plant": self._plant, "reap": self._reap, "grow": self._grow}
        self.listeners = {"began": self._on_began}
        self.systems = (self._each_hour,)

    def read(self, now: Now, field: str, key: str) -> int:
        if field == "yield":
            return int(now[_YIELD][self.plan.numbers["crops"][key] + 1]) // 100
        if key:
            return self.tally(now, self.plan.numbers["zones"][key])[
                ("bare_in", "growing_in", "ripe_in").index(field)
            ]
        if field in ("growing", "ripe"):
            return int(now[_TALLY].reshape(2, -1)[int(field == "ripe")].sum())
        return int((now[_YIELD] // 100).sum() if field == "harvest" else now[_WITHERED][0])

    def tally(self, now: Now, zone: int) -> tuple[int, int, int]:
        """Counts the zone's bare, growing and ripe tiles of soil."""
        growing, ripe = now[_TALLY][zone :: self._zones].tolist()
        return int(self._soil_in[zone]) - growing - ripe, growing, ripe

    def plot(self, now: Now, cell: int) -> Plot:
        stage, crop = int(now[STAGE][cell]), int(now[CROP][cell])
        warmth, rain, age = (int(now[column][cell]) * (stage > SEED) for column in (_WARMTH, _RAIN, _AGE))
        return Plot(stage, self.plan.ids["crops"][crop - 1] if crop else None, warmth // 24, rain // 100, age)

    def can_afford(self, now: Now, crop: int, tiles: int) -> bool:
        cost = self.crops[crop - 1].seed * tiles
        return not cost or FUNDS not in now.arrays or cost <= now[FUNDS][0]

    def _on_began(self, now: Now, event: Event) -> Iterator[Act]:
        for zone, field in self.fields.items():
            if field.sown and field.crop:
                cells = (self.plan.zone_at == zone).nonzero()[0]
                yield act("plant", cells=cells, crop=self.plan.numbers["crops"][field.crop] + 1, is_free=True)

    def _plant(self, draft: Draft, request: Act) -> Iterator[Event]:
        """Sows the `cells` that are bare soil, if the funds cover them all."""
        cells, crop, is_free = request.args["cells"], request.args["crop"], request.args.get("is_free")
        if not len(cells := cells[self.is_soil[cells] & (draft[STAGE][cells] < SEED)]):
            return
        if not (is_free or self.can_afford(draft, crop, len(cells))):
            yield request.event("ran_out_of_seed")
            return
        draft.write(CROP)[cells], draft.write(STAGE)[cells] = crop, SEED
        draft.write(_TALLY)[: self._zones] += self._by_zone(cells)
        cost = 0 if is_free else self.crops[crop - 1].seed * len(cells)
        yield Event("planted", request.who, {"cost": cost, "account": "upkeep"} if cost else {})

    def _reap(self, draft: Draft, request: Act) -> Iterator[Event]:
        cells, earns = request.args["cells"], 0
        if not len(cells := cells[draft[STAGE][cells] == RIPE]):
            return
        draft.write(STAGE)[cells] = STUBBLE
        draft.write(_TALLY)[self._zones :] -= self._by_zone(cells)
        kinds, yields = draft[CROP][cells], draft.write(_YIELD)
        for number in set(kinds.tolist()):
            crop, before = self.crops[number - 1], int(yields[number])
            after = min(before + crop.yield_ * int(self.fertility[cells[kinds == number]].sum()), MOST_MONEY)
            yields[number], earns = after, earns + (after // 100 - before // 100) * crop.price
        yield Event("reaped", request.who, {"earns": earns, "account": "sales"} if earns else {})

    def _by_zone(self, cells: Ints) -> Ints:
        return np.bincount(self.plan.zone_at[cells], minlength=self._zones)

    def _each_hour(self, now: Now) -> Iterator[Act]:
        if now.is_on_the_hour and now[_TALLY].any():
            yield act("grow", temperature=now.read("temperature"), rain=WeatherCycle.of(self.plan).rain(now))

    def _grow(self, draft: Draft, request: Act) -> Iterator[Event]:
        """Grows the crops by the weather of the hour that has just ended."""
        cells, degrees = (draft[STAGE] >= SEED).nonzero()[0], request.args["temperature"]
        kinds, before = draft[CROP][cells].astype(np.intp), draft[STAGE][cells]

        def of_crop(value: Callable[[Crop], int]) -> Ints:
            return np.array([0, *map(value, self.crops)], np.int32).take(kinds)

        def gain(name: str, by: Ints, most: Ints | int) -> Ints:
            draft.write(name)[cells] = total = np.minimum(draft[name][cells] * (before > SEED) + by, most)
            return np.asarray(total)

        to_warm, to_water = of_crop(lambda crop: 24 * crop.warmth), of_crop(lambda crop: 100 * crop.rain)
        warmth = gain(_WARMTH, of_crop(lambda crop: max(degrees - crop.base, 0)), to_warm)
        rain = gain(_RAIN, self._moisture[cells] * request.args["rain"], to_water)
        age = gain(_AGE, before == RIPE, np.iinfo(np.int16).max - 1)
        watered = np.where(to_water, GROWING_STAGES * rain // np.maximum(to_water, 1), GROWING_STAGES)
        stage = SPROUT + np.minimum(GROWING_STAGES * warmth // to_warm, watered)
        is_frozen = of_crop(lambda crop: crop.frost is not None and degrees < crop.frost) > 0
        is_spoilt = age >= of_crop(lambda crop: crop.keeps or np.iinfo(np.int32).max)
        stage[is_frozen | is_spoilt] = DEAD
        draft.write(STAGE)[cells] = stage
        ripe, tally = self._by_zone(cells[stage == RIPE]), draft.write(_TALLY)
        for zone in ((ripe > 0) & (tally[self._zones :] == 0)).nonzero()[0].tolist():
            if zone in self.fields:
                draft.notify("field_ripe", "zones", zone)
        tally[:] = np.concatenate([self._by_zone(cells[stage > DEAD]) - ripe, ripe])
        self._report_loss(draft, "crop_frozen", kinds[is_frozen])
        self._report_loss(draft, "crop_spoilt", kinds[is_spoilt & ~is_frozen])
        yield request.event("grew")

    def _report_loss(self, draft: Draft, code: str, kinds: Ints) -> None:
        """Reports each crop at most once a day, since a field that was sown over hours dies over hours."""
        if len(kinds):
            draft.write(_WITHERED)[0] += len(kinds)
            for number in np.unique(kinds).tolist():
                if draft[_LOSS_DAY][number] != (day := draft.read("day")):
                    draft.write(_LOSS_DAY)[number] = day
                    draft.notify(code, "crops", number - 1)
