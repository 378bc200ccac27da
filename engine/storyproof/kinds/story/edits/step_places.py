"""Where a step stands in its scene, and where it can move to.

A part is an arm of an if, an inner choice or a pool's entry. A gap is the place that a step will take in its
list, ahead of the step that stands there now.
"""

from storyproof.kinds.story.schema import ChoicesStep, IfStep, PoolStep, Step
from storyproof.model.content import Content, Place

# The field that holds the parts of each kind of step that has them.
PART_FIELDS = {"if": "arms", "choices": "choices", "pool": "entries"}
_STEP_LISTS = ("steps", "otherwise")


def is_step(place: Place) -> bool:
    path = place.path
    return path[:1] == ("steps",) and isinstance(path[-1], int) and path[-2] in _STEP_LISTS


def step_around(place: Place) -> Place | None:
    """The innermost step that is at the place or holds it."""
    while place.path and not is_step(place):
        place = place.parent
    return place if place.path else None


def beside(place: Place, by: int) -> Place:
    return place.parent.at(int(place.path[-1]) + by)


def end_of(content: Content, items: Place) -> Place:
    return items.at(len(content.at(items) or ()))


def inner_lists(step: Step | None, place: Place) -> list[Place]:
    """The lists of steps that lie directly inside a step, from the top down."""
    if not isinstance(step, IfStep | ChoicesStep | PoolStep):
        return []
    field = PART_FIELDS[step.kind]
    lists = [place.at(field, index, "steps") for index in range(len(getattr(step, field)))]
    return lists + [place.at("otherwise")] * (getattr(step, "otherwise", None) is not None)


def nesting(content: Content, place: Place) -> int:
    """The level of the deepest step in this one. A node's own steps are at level 1."""
    inner = (
        nesting(content, steps.at(index))
        for steps in inner_lists(content.at(place), place)
        for index in range(len(content.at(steps) or ()))
    )
    return max(inner, default=sum(name in _STEP_LISTS for name in place.path))


def gap_beside(content: Content, place: Place, by: int) -> Place | None:
    """One move up (-1) or down (1). At the end of its list, a step goes to the next part, or else out."""
    if 0 <= int(place.path[-1]) + by < len(content.at(place.parent)):
        return beside(place, -1 if by < 0 else 2)
    if (outer := step_around(place.parent)) is None:
        return None
    lists = inner_lists(content.at(outer), outer)
    index = lists.index(place.parent) + by
    if not 0 <= index < len(lists):
        return beside(outer, max(by, 0))
    return end_of(content, lists[index]) if by < 0 else lists[index].at(0)


def gaps_inside_neighbours(content: Content, place: Place) -> list[Place]:
    """The end of each list in the step above, nearest first, and then the start of each in the step below."""
    above, below = beside(place, -1), beside(place, 1)
    before = inner_lists(content.at(above), above) if place.path[-1] else []
    return [
        *(end_of(content, steps) for steps in reversed(before)),
        *(steps.at(0) for steps in inner_lists(content.at(below), below)),
    ]


def gap_outside(place: Place) -> Place | None:
    outer = step_around(place.parent)
    return outer and beside(outer, 1)


def after_removal(place: Place, removed: Place) -> Place:
    """What a place becomes once another item has left its list."""
    level = len(removed.path) - 1
    is_later = (
        removed.parent.contains(place)
        and len(place.path) > level
        and int(place.path[level]) > int(removed.path[level])
    )
    if not is_later:
        return place
    return removed.parent.at(int(place.path[level]) - 1, *place.path[level + 1 :])
