"""The engine's words to a world's player. {name} stands for what the message is about."""

from collections.abc import Collection

from storyproof.kinds.world.adventure import words as adventure
from storyproof.kinds.world.farming import words as farming
from storyproof.text.messages import PREFIX, keyed

_TO_TESTERS = {"no_path": "There is no way there.", "not_serving": "It is serving nobody now."}
REFUSALS = {
    "session_ended": "The game has ended.",
    "unknown_action": "There is no such action in this game.",
    "invalid_params": "That action lacks something, or was given what it cannot use.",
    "stale_entity": "That is no longer there.",
    "not_allowed": "That cannot be done to this.",
    "cannot_afford": "There is not enough money.",
    "too_many": "The world has no room for more of these.",
    "off_map": "It does not fit on the map.",
    "overlap": "Something else stands there.",
    "cannot_stand": "Nobody can walk on this ground.",
    "cannot_build": "This ground cannot be built on.",
    "blocks_way": "It would block an entrance or a way in or out.",
    "entrance_blocked": "Its entrance would be blocked.",
    "someone_there": "Someone is standing there.",
    "zone_shut": "The zone is closed, full, or not for them.",
    **adventure.REFUSALS,
    **farming.REFUSALS,
    **_TO_TESTERS,
}
NOTICES = {
    "built": "{name} was built.",
    "demolished": "{name} was demolished.",
    "hired": "{name} was hired.",
    "fired": "{name} was let go.",
    "opened": "{name} opened.",
    "closed": "{name} closed.",
    "new_day": "Day {name} begins.",
    "incident_began": "{name}!",
    "incident_ended": "{name} is over.",
    "objective_met": "Objective met: {name}",
    "unlocked": "Achievement: {name}",
    "won": "Every objective is met.",
    "lost": "The game is lost: {name}",
    **farming.NOTICES,
}
WORDS = {"time": "Day {name}", "guests": "Guests", "satisfaction": "Satisfaction"}
_OBJECTIVES = {"objective_open": "To do", "objective_optional": "Optional", "objective_done": "Done"}
WAITS = {"wait_hour": "Wait an hour", "wait_day": "Wait a day"}
MESSAGES = keyed(REFUSALS | NOTICES | WORDS | _OBJECTIVES | WAITS | adventure.LINES | farming.WORDS)
_OF_FARMING = keyed(farming.REFUSALS | farming.NOTICES | farming.WORDS).keys()
_OF_ADVENTURES = keyed(adventure.REFUSALS | adventure.LINES).keys()
_OF_MANAGING = {
    f"{PREFIX}{code}"
    for codes in (
        ("cannot_afford", "too_many", "off_map", "overlap", "cannot_stand", "cannot_build", "blocks_way"),
        ("entrance_blocked", "someone_there", "zone_shut", "built", "demolished", "hired", "fired"),
        ("opened", "closed", "guests", "satisfaction", *WAITS),
    )
    for code in codes
}


def messages_under(modules: Collection[str]) -> dict[str, str]:
    """Less those that no player of a world with these modules can meet."""
    is_managed = "buildings" in modules or "zones" in modules
    unmet = _OF_ADVENTURES if "adventure" not in modules else () if is_managed else _OF_MANAGING
    unseen = {*unmet, *keyed(_TO_TESTERS), *(() if "fields" in modules else _OF_FARMING)}
    unseen.update(() if "objectives" in modules else keyed(_OBJECTIVES))
    return {key: text for key, text in MESSAGES.items() if key not in unseen}
