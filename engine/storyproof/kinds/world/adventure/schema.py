"""The records of an adventure. Times are in the world's minutes, and distances in steps."""

from typing import Annotated, Literal

from storyproof.expressions.conditions import Condition
from storyproof.model.content import Table
from storyproof.model.field_metadata import About, TableInfo
from storyproof.model.records import Many, Record

MOST_DELAYS = 1000
MOST_ACTORS = 500
MOST_THINGS = 10_000
FURTHEST = 20

_STAT = 100_000
_MINUTES = 525_600
_SUM = 1_000_000_000
_STATS, _BLUEPRINTS = ("stats", "needs"), ("blueprints",)

Name = Annotated[str, About("Name")]
Description = Annotated[str | None, About("Description", sort="prose")]
Phrase = Annotated[str | None, About("In a sentence", "Like “the rusty key”. If empty, its name is used.")]
When = Annotated[Condition | None, About("Only when")]
Otherwise = Annotated[str | None, About("Otherwise", "What the player is told if not.", sort="prose")]
Amounts = dict[str, int] | None
Modifiers = Annotated[
    Amounts, About("Modifies", "Added to these stats meanwhile.", -_STAT, _STAT, refers=_STATS)
]
Names = Many[str] | None


class Effects(Record):
    """They take place in this order."""

    text_key: Annotated[str | None, About("Tells", sort="prose")] = None
    takes: Annotated[Amounts, About("Takes items", "", 1, 99, refers=_BLUEPRINTS, having="item")] = None
    gives: Annotated[Amounts, About("Gives items", "", 1, 99, refers=_BLUEPRINTS, having="item")] = None
    resources: Annotated[Amounts, About("Adds to the purse", "", -_SUM, _SUM, refers=("resources",))] = None
    stats: Annotated[Amounts, About("Adds to stats", "", -_STAT, _STAT, refers=_STATS)] = None
    cures: Annotated[Names, About("Ends statuses", refers=("statuses",))] = None
    statuses: Annotated[Names, About("Gives statuses", refers=("statuses",))] = None
    globals: Annotated[Amounts, About("Adds to counters", "", -_SUM, _SUM, refers=("globals",))] = None
    opens: Annotated[Names, About("Opens doors", refers=_BLUEPRINTS, having="door")] = None
    summons: Annotated[Amounts, About("Summons", "", 1, 20, refers=_BLUEPRINTS, having="actor")] = None
    later: Annotated[str | None, About("Sets going", refers=("delays",))] = None
    damage: Annotated[int | None, About("Damage", "Defence is taken off it.", 1, _STAT)] = None
    teaches: Annotated[Names, About("Teaches", refers=("abilities",))] = None
    standing: Annotated[Amounts, About("Adds to standing", "", -200, 200, refers=("factions",))] = None


class Actor(Record):
    player: Annotated[bool, About("This is the player")] = False
    faction: Annotated[str | None, About("Faction", refers=("factions",))] = None
    carries: Annotated[
        Amounts, About("Carries", "Dropped if it falls.", 1, 99, refers=_BLUEPRINTS, having="item")
    ] = None
    abilities: Annotated[Names, About("Abilities", refers=("abilities",))] = None
    greeting_key: Annotated[str | None, About("Greeting", "Said when talked to.", sort="prose")] = None
    on_defeat: Annotated[Effects | None, About("When it falls", "To the player.", sort="sparse")] = None


class Goal(Record):
    wants: Annotated[Literal["guard", "wander", "go", "follow", "fetch", "hunt"], About("Wants to")] = "guard"
    zone: Annotated[str | None, About("Where", "To go to.", refers=("zones",))] = None
    thing: Annotated[str | None, About("What", "To follow, fetch or hunt.", refers=_BLUEPRINTS)] = None
    when: When = None


# The field that a goal needs.
GOAL_FIELDS = {"go": "zone", "follow": "thing", "fetch": "thing", "hunt": "thing"}


class Mind(Record):
    hostile: Annotated[bool, About("Attacks the player on sight")] = False
    alertness: Annotated[int, About("Alertness", "Its chance to notice.", 0, 100, "% a tick")] = 60
    sight: Annotated[int, About("Sees", low=1, high=FURTHEST, unit="tiles")] = 5
    memory: Annotated[int, About("Forgets in", low=1, high=_MINUTES, unit="minutes")] = 10
    flees_below: Annotated[int, About("Flees below", low=0, high=100, unit="% of its health")] = 0
    fears: Annotated[Names, About("Fears", "Or whoever carries one.", refers=_BLUEPRINTS)] = None
    goals: Annotated[Many[Goal] | None, About("Goals", "It takes the first that it can.", sort="cards")] = (
        None
    )


class Item(Record):
    slot: Annotated[str | None, About("Equipped as", refers=("slots",))] = None
    modifiers: Modifiers = None
    grants: Annotated[Names, About("Grants", refers=("abilities",))] = None
    hidden: Annotated[bool, About("Found only by looking round")] = False
    on_take: Annotated[Effects | None, About("When first taken", "By the player.", sort="sparse")] = None


class Door(Record):
    key: Annotated[str | None, About("Needs the key", refers=_BLUEPRINTS, having="item")] = None
    when: When = None
    refusal_key: Otherwise = None
    on_open: Annotated[Effects | None, About("When the player opens it", sort="sparse")] = None


