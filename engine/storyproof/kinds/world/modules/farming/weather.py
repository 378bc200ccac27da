"""Seasons, and spells of weather that follow from the seed."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import ClassVar

from storyproof.kinds.world.farming.climate import usual_temperature
from storyproof.kinds.world.farming.schema import WEATHERS, Climate, Weather
from storyproof.kinds.world.kernel.access import Draft, Now
from storyproof.kinds.world.kernel.acts import Act, act
from storyproof.kinds.world.kernel.module import Module, zeros
from storyproof.kinds.world.kernel.plan import Plan, Reading
from storyproof.kinds.world.kernel.state import Event

_SKY = "weather:sky"
# Indexes into `_SKY`. `_KIND` is the weather's number + 1, or 0 for none. `_HOURS` is the time that the spell
# has left, and `_WARMER` is its difference from the season's temperature.
_KIND, _HOURS, _WARMER, _TEMPERATURE, _RAINFALL = range(5)


class WeatherCycle(Module):
    name, title, purpose = "weather", "Weather", "Seasons, rain and sun, and night on the map."
    needs, reads = ("day",), ("weathers",)
    readings: ClassVar = {
        "temperature": Reading("In degrees Celsius"),
        "rainfall": Reading("All the rain so far, in mm"),
        "season_day": Reading("Days since midwinter"),
        "weather": Reading("Whether it is the weather now", "weathers", is_flag=True),
    }

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self._climate = plan.world.weather or Climate()
        self._weathers = plan.records(WEATHERS)
        self.state = {_SKY: zeros(5)}
        self.verbs = {"turn_weather": self._turn}
        self.listeners = {"began": lambda now, event: [act("turn_weather")]}
        self.systems = (self._watch,)

    def read(self, now: Now, field: str, key: str) -> int | bool:
        if field == "weather":
            return self.key(now) == key
        if field == "season_day":
            return (self._climate.start_day + now.read("day") - 1) % self._climate.year
        return int(now[_SKY][_TEMPERATURE if field == "temperature" else _RAINFALL])

    def key(self, now: Now) -> str | None:
        return self.plan.ids["weathers"][kind - 1] if (kind := int(now[_SKY][_KIND])) else None

    def weather(self, now: Now) -> Weather | None:
        return self._weathers[kind - 1] if (kind := int(now[_SKY][_KIND])) else None

    def rain(self, now: Now) -> int:
        return weather.rain if (weather := self.weather(now)) else 0

    def _watch(self, now: Now) -> Iterator[Act]:
        if now.is_on_the_hour:
            yield act("turn_weather")

    def _turn(self, draft: Draft, request: Act) -> Iterator[Event]:
        sky = draft.write(_SKY)
        usual = usual_temperature(self._climate, 24 * (draft.read("day") - 1) + draft.read("hour"))
        sky[_RAINFALL] += self.rain(draft)
        sky[_HOURS] -= 1
        if sky[_HOURS] <= 0:
            # A weather's condition sees the season's temperature, not that of the spell that has just ended.
            sky[_TEMPERATURE] = usual
            sky[_KIND], variety = self._next_kind(draft), self._climate.variety
            weather = self.weather(draft)
            by_chance = draft.draw("warmth", 0, 2 * variety + 1) - variety
            sky[_HOURS], sky[_WARMER] = (weather.hours, weather.warmth + by_chance) if weather else (1, 0)
        sky[_TEMPERATURE] = usual + sky[_WARMER]
        yield request.event("weather_turned")

    def _next_kind(self, now: Now) -> int:
        sums = list(accumulate(weather.weight * now.holds(weather.when) for weather in self._weathers))
        return bisect_right(sums, now.draw("weather", 0, sums[-1])) + 1 if any(sums) else 0
