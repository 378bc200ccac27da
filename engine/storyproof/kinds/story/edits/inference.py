"""Infers a variable's declaration from its uses."""

from collections import Counter
from collections.abc import Iterator

from storyproof.editing.references import records_mentioning
from storyproof.expressions.conditions import Comparison
from storyproof.expressions.evaluation import ORDERINGS
from storyproof.expressions.tree import Ref
from storyproof.kinds.story.edits.usage import variable_uses
from storyproof.kinds.story.schema import (
    NODES,
    SCOPES,
    STORY,
    VARIABLES,
    Effect,
    Variable,
    ways,
)
from storyproof.model.content import STRINGS, Content
from storyproof.model.field_metadata import references, values_for
from storyproof.model.records import Scalar, walk
from storyproof.packs.schema import pack_records
from storyproof.text.placeholders import template
from storyproof.validation.mentions import spellings

# The value of an enum before any effect has set it.
UNSET = "unset"


def variable_like(like: Scalar) -> Variable:
    if isinstance(like, str):
        return Variable(type="enum", initial=UNSET, values=tuple(dict.fromkeys((UNSET, like))))
    return Variable(type="bool", initial=False) if isinstance(like, bool) else Variable(type="int", initial=0)


def inferred_variable(content: Content, name: str) -> Variable:
    """If uses disagree, the type that most effects give wins. Conditions and texts break a tie."""
    replacements = (entry for entry in pack_records(content) if not entry[0].table.endswith(":was"))
    names = spellings([name], SCOPES[VARIABLES.name])
    records = [record for _, record in (*records_mentioning(content, names), *replacements)]
    parts = [part for record in records for _, part in walk(record) if not part.flaws]
    given = [value for part in parts for value in values_for(part, name).values()]
    comparisons = (part for part in parts if type(part) is Comparison and part.ref == Ref("var", name))
    asked = [value for comparison in comparisons for value in _compared_values(comparison)]
    asked += _selected_values(content, name)
    by_effects, by_others = Counter(map(type, given)), Counter(map(type, asked))
    chosen = max((int, str, bool), key=lambda kind: (by_effects[kind], by_others[kind]))
    if chosen is not str:
        return variable_like(False if chosen is bool else 0)
    values = tuple(dict.fromkeys(value for value in (*given, *asked) if isinstance(value, str) and value))
    if len(values) < 2 or UNSET in values or _can_stay_unset(content, name):
        values = tuple(dict.fromkeys((UNSET, *values)))
    return Variable(type="enum", initial=values[0], values=values)


def _compared_values(comparison: Comparison) -> tuple[Scalar, ...]:
    if comparison.operator in ORDERINGS:
        return (0,)
    if comparison.operator == "contains":
        # `contains` shows that the variable holds text, but its operand is only part of a value.
        return ("",)
    value = comparison.value
    return value if isinstance(value, tuple) else () if value is None else (value,)


def _selected_values(content: Content, name: str) -> Iterator[Scalar]:
    for text in content[STRINGS].values():
        for placeholder in template(text).placeholders if name in text and "{" in text else ():
            if placeholder.name == name and placeholder.style == "plural":
                yield 0
            elif placeholder.name == name and placeholder.style:
                selectors = [case.selector for case in placeholder.cases if case.selector != "other"]
                yield from (word in ("true", "false") or word for word in selectors or [""])


def _can_stay_unset(content: Content, name: str) -> bool:
    """Whether a path from the start reaches a use of the variable, or an end, with no effect setting it.

    Starting at one of its real values would then open a gate for a player who never chose that value.
    """

    def sets(effects: tuple[Effect, ...] | None) -> bool:
        named = (reference for effect in effects or () for reference in references(effect))
        return any(key == name and about.writes for _, key, about in named)

    readers = {use.place.entry for use in variable_uses(content, name) if use.verb != "Changes"}
    if STORY.place() in readers:
        return True
    nodes, waiting, seen = content[NODES], [content.one(STORY).start_node_id], set[str]()
    while waiting:
        if (key := waiting.pop()) in seen or (key in nodes and sets(nodes[key].on_enter)):
            continue
        seen.add(key)
        if key not in nodes or not ways(nodes[key]) or NODES.place(key) in readers:
            return True
        waiting += [way.goto for way in ways(nodes[key]) if not sets(way.effects)]
    return False
