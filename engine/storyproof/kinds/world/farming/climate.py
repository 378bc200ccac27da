"""The temperature of a climate, before the weather has its say."""

from typing import Any

from storyproof.kinds.world.farming.schema import Climate

_COLDEST_HOUR = 3


def usual_temperature(climate: Climate, hours: Any) -> Any:
    """`hours` since the midnight before the start: one number, or an array. The seasons and the day each
    rise and fall in a straight line, so that whole numbers do."""
    year = 24 * climate.year
    from_winter = year - abs(2 * ((hours + 24 * climate.start_day) % year) - year)
    from_noon = abs((hours - _COLDEST_HOUR) % 24 - 12)
    season = climate.coldest * year + (climate.warmest - climate.coldest) * from_winter
    return (12 * season + climate.swing * (6 - from_noon) * year + 6 * year) // (12 * year)
