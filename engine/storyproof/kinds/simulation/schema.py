"""The records of a simulation, and the tables that hold them. Money is in cents, and time in hours."""

from typing import Annotated, Literal

from storyproof.expressions.conditions import Condition
from storyproof.model.content import Table
from storyproof.model.field_metadata import About, TableInfo
from storyproof.model.records import Many, Record

MOST_WEEKS = 1040
MOST_HOURS = 168
MOST_RECORDS = 2000
MOST_CENTS = 10**12
# The unit of every field that holds money.
CENTS = "cents"
RATE = "hundredths of 1% a week"
SIDES = ("affinity", "trust", "respect", "resentment")

_STAT = 100_000


def _money(title: str, tip: str = "", low: int = 0) -> About:
    return About(title, tip, low, MOST_CENTS, CENTS)


def _hours(title: str, tip: str = "", low: int = 0) -> About:
    return About(title, tip, low, MOST_HOURS, "hours")


def _weeks(title: str, tip: str = "", low: int = 0) -> About:
    return About(title, tip, low, MOST_WEEKS, "weeks")


def _side(title: str, tip: str = "") -> About:
    return About(title, tip, -100, 100, refers=("people",))


Name = Annotated[str, About("Name")]
Description = Annotated[str | None, About("Description", sort="prose")]
Requires = Annotated[Condition | None, About("Requires", "Judged as the week begins.")]
Where = Annotated[str | None, About("Place", "Going there may cost time and a fare.", refers=("places",))]
FollowUp = Annotated[str | None, About("Leads to", "An event that follows.", refers=("events",))]
FollowUpWeeks = Annotated[int | None, _weeks("After", "Empty means the next week.", 1)]
Amounts = dict[str, int] | None


class Effects(Record):
    money: Annotated[int | None, _money("Money", "What cannot be paid becomes arrears.", -MOST_CENTS)] = None
    debt: Annotated[int | None, _money("Debt", low=-MOST_CENTS)] = None
    hours: Annotated[int | None, _hours("Time next week", low=-MOST_HOURS)] = None
    stats: Annotated[
        Amounts, About("Changes", "Added to each.", -_STAT, _STAT, refers=("needs", "attributes"))
    ] = None
    affinity: Annotated[Amounts, _side("Affinity")] = None
    trust: Annotated[Amounts, _side("Trust")] = None
    respect: Annotated[Amounts, _side("Respect")] = None
    resentment: Annotated[Amounts, _side("Resentment", "Players never see it.")] = None
    set_flags: Annotated[Many[str] | None, About("Sets", refers=("flags",))] = None
    clear_flags: Annotated[Many[str] | None, About("Clears", refers=("flags",))] = None
    gain_items: Annotated[Many[str] | None, About("Gives", refers=("items",))] = None
    lose_items: Annotated[Many[str] | None, About("Takes away", refers=("items",))] = None
    job: Annotated[str | None, About("New job", "Whatever it requires.", refers=("jobs",))] = None
    lose_job: Annotated[bool | None, About("The job is lost")] = None
    home: Annotated[str | None, About("New home", "Whatever it requires.", refers=("homes",))] = None


class Need(Record):
    """A need runs from 0 to 100, and more is better."""

    name_key: Name
    initial: Annotated[int, About("Starts at", low=0, high=100)] = 70
    drift: Annotated[int, About("Each week", "Added to it.", -100, 100)] = -10
    low: Annotated[int, About("Low below", low=0, high=100)] = 20
    low_text_key: Annotated[str | None, About("Said when low", sort="prose")] = None
    when_low: Annotated[
        Effects | None, About("While low", "What a week that ends low does.", sort="sparse")
    ] = None


class Attribute(Record):
    name_key: Name
    initial: Annotated[int, About("Starts at", low=-_STAT, high=_STAT)] = 0
    min: Annotated[int, About("Lowest", low=-_STAT, high=_STAT)] = 0
    max: Annotated[int, About("Highest", low=-_STAT, high=_STAT)] = 100
    drift: Annotated[int, About("Each week", "Added to it.", -_STAT, _STAT)] = 0
    hidden: Annotated[bool, About("Hidden from players")] = False


class Flag(Record):
    name_key: Name
    initial: Annotated[bool, About("Starts set")] = False
    hidden: Annotated[bool, About("Hidden from players")] = True


class Location(Record):
    name_key: Name
    description_key: Description = None
    hours: Annotated[int, _hours("Getting there", "Once in a week that goes there.")] = 0
    fare: Annotated[int, _money("Fare", "Once in a week that goes there.")] = 0
    prices: Annotated[int, About("Prices", "Of activities and items here.", 1, 1000, "%")] = 100
    swing: Annotated[int, About("They swing by", "Up or down, anew each week.", 0, 90, "%")] = 0
    open_when: Annotated[Condition | None, About("Open when", "Those who work here always get in.")] = None


class Promotion(Record):
    job: Annotated[str | None, About("To", refers=("jobs",))] = None
    weeks: Annotated[int, _weeks("After", "Of enough shifts. The new job's requirements hold too.", 1)] = 8


