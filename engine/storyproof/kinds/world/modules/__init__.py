"""The modules that a campaign may list. They always run in the order given here."""

from collections.abc import Collection

from storyproof.kinds.world.kernel.basics import Basics
from storyproof.kinds.world.kernel.module import Module
from storyproof.kinds.world.modules.adventure.abilities import Abilities
from storyproof.kinds.world.modules.adventure.combat import Combat
from storyproof.kinds.world.modules.adventure.minds import Minds
from storyproof.kinds.world.modules.adventure.player import Adventure
from storyproof.kinds.world.modules.adventure.quests import Factions, Quests
from storyproof.kinds.world.modules.buildings import Buildings
from storyproof.kinds.world.modules.day import DayCycle
from storyproof.kinds.world.modules.economy import Money
from storyproof.kinds.world.modules.farming.fields import Fields
from storyproof.kinds.world.modules.farming.orders import Orders
from storyproof.kinds.world.modules.farming.weather import WeatherCycle
from storyproof.kinds.world.modules.goals import Achievements, Objectives
from storyproof.kinds.world.modules.guests import Guests
from storyproof.kinds.world.modules.incidents import Incidents
from storyproof.kinds.world.modules.staff import Staffing
from storyproof.kinds.world.modules.terrain import Walking
from storyproof.kinds.world.modules.zones import Zones

MODULES: dict[str, type[Module]] = {
    module.name: module
    for module in (
        DayCycle,
        Walking,
        Zones,
        Buildings,
        Staffing,
        Guests,
        Money,
        Adventure,
        Combat,
        Abilities,
        Factions,
        Minds,
        Quests,
        WeatherCycle,
        Fields,
        Orders,
        Incidents,
        Achievements,
        Objectives,
    )
}
ADVENTURE = tuple(name for name, module in MODULES.items() if Adventure.name in (name, *module.needs))
FARMING = (WeatherCycle.name, Fields.name, Orders.name)
MANAGEMENT = tuple(name for name in MODULES if name not in (*ADVENTURE, *FARMING))


def modules_named(names: Collection[str]) -> list[type[Module]]:
    return [
        Basics,
        *(part for name, module in MODULES.items() if name in names for part in (module, *module.helpers)),
    ]


SHORTHANDS = {name: params for module in modules_named(MODULES) for name, params in module.shorthands.items()}
