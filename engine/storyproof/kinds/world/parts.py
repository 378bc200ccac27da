"""Which parts of a blueprint do not go together. Tier 1 refuses them, and forms do not offer them."""

from storyproof.kinds.world.schema import Blueprint

_FIXED = ("footprint", "building", "spawn", "exit")
# By part: what it makes a blueprint, and the parts that such a one cannot have. Each pair is here once.
_CLASHES = {
    "vehicle": ("A vehicle", (*_FIXED, "guest", "staff", "actor", "item", "door")),
    "actor": ("A person or creature", (*_FIXED, "guest", "staff", "item", "door")),
    "item": ("An item", (*_FIXED, "guest", "staff", "door")),
    "door": ("A door", (*_FIXED, "guest", "staff")),
    "guest": ("A guest", (*_FIXED, "staff")),
    "staff": ("A member of staff", _FIXED),
}


def clashing_parts(blueprint: Blueprint) -> dict[str, str]:
    """Each part that has to go, and what the blueprint is that cannot have it."""
    found: dict[str, str] = {}
    for part, (who, others) in _CLASHES.items():
        if getattr(blueprint, part) and part not in found:
            found |= {other: who for other in others if getattr(blueprint, other)}
    return found


def can_have(blueprint: Blueprint, part: str) -> bool:
    if part == "mind":
        return blueprint.actor is not None
    rivals = [other for other, (_, others) in _CLASHES.items() if part in others]
    rivals += _CLASHES[part][1] if part in _CLASHES else ()
    return not any(getattr(blueprint, rival) for rival in rivals)
