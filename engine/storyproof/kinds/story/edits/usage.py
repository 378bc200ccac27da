"""Where a story reads, changes and prints a variable."""

from storyproof.editing.references import Use, find_uses, texts_printing
from storyproof.expressions.conditions import Condition
from storyproof.expressions.printing import print_condition
from storyproof.kinds.story.places import text_preview
from storyproof.kinds.story.schema import EFFECT_CLASSES, NODES, SCOPES, STORY, VARIABLES
from storyproof.kinds.story.syntax import DIALECT, print_effects
from storyproof.model.content import Content, Place
from storyproof.model.records import record_classes
from storyproof.validation.mentions import mentions, spellings

_LOGIC_CLASSES = EFFECT_CLASSES.union(record_classes(Condition))


def variable_uses(content: Content, name: str) -> list[Use]:
    """Lists changes first, because a writer looks for them when a value is wrong."""
    scopes, texts = SCOPES[VARIABLES.name], texts_printing(content, name)
    names = spellings([name], scopes)
    nodes = sorted((key, node) for key, node in content[NODES].items() if texts or mentions(node, names))
    records = [(STORY.place(), content.one(STORY)), *((NODES.place(key), node) for key, node in nodes)]
    uses = find_uses(records, VARIABLES.place(name), scopes, texts)
    return sorted(dict.fromkeys(_widened(content, use) for use in uses), key=lambda use: use.verb)


def _widened(content: Content, use: Use) -> Use:
    """Points a use at its whole effect or condition, because a part of a condition may say the opposite."""
    table, key, path = use.place.table, use.place.key, use.place.path
    value = content.tables[table][key]
    for depth, step in enumerate(path[:-1], 1):
        value = value[step] if isinstance(step, int) else getattr(value, step)
        if type(value) in _LOGIC_CLASSES:
            return Use(use.verb, Place(table, key, path[:depth]))
    return use


def use_words(content: Content, use: Use) -> str:
    value = content.at(use.place)
    if use.verb == "Prints":
        return text_preview(content, value)
    return print_effects((value,)) if type(value) in EFFECT_CLASSES else print_condition(value, DIALECT)
