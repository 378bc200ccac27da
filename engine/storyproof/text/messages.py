"""The engine's own words to a player. A campaign or a pack rewords one with a string of its key."""

from collections.abc import Mapping

from storyproof.base.limits import MAX_ANSWER_LENGTH

PREFIX = "engine."
# Why an action is rejected, by the code of the rejection.
REJECTIONS = {
    "session_ended": "The game has ended.",
    "unknown_action": "There is no such choice here.",
    "requirement_unmet": "You cannot do that yet.",
    "invalid_answer": "That answer cannot be used here.",
    "settle_guard_tripped": "The story goes round in a circle without ever stopping for a choice.",
}
REFUSAL_ROLE = "Why a move is refused"
WORDS = {"yes": "Yes", "no": "No", "the_end": "The end", "achievement": "Achievement"}
# What an exported web page says.
PAGE_PREFIX = "page."
PAGE_WORDS = {
    "language": "Language",
    "choices": "Choices",
    "stats": "How things stand",
    "achievements": "Achievements",
    "win": "You have won.",
    "loss": "You have lost.",
    "stuck": "There is no way on from here.",
    "text_hint": f"Type from 1 to {MAX_ANSWER_LENGTH} characters.",
    "number_hint": "Type a whole number.",
    "save": "Save to a file",
    "load": "Load from a file",
    "restart": "Restart",
    "restart_question": "Give up this game and start from the beginning?",
    "cancel": "Cancel",
    "load_question": "Replace your game with the one in the file?",
    "replace": "Replace",
    "other_tab": "This story was played in another tab. You are now where that tab left off.",
    "other_version_question": (
        "Another tab has played another version of this story. Set its game aside and continue this one?"
    ),
    "set_aside": "The game that you had here is set aside, and you can go back to it.",
    "set_aside_games": "Games set aside",
    "version": "Version",
    "choices_made": "Choices made",
    "continue": "Continue",
    "delete": "Delete",
    "delete_question": "Delete this saved game for good?",
    "resumed": "You are back where you left off.",
    "migrated": "Your game was carried over to this version of the story.",
    "switched": "This is another game. Your place in the last one is kept.",
    "storage_blocked": (
        "This browser will forget your game when the tab closes. Save it to a file to keep it."
    ),
    "save_unreadable": "The save cannot be loaded: it is damaged, or it is not a save.",
    "save_other_game": "The save cannot be loaded: it belongs to another game.",
    "save_other_version": "The save cannot be loaded: it was made with another version of this game.",
    "save_outdated": "The save cannot be loaded: the story has changed at the place where it was made.",
}


def keyed(messages: Mapping[str, str]) -> dict[str, str]:
    return {f"{PREFIX}{code}": text for code, text in messages.items()}


# A story's. Each kind has its own.
DEFAULTS = keyed(REJECTIONS | WORDS | {PAGE_PREFIX + code: text for code, text in PAGE_WORDS.items()})


def message(strings: Mapping[str, str], code: str, defaults: Mapping[str, str] = DEFAULTS) -> str:
    return strings.get(key := f"{PREFIX}{code}") or defaults[key]
