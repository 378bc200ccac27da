"""The records of a world, and the tables that hold them. Times are in the world's minutes and hours."""

from typing import Annotated, Literal

from storyproof.base.limits import LONGEST_SIDE
from storyproof.expressions.conditions import Condition
from storyproof.kinds.world.adventure import schema as adventure
from storyproof.kinds.world.adventure.schema import AdventureRules, CombatRules
from storyproof.kinds.world.farming import schema as farming
from storyproof.model.content import Content, Table
from storyproof.model.field_metadata import About, TableInfo
from storyproof.model.records import Many, Record

MOST_SITES = 250
MOST_ZONES = 100
MOST_TAGS = 62
MOST_ENTITIES = 60_000

_MONEY = 1_000_000_000
_STAT = 100_000
_MINUTES = 525_600
_STATS = ("stats", "needs")

Name = Annotated[str, About("Name")]
Description = Annotated[str | None, About("Description", sort="prose")]
Color = Annotated[str, About("Colour", sort="color")]
Amounts = dict[str, int] | None
Pattern = Literal["plain", "grass", "sand", "water", "paving", "planks", "rock", "trees", "snow", "bricks"]
Side = Literal["north", "east", "south", "west"]


class Terrain(Record):
    name_key: Name
    color: Color = "#8fbf6a"
    pattern: Annotated[Pattern, About("Looks like")] = "plain"
    cost: Annotated[
        int, About("To cross", "0 means that nobody can walk here.", 0, 20, "ticks a tile (0 blocks the way)")
    ] = 1
    buildable: Annotated[bool, About("Can be built on")] = True
    see_through: Annotated[bool | None, About("Can be seen across, even if not walked on")] = None
    soil: Annotated[farming.Soil | None, About("Soil", "Crops can be sown on it.")] = None


class Zone(Record):
    name_key: Name
    color: Color = "#3f5bd0"
    capacity: Annotated[
        int | None, About("Holds at most", "Others wait at its edge.", 1, MOST_ENTITIES, "guests")
    ] = None
    only_tags: Annotated[Many[str] | None, About("Only for", "A guest needs one of these tags.")] = None
    refused_tags: Annotated[
        Many[str] | None, About("Not for", "A guest with one of these tags stays out.")
    ] = None
    open_when: Annotated[Condition | None, About("Open when", "Those inside can always walk out.")] = None
    effects: Annotated[
        Amounts, About("Each hour here", "Added to a guest's stats.", -_STAT, _STAT, refers=_STATS)
    ] = None
    phrase_key: adventure.Phrase = None
    description_key: Description = None
    entry: Annotated[
        adventure.Entry | None, About("Entry", "When the player may come in, and what then.")
    ] = None
    field: Annotated[farming.Field | None, About("Field", "Vehicles can be sent to work it.")] = None


class Stat(Record):
    name_key: Name
    initial: Annotated[int, About("Starts at", low=-_STAT, high=_STAT)] = 50
    min: Annotated[int, About("Lowest", low=-_STAT, high=_STAT)] = 0
    max: Annotated[int, About("Highest", low=-_STAT, high=_STAT)] = 100


class Need(Record):
    """A need is also a stat, which runs from 0 to 100."""

    name_key: Name
    felt_from: Annotated[int, About("Felt from", "Below this, a guest does nothing about it.", 0, 100)] = 30
    weight: Annotated[int, About("Matters", "Against the other needs.", 1, 1000, "%")] = 100
    misery: Annotated[int, About("When desperate", "From 90 up.", 0, 1000, "mood lost an hour")] = 6


class Resource(Record):
    name_key: Name


class Status(Record):
    name_key: Name
    minutes: Annotated[int, About("Lasts", low=1, high=_MINUTES, unit="minutes")] = 60
    effects: Annotated[
        Amounts, About("Each hour", "Added to its bearer's stats.", -_STAT, _STAT, refers=_STATS)
    ] = None
    each_minute: Annotated[Amounts, About("Each minute", low=-_STAT, high=_STAT, refers=_STATS)] = None
    modifiers: adventure.Modifiers = None
    stuns: Annotated[bool | None, About("Its bearer can only wait")] = None


