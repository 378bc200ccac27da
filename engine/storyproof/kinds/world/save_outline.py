"""What a saved world relies on. A version that only tunes prices, rates and goals has the same outline."""

from typing import Any

from storyproof.base.canonical_json import json_hash
from storyproof.kinds.world.schema import TERRAINS
from storyproof.model.content import Content
from storyproof.runtime.rules_hash import mechanics_of

# Their numbers say where things are, or what a saved tick means.
_FIXED = {"width", "height", "ticksPerMinute", "footprint", "placements"}


def outline_of(content: Content) -> str:
    blocking = sorted(key for key, terrain in content[TERRAINS].items() if not terrain.cost)
    return json_hash([_without_numbers(mechanics_of(content)), blocking])[:16]


def _without_numbers(value: Any) -> Any:
    if isinstance(value, dict):
        return {
            key: item if key in _FIXED else _without_numbers(item)
            for key, item in value.items()
            if key in _FIXED or type(item) is not int
        }
    return [_without_numbers(item) for item in value] if isinstance(value, list) else value
