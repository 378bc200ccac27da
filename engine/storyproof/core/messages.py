"""The engine's own words to a player. A campaign or a pack rewords one with a string of its key."""

from collections.abc import Mapping

from storyproof.core.reasons import MESSAGES

PREFIX = "engine."
WORDS = {"yes": "Yes", "no": "No", "the_end": "The end", "achievement": "Achievement"}


def keyed(messages: Mapping[str, str]) -> dict[str, str]:
    return {f"{PREFIX}{code}": text for code, text in messages.items()}


# A story's. Each kind has its own.
DEFAULTS = keyed(MESSAGES | WORDS)


def message(strings: Mapping[str, str], code: str, defaults: Mapping[str, str] = DEFAULTS) -> str:
    return strings.get(key := f"{PREFIX}{code}") or defaults[key]
