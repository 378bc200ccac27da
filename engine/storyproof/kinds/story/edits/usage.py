"""Where a story reads, changes and prints a variable."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from storyproof.expressions.condition_syntax import print_condition
from storyproof.expressions.conditions import Comparison
from storyproof.kinds.story.mentions import variables_in
from storyproof.kinds.story.places import glance
from storyproof.kinds.story.schema import NODES, STORY, Adjust, Assign
from storyproof.kinds.story.syntax import DIALECT, print_effects
from storyproof.model.content import STRINGS, Content, Place
from storyproof.model.records import Record, walk
from storyproof.model.text_keys import text_keys
from storyproof.text.placeholders import template

_CONDITIONS = ("when", "show_when", "requirements", "condition")


class Use(NamedTuple):
    verb: Literal["Changes", "Prints", "Reads"]
    place: Place


def variable_uses(content: Content, name: str) -> list[Use]:
    """Changes first, since they are what one looks for when a value is wrong."""
    printing = {
        key
        for key, text in content[STRINGS].items()
        if name in text and "{" in text and any(each.name == name for each in template(text).placeholders)
    }
    uses = list(_uses_in(content.one(STORY), STORY.place(), name, printing))
    for key, node in sorted(content[NODES].items()):
        if printing or name in variables_in(node):
            uses += _uses_in(node, NODES.place(key), name, printing)
    return sorted(dict.fromkeys(uses), key=lambda each: each.verb)


def _uses_in(record: Record, place: Place, name: str, printing: set[str]) -> Iterator[Use]:
    for path, part in walk(record):
        if type(part) is Comparison and part.field == f"var.{name}":
            # The whole condition, since a part of it may say the opposite.
            yield Use(
                "Reads",
                place.at(*path[: 1 + next(at for at, step in enumerate(path) if step in _CONDITIONS)]),
            )
        elif (type(part) is Assign or type(part) is Adjust) and part.var == name:
            yield Use("Changes", place.at(*path))
    if printing:
        yield from (Use("Prints", place.at(*path)) for path, key in text_keys(record) if key in printing)


def use_words(content: Content, use: Use) -> str:
    value = content.at(use.place)
    if use.verb == "Prints":
        return glance(content, value)
    return print_condition(value, DIALECT) if use.verb == "Reads" else print_effects((value,))