class Job(Record):
    name_key: Name
    description_key: Description = None
    place: Where = None
    wage: Annotated[int, _money("Wage", "For a shift.")] = 8000
    hours: Annotated[int, _hours("A shift takes", low=1)] = 8
    min_shifts: Annotated[int, About("Expects", low=0, high=MOST_HOURS, unit="shifts a week")] = 3
    max_shifts: Annotated[int, About("Offers", low=1, high=MOST_HOURS, unit="shifts a week")] = 5
    warnings: Annotated[
        int, About("Puts up with", "In a row, before dismissal.", 0, MOST_WEEKS, "weeks of too few shifts")
    ] = 1
    vacancy: Annotated[int, About("Is advertised in", "0 for promotion only.", 0, 100, "% of weeks")] = 50
    requires: Requires = None
    effects: Annotated[Effects | None, About("Each shift", "What it does besides pay.", sort="sparse")] = None
    promotion: Annotated[Promotion | None, About("Promotion", "The job that this one leads to.")] = None


class Course(Record):
    name_key: Name
    description_key: Description = None
    place: Where = None
    fee: Annotated[int, _money("Fee", "For a lesson.")] = 2000
    hours: Annotated[int, _hours("A lesson takes")] = 4
    lessons: Annotated[int, About("Lessons", low=1, high=1000)] = 8
    most: Annotated[int, About("At most", low=1, high=MOST_HOURS, unit="a week")] = 2
    requires: Requires = None
    effects: Annotated[Effects | None, About("Each lesson", "What a lesson does.", sort="sparse")] = None
    reward: Annotated[
        Effects | None, About("On finishing", "What the last lesson does besides.", sort="sparse")
    ] = None


class Home(Record):
    name_key: Name
    description_key: Description = None
    rent: Annotated[int, _money("Rent", "For a week.")] = 10000
    price: Annotated[int, _money("Moving in costs")] = 0
    hours: Annotated[int, _hours("Moving in takes")] = 6
    requires: Requires = None
    effects: Annotated[Effects | None, About("Each week", "What living here does.", sort="sparse")] = None
    grace: Annotated[
        int, About("Puts up with", "In a row, before eviction.", 0, MOST_WEEKS, "weeks in arrears")
    ] = 3
    evicts_to: Annotated[str | None, About("Then evicts to", "Empty never evicts.", refers=("homes",))] = None


class Item(Record):
    name_key: Name
    description_key: Description = None
    place: Where = None
    price: Annotated[int | None, _money("Price", "Empty if it is not for sale.")] = None
    hours: Annotated[int, _hours("Buying or mending takes")] = 1
    wear: Annotated[int, About("Wears by", "At 0% it is gone.", 0, 100, "% a week")] = 0
    repair: Annotated[int | None, _money("Mending costs", "Empty if it cannot be mended.")] = None
    requires: Requires = None
    effects: Annotated[Effects | None, About("Each week", "What owning it does.", sort="sparse")] = None


class Activity(Record):
    name_key: Name
    description_key: Description = None
    place: Where = None
    price: Annotated[int, _money("Price")] = 0
    hours: Annotated[int, _hours("Takes")] = 2
    most: Annotated[int, About("At most", low=1, high=MOST_HOURS, unit="a week")] = 3
    cooldown: Annotated[int, _weeks("Then not for")] = 0
    requires: Requires = None
    effects: Annotated[Effects | None, About("Each time", "What it does.", sort="sparse")] = None


class Person(Record):
    name_key: Name
    description_key: Description = None
    affinity: Annotated[int, About("Affinity", low=0, high=100)] = 30
    trust: Annotated[int, About("Trust", low=0, high=100)] = 30
    respect: Annotated[int, About("Respect", low=0, high=100)] = 30
    resentment: Annotated[int, About("Resentment", "Players never see it.", 0, 100)] = 0
    affinity_drift: Annotated[int, About("Affinity each week", low=-100, high=100)] = -1
    resentment_drift: Annotated[int, About("Resentment each week", low=-100, high=100)] = 0


class Answer(Record):
    id: Annotated[str, About("Id", sort="hidden")]
    label_key: Annotated[str, About("Answer")]
    text_key: Annotated[str | None, About("What comes of it", sort="prose")] = None
    price: Annotated[int | None, _money("Price", "A player without it cannot answer so.")] = None
    requires: Annotated[Condition | None, About("Requires")] = None
    effects: Annotated[Effects | None, About("Effects", "What the answer does.", sort="sparse")] = None
    follow_up: FollowUp = None
    follow_up_weeks: FollowUpWeeks = None