class Global(Record):
    name_key: Name
    initial: Annotated[int, About("Starts at", low=-_MONEY, high=_MONEY)] = 0
    visible: Annotated[bool, About("Players can see it")] = False


class Entrance(Record):
    side: Annotated[Side, About("Side")] = "south"
    offset: Annotated[int, About("Along it", "From the left, or from the top.", 0, 63, "tiles")] = 0


class Footprint(Record):
    width: Annotated[int, About("Width", low=1, high=64, unit="tiles")] = 2
    height: Annotated[int, About("Depth", low=1, high=64, unit="tiles")] = 2
    entrances: Annotated[Many[Entrance], About("Entrances")] = (Entrance(),)


class Building(Record):
    satisfies: Annotated[
        Amounts, About("A visit meets", "Taken off each need.", -100, 100, refers=("needs",))
    ] = None
    price: Annotated[int, About("Price", low=0, high=_MONEY)] = 5
    capacity: Annotated[int, About("Serves at once", low=1, high=MOST_ENTITIES, unit="guests")] = 4
    minutes: Annotated[int, About("A visit takes", low=1, high=_MINUTES, unit="minutes")] = 10
    cost: Annotated[int | None, About("Costs to build", "Empty if players cannot build it.", 0, _MONEY)] = (
        None
    )
    upkeep: Annotated[int, About("Upkeep", "Halved while it is closed.", 0, _MONEY, "an hour")] = 0
    staff_needed: Annotated[
        int, About("Needs", "Servers in its zone. With fewer it serves fewer.", 0, 100, "staff")
    ] = 0
    mess: Annotated[int, About("A visit leaves", "At 100, a visit gives no joy.", 0, 100, "dirt")] = 0
    open_when: Annotated[Condition | None, About("Open when")] = None
    gives: Annotated[str | None, About("A visit gives", refers=("statuses",))] = None


class Guest(Record):
    needs: Annotated[Amounts, About("Needs rise hourly", "In points.", 0, 6000, refers=("needs",))] = None
    patience: Annotated[int, About("Queues for", low=1, high=_MINUTES, unit="minutes")] = 20
    stay: Annotated[int, About("Stays for", low=1, high=_MINUTES, unit="minutes")] = 360
    variety: Annotated[int, About("Differ by", "In money, stay and first needs.", 0, 100, "%")] = 30
    thrift: Annotated[int, About("Minds prices", low=0, high=1000, unit="%")] = 100


class Staff(Record):
    duty: Annotated[Literal["serve", "clean"], About("Duty")] = "serve"
    cost: Annotated[int, About("Costs to hire", low=0, high=_MONEY)] = 50
    wage: Annotated[int, About("Wage", low=0, high=_MONEY, unit="an hour")] = 5
    cleaning: Annotated[int, About("Cleans", low=0, high=6000, unit="dirt an hour")] = 60


class Spawn(Record):
    guests: Annotated[
        Amounts, About("Who comes", "By weight.", 1, 1000, refers=("blueprints",), having="guest")
    ] = None
    per_hour: Annotated[int, About("How many", low=0, high=1_000_000, unit="an hour")] = 20
    when: Annotated[Condition | None, About("Only when")] = None


class Blueprint(Record):
    """What an entity is made from. Each optional part is read by one module."""

    name_key: Name
    phrase_key: adventure.Phrase = None
    description_key: Description = None
    icon: Annotated[str, About("Icon", sort="icon")] = "home"
    color: Color = "#d9822b"
    tags: Annotated[Many[str] | None, About("Tags", "Words that zones can admit or refuse.")] = None
    stats: Annotated[Amounts, About("Stats start at", low=-_STAT, high=_STAT, refers=_STATS)] = None
    resources: Annotated[Amounts, About("Starts with", low=0, high=_MONEY, refers=("resources",))] = None
    exit: Annotated[bool | None, About("Guests can leave here")] = None
    actor: Annotated[adventure.Actor | None, About("Actor", "The player, a person or a creature.")] = None
    mind: Annotated[adventure.Mind | None, About("Mind", "An actor with one acts by itself.")] = None
    item: Annotated[adventure.Item | None, About("Item", "It can be carried.")] = None
    door: Annotated[adventure.Door | None, About("Door", "It blocks its tile until it is opened.")] = None
    use: Annotated[adventure.Use | None, About("Use", "Like a potion or a lever.")] = None
    footprint: Annotated[Footprint | None, About("Footprint", "The tiles that it blocks.")] = None
    building: Annotated[Building | None, About("Building", "Guests visit it to meet their needs.")] = None
    guest: Annotated[Guest | None, About("Guest", "Comes, spends and leaves.")] = None
    staff: Annotated[Staff | None, About("Staff", "Works in a zone.")] = None
    spawn: Annotated[Spawn | None, About("Spawn", "Guests arrive here.")] = None
    vehicle: Annotated[farming.Vehicle | None, About("Vehicle", "It sows or harvests.")] = None

    @property
    def walks(self) -> bool:
        return any(part is not None for part in (self.guest, self.staff, self.actor, self.vehicle))

    @property
    def is_fixed(self) -> bool:
        return not self.walks and self.item is None


