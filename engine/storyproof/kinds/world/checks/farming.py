"""Tiers 1 and 2 for weather, crops, fields and vehicles."""

from collections.abc import Iterator

import numpy as np

from storyproof.base.wording import counted
from storyproof.kinds.world.farming.climate import usual_temperature
from storyproof.kinds.world.farming.schema import CROPS, MOST_CROPS, MOST_VEHICLES, WEATHERS, Climate, Crop
from storyproof.kinds.world.ground import Ground
from storyproof.kinds.world.paths import FAR, Ints
from storyproof.kinds.world.schema import BLUEPRINTS, PLACEMENTS, TERRAINS, WORLD, ZONES
from storyproof.kinds.world.survey import Survey
from storyproof.model.content import Content
from storyproof.model.findings import Finding, Fix, error, warning


def farming_findings(content: Content) -> Iterator[Finding]:
    world, blueprints = content.one(WORLD), content[BLUEPRINTS]
    placed = (blueprints.get(placement.blueprint) for placement in content[PLACEMENTS].values())
    for noun, count, most in (
        ("crops", len(content[CROPS]), MOST_CROPS),
        ("vehicles", sum(bool(blueprint and blueprint.vehicle) for blueprint in placed), MOST_VEHICLES),
    ):
        if count > most:
            yield error(
                "out_of_range", WORLD.place(), f"There are {count:,} {noun}, past the limit of {most}."
            )
    for key, zone in sorted(content[ZONES].items()):
        if zone.field and zone.field.sown and zone.field.crop is None:
            message = "It is sown at the start, so pick the crop that it is meant for."
            yield error("dangling_reference", ZONES.place(key, "field", "crop"), message)
        if zone.field and "fields" not in world.modules:
            message = "This does nothing while the rules “Crops” are not in use."
            fix = Fix("Use those rules", "use_module", "fields")
            yield warning("module_unused", ZONES.place(key, "field"), message, fix)


def field_findings(content: Content, ground: Ground) -> Iterator[Finding]:
    """Tier 1 must pass. The weather is taken at its kindest, so that “never” is sure."""
    modules, soils = content.one(WORLD).modules, [content[TERRAINS][key].soil for key in ground.terrains[1:]]
    survey = Survey(content, ground)
    is_soil = np.array([False, *(soil is not None for soil in soils)])[ground.terrain] & (survey.cost > 0)
    moisture = np.array([0, *(soil.moisture if soil else 0 for soil in soils)])[ground.terrain]
    for key, crop in sorted(content[CROPS].items()):
        if why := _why_never_ripe(content, crop, int(moisture[is_soil].max()) if is_soil.any() else 100):
            yield warning("crop_never_ripens", CROPS.place(key), f"It can never ripen: {why}.")
    vehicles = {key: blueprint.vehicle for key, blueprint in survey.blueprints.items() if blueprint.vehicle}
    reach: dict[tuple[str, ...], Ints] = {}
    for key, zone in sorted(content[ZONES].items()):
        if not zone.field or not (tiles := ground.zone == ground.zones.index(key)).any():
            continue
        if not (tiles := tiles & is_soil).any():
            yield warning(
                "barren_field", ZONES.place(key), "Nothing can grow here: none of its tiles has soil."
            )
            continue
        for duty in ("sows", "harvests")[zone.field.sown :] if "vehicles" in modules else ():
            able = tuple(name for name, vehicle in vehicles.items() if getattr(vehicle, duty))
            if able not in reach:
                reach[able] = survey.distances_from(able) < FAR
            if missed := int((tiles & ~reach[able]).sum()):
                what = "it" if missed == tiles.sum() else f"{counted(missed, 'tile')} of it"
                message = f"No vehicle that {duty} can reach {what}" + (
                    "." if able else ": the map has none."
                )
                yield warning("unreachable_field", ZONES.place(key), message)
                break


def _why_never_ripe(content: Content, crop: Crop, moisture: int) -> str | None:
    climate, weathers = content.one(WORLD).weather or Climate(), content[WEATHERS].values()
    warmer = [weather.warmth + climate.variety for weather in weathers]
    # When no weather's condition holds, there is none.
    warmer += [0] * all(weather.when is not None for weather in weathers)
    # Two years, for a growing season that runs over the end of one.
    best = usual_temperature(climate, np.arange(2 * 24 * climate.year)) + max(warmer)
    rain = max((weather.rain for weather in weathers), default=0) * moisture
    if best.max() <= crop.base:
        return f"it grows above {crop.base} °C, and it is never warmer than {best.max()} °C"
    if crop.rain and not rain:
        return "it needs rain, and " + ("no weather brings any" if moisture else "no soil holds any")
    if crop.frost is None or not len(frosts := (best < crop.frost).nonzero()[0]):
        return None
    warmth = np.diff(np.maximum(best - crop.base, 0).cumsum()[frosts]) - np.maximum(
        best[frosts[1:]] - crop.base, 0
    )
    is_warm, is_wet = warmth >= 24 * crop.warmth, (np.diff(frosts) - 1) * rain >= 100 * crop.rain
    if (is_warm & is_wet).any():
        return None
    lack = (
        "too little rain"
        if is_warm.any()
        else f"at most {warmth.max() // 24:,} of its {crop.warmth:,} degree-days"
    )
    return f"it dies below {crop.frost} °C, and gets {lack} between two such frosts"
