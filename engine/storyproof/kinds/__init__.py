"""The kinds of game. None imports another, and `storyproof.registry` lists them."""

from storyproof.model.content import Content
from storyproof.registry import kind_noun


def is_story(content: Content) -> bool:
    return kind_noun(content) == "story"


def is_simulation(content: Content) -> bool:
    return kind_noun(content) == "simulation"


def is_world(content: Content) -> bool:
    return kind_noun(content) == "world"
