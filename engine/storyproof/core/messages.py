"""The engine's own words to a player. A campaign or a pack rewords one with a string of its key."""

from collections.abc import Mapping

from storyproof.core.reasons import MESSAGES

PREFIX = "engine."
WORDS = {"yes": "Yes", "no": "No", "the_end": "The end", "achievement": "Achievement"}
DEFAULTS = {f"{PREFIX}{code}": text for code, text in (MESSAGES | WORDS).items()}


def message(strings: Mapping[str, str], code: str) -> str:
    return strings.get(key := f"{PREFIX}{code}") or DEFAULTS[key]