class Event(Record):
    name_key: Name
    text_key: Annotated[str, About("Text", sort="prose")]
    trigger: Annotated[
        Literal["by_chance", "always", "as_follow_up"], About("Happens", "In a week when it can.")
    ] = "by_chance"
    when: Annotated[Condition | None, About("Only when")] = None
    weight: Annotated[int, About("Weight", "Against the others that happen by chance.", 1, 10_000)] = 10
    once: Annotated[bool, About("Only once")] = False
    cooldown: Annotated[int, _weeks("Then not for")] = 8
    effects: Annotated[
        Effects | None, About("Effects", "What it does, before any answer.", sort="sparse")
    ] = None
    answers: Annotated[
        Many[Answer] | None, About("Answers", "With any, the week waits for one.", sort="cards")
    ] = None
    follow_up: FollowUp = None
    follow_up_weeks: FollowUpWeeks = None


class Remark(Record):
    text_key: Annotated[str, About("The narrator says", sort="prose")]
    when: Annotated[Condition | None, About("Only when")] = None
    weight: Annotated[int, About("Weight", "Against the other remarks.", 1, 10_000)] = 10
    cooldown: Annotated[int, _weeks("Then not for")] = 8


class Milestone(Record):
    """A goal, a failure or an achievement."""

    name_key: Name
    description_key: Description = None
    condition: Annotated[Condition, About("When", "Judged as each week ends.")]


class Settings(Record):
    description_key: Description = None
    opening_key: Annotated[str | None, About("Opening", "Told before the first week.", sort="prose")] = None
    won_key: Annotated[str | None, About("Told on winning", sort="prose")] = None
    out_of_time_key: Annotated[str | None, About("Told when time runs out", sort="prose")] = None
    weeks: Annotated[int, _weeks("The game lasts", low=1)] = 52
    wins_early: Annotated[bool, About("Won as soon as every goal holds", "Else only at the end.")] = True
    hours: Annotated[int, _hours("Free in a week", low=1)] = 60
    interview: Annotated[int, _hours("Applying for a job takes")] = 2
    money: Annotated[int, _money("Money at first")] = 20000
    debt: Annotated[int, _money("Debt at first")] = 0
    home: Annotated[str, About("First home", refers=("homes",))]
    job: Annotated[str | None, About("First job", refers=("jobs",))] = None
    belongings: Annotated[Many[str] | None, About("Owned at first", refers=("items",))] = None
    credit: Annotated[int, _money("The bank lends up to")] = 0
    savings_rate: Annotated[int, About("Savings earn", "", 0, 10_000, RATE)] = 10
    debt_rate: Annotated[int, About("Debt costs", "", 0, 10_000, RATE)] = 100
    arrears_rate: Annotated[int, About("Arrears cost", "", 0, 10_000, RATE)] = 500
    event_chance: Annotated[int, About("An event by chance in", "", 0, 100, "% of weeks")] = 60


SETTINGS = Table[Settings]("rules")
NEEDS = Table[Need]("needs")
ATTRIBUTES = Table[Attribute]("attributes")
FLAGS = Table[Flag]("flags")
PLACES = Table[Location]("places")
JOBS = Table[Job]("jobs")
COURSES = Table[Course]("courses")
HOMES = Table[Home]("homes")
ITEMS = Table[Item]("items")
ACTIVITIES = Table[Activity]("activities")
PEOPLE = Table[Person]("people")
EVENTS = Table[Event]("events")
REMARKS = Table[Remark]("remarks")
GOALS = Table[Milestone]("goals")
FAILURES = Table[Milestone]("failures")
ACHIEVEMENTS = Table[Milestone]("achievements")

TABLES = {
    info.table.name: info
    for info in (
        TableInfo(NEEDS, Need, "need", "Needs", "What runs down unless the player sees to it."),
        TableInfo(ATTRIBUTES, Attribute, "attribute", "Attributes", "A skill, a standing or a secret count."),
        TableInfo(FLAGS, Flag, "flag", "Flags", "A yes or no that the game remembers."),
        TableInfo(PLACES, Location, "place", "Places", "Where things are done, and at what prices."),
        TableInfo(JOBS, Job, "job", "Jobs", "Shifts for a wage, and perhaps a way up."),
        TableInfo(COURSES, Course, "course", "Courses", "Lessons that add up to a qualification."),
        TableInfo(HOMES, Home, "home", "Homes", "Somewhere to live, for a rent."),
        TableInfo(ITEMS, Item, "item", "Items", "Something to own, which helps until it wears out."),
        TableInfo(ACTIVITIES, Activity, "activity", "Activities", "Something to spend time and money on."),
        TableInfo(PEOPLE, Person, "person", "People", "Someone who has a view of the player."),
        TableInfo(EVENTS, Event, "event", "Events", "Something that happens, and may want an answer."),
        TableInfo(REMARKS, Remark, "remark", "Narrator", "A line that may close a week's report."),
        TableInfo(GOALS, Milestone, "goal", "Goals", "The game is won when all of them hold."),
        TableInfo(FAILURES, Milestone, "failure", "Failures", "The game is lost when one holds."),
        TableInfo(ACHIEVEMENTS, Milestone, "achievement", "Achievements", "Earned once, and kept."),
    )
}
NOUNS = {name: table.noun for name, table in TABLES.items()}
# A condition names their records by id alone, so no two of them may share one.
VARIABLE_TABLES = (NEEDS.name, ATTRIBUTES.name, FLAGS.name)
