"""What a saved world relies on. A version that only tunes prices, rates and goals has the same outline."""

from typing import Any

from storyproof.core.canonical import json_hash
from storyproof.core.content import Content
from storyproof.core.mechanics import mechanics_of
from storyproof.kinds.world.schema import TERRAINS

# Their numbers say where things are, or what a saved tick means.
_FIXED = {"width", "height", "ticksPerMinute", "footprint", "placements"}


def outline_of(content: Content) -> str:
    blocking = sorted(key for key, terrain in content[TERRAINS].items() if not terrain.cost)
    return json_hash([_without_numbers(mechanics_of(content)), blocking])[:16]


def _without_numbers(value: Any) -> Any:
    if isinstance(value, dict):
        return {
            key: each if key in _FIXED else _without_numbers(each)
            for key, each in value.items()
            if key in _FIXED or type(each) is not int
        }
    return [_without_numbers(each) for each in value] if isinstance(value, list) else value