class Placement(Record):
    blueprint: Annotated[str, About("Is a", refers=("blueprints",))]
    x: Annotated[int, About("From the left", unit="tiles")]
    y: Annotated[int, About("From the top", unit="tiles")]
    turns: Annotated[int, About("Turned", low=0, high=3, unit="quarters, clockwise")] = 0


class Incident(Record):
    name_key: Name
    description_key: Description = None
    when: Annotated[Condition | None, About("Only when")] = None
    chance: Annotated[int, About("Chance", low=0, high=100, unit="% an hour")] = 5
    minutes: Annotated[int, About("Lasts", low=1, high=_MINUTES, unit="minutes")] = 120
    rest: Annotated[int, About("Not again for", low=0, high=_MINUTES, unit="minutes")] = 720
    money: Annotated[int, About("Money", "Below 0 for a bill.", -_MONEY, _MONEY)] = 0
    arrivals: Annotated[int, About("Arrivals meanwhile", low=0, high=1000, unit="%")] = 100
    closes: Annotated[
        Many[str] | None, About("Closes meanwhile", refers=("blueprints",), having="building")
    ] = None
    zone: Annotated[str | None, About("Hits guests in", "Everywhere, if none.", refers=("zones",))] = None
    effects: Annotated[Amounts, About("Adds to their stats", low=-_STAT, high=_STAT, refers=_STATS)] = None
    gives: Annotated[str | None, About("Gives them", refers=("statuses",))] = None
    globals: Annotated[Amounts, About("Adds to", low=-_MONEY, high=_MONEY, refers=("globals",))] = None


class Objective(Record):
    name_key: Name
    description_key: Description = None
    condition: Annotated[Condition, About("Met when")]
    minutes: Annotated[int, About("Must hold for", low=0, high=_MINUTES, unit="minutes")] = 0
    reward: Annotated[int, About("Reward", low=0, high=_MONEY)] = 0
    optional: Annotated[bool, About("The game can be won without it")] = False


class Failure(Record):
    name_key: Name
    description_key: Description = None
    condition: Annotated[Condition, About("Lost when")]
    minutes: Annotated[int, About("Must hold for", low=0, high=_MINUTES, unit="minutes")] = 0


class Achievement(Record):
    name_key: Name
    description_key: Description = None
    condition: Annotated[Condition, About("Unlocks when")]
    hidden: Annotated[bool, About("Keep it secret until it is unlocked")] = False


class Day(Record):
    start_hour: Annotated[int, About("Starts at", low=0, high=23, unit="o'clock")] = 8


class Economy(Record):
    currency: Annotated[str, About("Currency", refers=("resources",))]
    funds: Annotated[int, About("Starts with", low=-_MONEY, high=_MONEY)] = 1000
    refund: Annotated[int, About("Demolishing returns", low=0, high=100, unit="%")] = 50


