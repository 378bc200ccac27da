"""The records of weather, crops, fields and vehicles. Temperatures are in degrees Celsius."""

from typing import Annotated, Literal

from storyproof.expressions.conditions import Condition
from storyproof.model.content import Table
from storyproof.model.field_metadata import About, TableInfo
from storyproof.model.records import Record

MOST_CROPS = 100
MOST_VEHICLES = 100

_Name = Annotated[str, About("Name")]


class Climate(Record):
    coldest: Annotated[int, About("In midwinter", "A day's average.", -60, 60, "°C")] = 4
    warmest: Annotated[int, About("In midsummer", "A day's average.", -60, 60, "°C")] = 22
    year: Annotated[int, About("A year lasts", low=2, high=1000, unit="days")] = 40
    start_day: Annotated[int, About("Starts", low=0, high=999, unit="days after midwinter")] = 12
    swing: Annotated[int, About("Day and night differ", low=0, high=40, unit="°C")] = 8
    variety: Annotated[int, About("Spells differ by", "Up or down, by chance.", 0, 20, "°C")] = 2


class Weather(Record):
    name_key: _Name
    looks: Annotated[Literal["clear", "cloud", "rain", "storm", "snow", "fog"], About("Looks like")] = "clear"
    weight: Annotated[int, About("How often", "Against the other weathers.", 1, 1000)] = 10
    when: Annotated[Condition | None, About("Only when")] = None
    hours: Annotated[int, About("Lasts", low=1, high=1000, unit="hours")] = 6
    warmth: Annotated[int, About("Warmer by", "Below 0 for colder.", -60, 60, "°C")] = 0
    rain: Annotated[int, About("Rain", low=0, high=100, unit="mm an hour")] = 0
    stops_work: Annotated[bool, About("Vehicles wait until it is over")] = False


class Crop(Record):
    name_key: _Name
    color: Annotated[str, About("Colour when ripe", sort="color")] = "#e3b93c"
    base: Annotated[int, About("Grows above", low=-60, high=60, unit="°C")] = 5
    warmth: Annotated[
        int, About("Warmth to ripen", "A day at 10 °C above its base gives 10.", 1, 10_000, "degree-days")
    ] = 30
    rain: Annotated[int, About("Rain to ripen", low=0, high=10_000, unit="mm")] = 10
    frost: Annotated[int | None, About("Dies below", "Empty if no cold kills it.", -60, 60, "°C")] = None
    keeps: Annotated[int | None, About("Once ripe, keeps", "Empty for ever.", 1, 30_000, "hours")] = None
    yield_: Annotated[int, About("Yields", "On soil of 100% fertility.", 0, 10_000, "a tile")] = 2
    seed: Annotated[int, About("Seed costs", low=0, high=100_000, unit="a tile")] = 0
    price: Annotated[int, About("Sells for", "It is sold as it is harvested.", 0, 100_000, "each")] = 0


class Soil(Record):
    fertility: Annotated[int, About("Fertility", "Of a crop's yield.", 1, 500, "%")] = 100
    moisture: Annotated[int, About("Holds", low=0, high=500, unit="% of the rain")] = 100


class Field(Record):
    crop: Annotated[
        str | None, About("Meant for", "What vehicles sow here by themselves.", refers=("crops",))
    ] = None
    sow_when: Annotated[Condition | None, About("Sow only when")] = None
    sown: Annotated[bool, About("It is sown at the start")] = False


class Vehicle(Record):
    sows: Annotated[bool, About("It sows")] = True
    harvests: Annotated[bool, About("It harvests")] = True
    width: Annotated[int, About("Works", low=1, high=25, unit="tiles across")] = 3
    automatic: Annotated[bool, About("It finds work by itself", "It looks each hour, when it is idle.")] = (
        False
    )
    fuel: Annotated[int, About("Costs", low=0, high=1_000_000_000, unit="an hour at work")] = 0


CROPS = Table[Crop]("crops")
WEATHERS = Table[Weather]("weathers")

FARMING_TABLES = (
    TableInfo(CROPS, Crop, "crop", "Crops", "A crop is sown on soil, and ripens by warmth and rain."),
    TableInfo(WEATHERS, Weather, "weather", "Weathers", "A weather comes by chance, and lasts some hours."),
)