class Use(Record):
    label_key: Annotated[str | None, About("Offered as", "Like “Pull the lever”.")] = None
    when: When = None
    refusal_key: Otherwise = None
    once: Annotated[bool, About("Only once: an item is used up")] = True
    effects: Annotated[Effects | None, About("Effects", "On its user.", sort="sparse")] = None


class Entry(Record):
    when: When = None
    refusal_key: Otherwise = None
    first: Annotated[Effects | None, About("The first time", sort="sparse")] = None


class Slot(Record):
    name_key: Name


class Ability(Record):
    name_key: Name
    description_key: Description = None
    range: Annotated[int, About("Reaches", "0 is its user.", 0, FURTHEST, "steps")] = 0
    costs: Annotated[Amounts, About("Costs", low=1, high=_STAT, refers=_STATS)] = None
    spends: Annotated[Amounts, About("Spends", low=1, high=_SUM, refers=("resources",))] = None
    cooldown: Annotated[int, About("Not again for", low=0, high=_MINUTES, unit="minutes")] = 5
    when: When = None
    modifiers: Modifiers = None
    minutes: Annotated[int, About("Modifiers last", low=1, high=_MINUTES, unit="minutes")] = 10
    effects: Annotated[Effects | None, About("Effects", "On its target.", sort="sparse")] = None


class Delay(Record):
    name_key: Name
    minutes: Annotated[int, About("Comes after", low=1, high=_MINUTES, unit="minutes")] = 3
    radius: Annotated[
        int | None,
        About(
            "Hits all within", "Of where it was set. If empty, it follows its victim.", 0, FURTHEST, "steps"
        ),
    ] = None
    effects: Annotated[Effects | None, About("Effects", sort="sparse")] = None


class Topic(Record):
    name_key: Annotated[str, About("The player says")]
    speaker: Annotated[str | None, About("To", refers=_BLUEPRINTS, having="actor")] = None
    reply_key: Annotated[str | None, About("Reply", sort="prose")] = None
    when: When = None
    once: Annotated[bool, About("Only once")] = True
    effects: Annotated[Effects | None, About("Effects", "On the player.", sort="sparse")] = None


class Stage(Record):
    task_key: Annotated[str | None, About("Task", "What the player is to do.", sort="prose")] = None
    done_when: Annotated[Condition | None, About("Done when")] = None
    effects: Annotated[Effects | None, About("When done", "On the player.", sort="sparse")] = None


class Quest(Record):
    name_key: Name
    description_key: Description = None
    starts_when: Annotated[Condition | None, About("Starts when", "At once, if empty.")] = None
    fails_when: Annotated[Condition | None, About("Fails when")] = None
    main: Annotated[bool, About("It wins the game, or loses it by failing")] = False
    stages: Annotated[Many[Stage] | None, About("Stages", sort="cards")] = None


class Faction(Record):
    name_key: Name
    standing: Annotated[int, About("Standing starts at", "The player's, with them.", -100, 100)] = 0
    hostile_below: Annotated[int, About("They attack below", low=-100, high=101)] = -25
    offence: Annotated[int, About("Striking one costs", "Once for each.", 0, 200, "standing")] = 30
    enemies: Annotated[Names, About("They fight", refers=("factions",))] = None
    hidden: Annotated[bool, About("Keep the standing from players")] = False


class AdventureRules(Record):
    opening_key: Annotated[str | None, About("Opening", "Told at the start.", sort="prose")] = None
    sight: Annotated[int, About("The player sees", "And all of the zone.", 1, FURTHEST, "tiles")] = 6
    most_carried: Annotated[int, About("And can pick up", low=1, high=999, unit="items")] = 20
    shown: Annotated[Names, About("Stats on show", refers=_STATS)] = None
    stealth: Annotated[str | None, About("Stealth is", "Taken off alertness.", refers=_STATS)] = None
    recovery: Annotated[
        Amounts, About("Recovered each hour", "Up to where it started.", 1, _STAT, refers=_STATS)
    ] = None


class CombatRules(Record):
    health: Annotated[str, About("Health is", "At 0, one falls.", refers=("stats",))]
    attack: Annotated[str | None, About("Attack is", "The damage of a blow.", refers=("stats",))] = None
    defence: Annotated[str | None, About("Defence is", "Taken off damage.", refers=("stats",))] = None
    hit_chance: Annotated[int, About("A blow lands", low=0, high=100, unit="% of the time")] = 85
    spread: Annotated[int, About("And differs by", low=0, high=100, unit="%")] = 25
    least_damage: Annotated[int, About("Damage is at least", low=0, high=_STAT)] = 1


QUESTS = Table[Quest]("quests")
TOPICS = Table[Topic]("topics")
FACTIONS = Table[Faction]("factions")
ABILITIES = Table[Ability]("abilities")
DELAYS = Table[Delay]("delays")
SLOTS = Table[Slot]("slots")

ADVENTURE_TABLES = (
    TableInfo(QUESTS, Quest, "quest", "Quests", "A quest gives the player one task after another."),
    TableInfo(TOPICS, Topic, "topic", "Topics", "A topic is something to say to someone, and the reply."),
    TableInfo(FACTIONS, Faction, "faction", "Factions", "A faction thinks well or ill of the player."),
    TableInfo(ABILITIES, Ability, "ability", "Abilities", "An ability is a spell or a skill, with a cost."),
    TableInfo(
        DELAYS, Delay, "delayed effect", "Delayed effects", "A delayed effect comes later, like a blast."
    ),
    TableInfo(SLOTS, Slot, "slot", "Equipment slots", "A slot holds one equipped item, like a hand."),
)
