"""What each verb of a script takes, whom it can be for, and how a step of it reads."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from storyproof.kinds.world.schema import Blueprint

# What a blueprint must be.
Sort = Callable[[Blueprint], object]


def _walks(blueprint: Blueprint) -> object:
    return blueprint.walks


def _actor(blueprint: Blueprint) -> object:
    return blueprint.actor


def _vehicle(blueprint: Blueprint) -> object:
    return blueprint.vehicle


def _building(blueprint: Blueprint) -> object:
    return blueprint.building


def _staff(blueprint: Blueprint) -> object:
    return blueprint.staff


def _item(blueprint: Blueprint) -> object:
    return blueprint.item


def _anything(blueprint: Blueprint) -> object:
    return True


class VerbForm(NamedTuple):
    title: str
    icon: str
    # With the step's fields as placeholders. A part in brackets is left out if its field is empty.
    words: str
    # Its fields but for whom it is for. One that ends in ? may be empty.
    fields: str = ""
    # Any one of these modules offers it.
    modules: tuple[str, ...] = ()
    subject: Sort | None = None
    thing: Sort = _anything

    @property
    def names(self) -> list[str]:
        return [part.rstrip("?") for part in self.fields.split()]

    @property
    def required(self) -> list[str]:
        return [part for part in self.fields.split() if not part.endswith("?")]


def _deed(title: str, icon: str, thing: Sort, module: str = "adventure") -> VerbForm:
    return VerbForm(title, icon, f"{title} {{thing}}", "thing which? once?", (module,), _actor, thing)


_WALKING, _ADVENTURE, _DRIVING = ("terrain",), ("adventure",), ("vehicles",)
_BUILDINGS, _STAFF, _ZONES = ("buildings",), ("staff",), ("zones",)

# In the groups of the menu that adds a step.
GROUPS: dict[str, dict[str, VerbForm]] = {
    "Getting about": {
        "go": VerbForm("Go to a zone", "map-marker-outline", "Go to {zone}", "zone once?", _WALKING, _walks),
        "go_to": VerbForm(
            "Go to a tile", "crosshairs", "Go to the tile {x}, {y}", "x y once?", _WALKING, _walks
        ),
        "move": VerbForm(
            "Move", "arrow-all", "Move {direction}[, {tiles}]", "direction tiles? once?", _WALKING, _walks
        ),
        "turn": VerbForm("Turn", "rotate-right", "Turn {direction}", "direction", _WALKING, _walks),
        "wait": VerbForm("Wait", "timer-sand", "Wait {ticks}", "ticks", (), _walks),
    },
    "Repeating": {
        "repeat": VerbForm("Repeat", "repeat", "Repeat {times}", "times?"),
        "until": VerbForm("Until", "flag-outline", "Until {condition}", "condition"),
        "if": VerbForm("If", "source-branch", "If {condition}", "condition"),
    },
    "Expecting": {
        "expect": VerbForm("Expect a condition", "check-decagram-outline", "Expect {condition}", "condition"),
        "expect_in": VerbForm(
            "Expect someone in a zone",
            "map-marker-check-outline",
            "Expect to be in {zone}",
            "zone",
            _WALKING,
            _walks,
        ),
        "expect_win": VerbForm("Expect a win", "trophy-outline", "Expect the game to be won"),
        "expect_loss": VerbForm("Expect a loss", "skull-outline", "Expect the game to be lost"),
    },
    "Doing": {
        "use": _deed(
            "Use", "gesture-tap", lambda blueprint: blueprint.use or blueprint.door or blueprint.building
        )._replace(
            modules=("adventure", "guests"), subject=lambda blueprint: blueprint.actor or blueprint.guest
        ),
        "take": _deed("Take", "hand-back-right-outline", _item),
        "drop": _deed("Put down", "tray-arrow-down", _item),
        "equip": _deed("Equip", "hanger", _item),
        "unequip": _deed("Put away", "bag-personal-outline", _item),
        "look": VerbForm("Look", "eye-outline", "Look[ at {thing}]", "thing? which?", _ADVENTURE, _actor),
        "talk": VerbForm(
            "Talk",
            "comment-text-outline",
            "Talk to {thing}[: {topic}]",
            "thing which? topic? once?",
            _ADVENTURE,
            lambda blueprint: blueprint.actor and blueprint.actor.player,
            _actor,
        ),
        "attack": _deed("Attack", "sword", _actor, "combat"),
        "cast": VerbForm(
            "Use an ability",
            "auto-fix",
            "Use {ability}[ on {thing}]",
            "ability thing? which? once?",
            ("abilities",),
            _actor,
            _actor,
        ),
        "approach": _deed("Go up to", "walk", _anything),
        "explore": VerbForm("Explore", "compass-outline", "Explore", "", _ADVENTURE, _actor),
        "rest": VerbForm("Pass a turn", "sleep", "Pass a turn", "", _ADVENTURE, _actor),
    },
    "Farming": {
        "sow": VerbForm(
            "Sow a field", "seed-outline", "Sow {zone} with {crop}", "zone crop once?", _DRIVING, _vehicle
        ),
        "harvest": VerbForm("Harvest a field", "barley", "Harvest {zone}", "zone once?", _DRIVING, _vehicle),
        "lower": VerbForm(
            "Lower the tool",
            "arrow-collapse-down",
            "Lower the tool[ to sow {crop}]",
            "crop?",
            _DRIVING,
            _vehicle,
        ),
        "halt": VerbForm("Stop a vehicle", "stop", "Stop, and raise the tool", "", _DRIVING, _vehicle),
    },
    "Managing": {
        "build": VerbForm(
            "Build",
            "home-plus-outline",
            "Build {thing} at {x}, {y}",
            "thing x y turns?",
            _BUILDINGS,
            None,
            _building,
        ),
        "demolish": VerbForm("Demolish", "bulldozer", "Demolish it", "", _BUILDINGS, _building),
        "set_price": VerbForm(
            "Set a price", "cash", "Set the price to {price}", "price", _BUILDINGS, _building
        ),
        "open": VerbForm("Open a building", "door-open", "Open it", "", _BUILDINGS, _building),
        "close": VerbForm("Close a building", "door", "Close it", "", _BUILDINGS, _building),
        "open_zone": VerbForm("Open a zone", "lock-open-outline", "Open {zone}", "zone", _ZONES),
        "close_zone": VerbForm("Close a zone", "lock-outline", "Close {zone}", "zone", _ZONES),
        "hire": VerbForm(
            "Hire", "account-plus-outline", "Hire {thing} for {zone}", "thing zone", _STAFF, None, _staff
        ),
        "assign": VerbForm(
            "Assign staff", "account-arrow-right-outline", "Work in {zone}", "zone", _STAFF, _staff
        ),
        "fire": VerbForm("Fire", "account-remove-outline", "Fire them", "", _STAFF, _staff),
    },
}
VERBS = {verb: form for group in GROUPS.values() for verb, form in group.items()}


def is_offered(verb: str, modules: Collection[str]) -> bool:
    return not VERBS[verb].modules or any(module in modules for module in VERBS[verb].modules)