class GuestRules(Record):
    mood: Annotated[str, About("Mood is", "Its average is the satisfaction.", refers=("stats",))]
    leave_below: Annotated[int, About("Leave below", "In mood.", -_STAT, _STAT)] = 15
    leave_when: Annotated[Condition | None, About("All leave when")] = None
    most: Annotated[int, About("At most", low=1, high=50_000, unit="guests at once")] = 2000
    distance_weight: Annotated[
        int, About("A minute's walk", "Against 100 for a point of need.", 0, 10_000)
    ] = 20
    price_weight: Annotated[int, About("A coin of price", "Against 100 for a point of need.", 0, 10_000)] = (
        100
    )
    queue_weight: Annotated[int, About("A minute's wait", "Against 100 for a point of need.", 0, 10_000)] = (
        100
    )
    word_of_mouth: Annotated[
        int, About("Word of mouth", "How far satisfaction moves arrivals.", 0, 100, "%")
    ] = 50


class World(Record):
    description_key: Annotated[str, About("Description", sort="prose")]
    modules: Annotated[Many[str], About("Rules in use", sort="hidden")]
    width: Annotated[int, About("Width", low=1, high=LONGEST_SIDE, sort="hidden")]
    height: Annotated[int, About("Height", low=1, high=LONGEST_SIDE, sort="hidden")]
    ticks_per_minute: Annotated[
        int, About("A minute is", "More lets people walk further in it.", 1, 60, "ticks")
    ] = 1
    day: Annotated[Day | None, About("The day")] = None
    economy: Annotated[Economy | None, About("Money")] = None
    guests: Annotated[GuestRules | None, About("Guests")] = None
    adventure: Annotated[AdventureRules | None, About("Adventure")] = None
    combat: Annotated[CombatRules | None, About("Combat")] = None
    weather: Annotated[farming.Climate | None, About("Climate")] = None


WORLD = Table[World]("world")
# Each row of the map, under its number.
TERRAIN_ROWS = Table[str]("terrain_rows")
ZONE_ROWS = Table[str]("zone_rows")
TERRAINS = Table[Terrain]("terrains")
ZONES = Table[Zone]("zones")
STATS = Table[Stat]("stats")
NEEDS = Table[Need]("needs")
RESOURCES = Table[Resource]("resources")
STATUSES = Table[Status]("statuses")
GLOBALS = Table[Global]("globals")
BLUEPRINTS = Table[Blueprint]("blueprints")
PLACEMENTS = Table[Placement]("placements")
INCIDENTS = Table[Incident]("incidents")
OBJECTIVES = Table[Objective]("objectives")
FAILURES = Table[Failure]("failures")
ACHIEVEMENTS = Table[Achievement]("achievements")

TABLES = {
    info.table.name: info
    for info in (
        TableInfo(
            BLUEPRINTS,
            Blueprint,
            "blueprint",
            "Blueprints",
            "A blueprint is a sort of thing or person to put on the map.",
        ),
        *adventure.ADVENTURE_TABLES,
        *farming.FARMING_TABLES,
        TableInfo(NEEDS, Need, "need", "Needs", "A need rises in guests, and buildings meet it."),
        TableInfo(
            OBJECTIVES, Objective, "objective", "Objectives", "The game is won when its objectives are met."
        ),
        TableInfo(FAILURES, Failure, "failure", "Failures", "A failure is a way to lose the game."),
        TableInfo(INCIDENTS, Incident, "incident", "Incidents", "An incident comes by chance, like a storm."),
        TableInfo(ACHIEVEMENTS, Achievement, "achievement", "Achievements", "An achievement rewards a feat."),
        TableInfo(TERRAINS, Terrain, "terrain", "Terrains", "A terrain is a sort of ground to paint."),
        TableInfo(ZONES, Zone, "zone", "Zones", "A zone is a part of the map with rules of its own."),
        TableInfo(STATS, Stat, "stat", "Stats", "A stat is a number that every entity has, like mood."),
        TableInfo(
            RESOURCES, Resource, "resource", "Resources", "A resource is carried and spent, like money."
        ),
        TableInfo(STATUSES, Status, "status", "Statuses", "A status lasts a while, like sunburn."),
        TableInfo(
            GLOBALS, Global, "counter", "Counters", "Incidents add to a counter, and conditions read it."
        ),
        TableInfo(PLACEMENTS, Placement, "object", "Objects", "An object stands on the map at the start."),
    )
}
NOUNS = {name: table.noun for name, table in TABLES.items()}


def is_adventure(content: Content) -> bool:
    return any("adventure" in world.modules for world in content[WORLD].values())
