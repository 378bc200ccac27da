"""Infers a variable's declaration from its uses."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from storyproof.editing.references import records_mentioning
from storyproof.expressions.conditions import Comparison, Operation, Read, Relation, Roll, Term, Value
from storyproof.expressions.evaluation import ORDERINGS
from storyproof.expressions.value_types import TypeName, ValueType
from storyproof.kinds.story.edits.card_rows import linked_nodes
from storyproof.kinds.story.edits.text_conditions import text_conditions
from storyproof.kinds.story.edits.usage import variable_uses
from storyproof.kinds.story.edits.value_renames import variable_read
from storyproof.kinds.story.schema import (
    COMMANDS,
    NODES,
    SCOPES,
    STORY,
    VARIABLES,
    AskStep,
    CommandStep,
    Compute,
    Effect,
    Variable,
    ways,
)
from storyproof.kinds.story.vocabulary import Vocabulary
from storyproof.model.content import STRINGS, Content
from storyproof.model.field_metadata import references, values_for
from storyproof.model.records import Record, Scalar, walk
from storyproof.packs.schema import pack_records
from storyproof.text.placeholders import template
from storyproof.validation.mentions import spellings

# The value of an enum before any effect has set it.
UNSET = "unset"
_NUMBER, _TRUTH = ValueType("int"), ValueType("bool")
# Of types with equal claims, the first wins.
_TYPES: tuple[TypeName, ...] = ("int", "set", "text", "enum", "bool")


class _Clue(NamedTuple):
    type: ValueType | None
    is_from_effect: bool = False
    # The sign of `+= word` or `-= word`, where the word may be a member or a number that is not declared yet.
    unsure_sign: str = ""


def variable_like(like: Scalar) -> Variable:
    if isinstance(like, str):
        return Variable(type="enum", initial=UNSET, values=tuple(dict.fromkeys((UNSET, like))))
    return Variable(type="bool", initial=False) if isinstance(like, bool) else Variable(type="int", initial=0)


def inferred_variable(content: Content, name: str) -> Variable:
    """If uses disagree, the type that most effects give wins. Conditions and texts break a tie."""
    replacements = (entry for entry in pack_records(content) if not entry[0].table.endswith(":was"))
    names, vocabulary = spellings([name], SCOPES[VARIABLES.name]), Vocabulary(content)
    entries = (*records_mentioning(content, names), *replacements, *text_conditions(content))
    parts = [part for _, record in entries for _, part in walk(record) if not part.flaws]
    clues = [clue for part in parts for clue in _clues(content, vocabulary, part, name)]
    clues += [_Clue(_type_like(value)) for value in _selected_values(content, name)]
    found = [(clue.is_from_effect, clue.type) for clue in _settled(clues) if clue.type]
    votes = Counter((is_from_effect, value_type.name) for is_from_effect, value_type in found)
    chosen = max(_TYPES, key=lambda type_name: (votes[True, type_name], votes[False, type_name]))
    is_asked = any(type(part) is AskStep and part.var == name for part in parts)
    # A player types a number or a text, and a text is compared with words just as an enum is.
    if (is_asked and not (found and chosen == "int")) or (chosen == "enum" and votes[False, "text"]):
        chosen = "text"
    if chosen == "text":
        return Variable(type="text", initial="")
    if chosen in ("int", "bool"):
        return variable_like(False if chosen == "bool" else 0)
    in_order = sorted(found, key=lambda clue: not clue[0])
    values = tuple(dict.fromkeys(value for _, value_type in in_order for value in value_type.values if value))
    if chosen == "set":
        return Variable(type="set", initial=(), values=values)
    if len(values) < 2 or UNSET in values or _can_stay_unset(content, name):
        values = tuple(dict.fromkeys((UNSET, *values)))
    return Variable(type="enum", initial=values[0], values=values)


def _settled(clues: list[_Clue]) -> list[_Clue]:
    """Other uses say whether `coins -= price` is a sum. Without any, a set must be one that is added to."""
    sure = {clue.type.name for clue in clues if clue.type and not clue.unsure_sign}
    if "set" in sure or ("int" not in sure and any(clue.unsure_sign == "+=" for clue in clues)):
        return clues
    return [_Clue(_NUMBER, True) if clue.unsure_sign else clue for clue in clues]


def _clues(content: Content, vocabulary: Vocabulary, part: Record, name: str) -> Iterator[_Clue]:
    yield from (_Clue(_type_like(value), True) for value in values_for(part, name).values())
    if type(part) is Comparison and part.field == f"var.{name}":
        types = map(_type_like, _compared_values(part))
        yield from (_Clue(_as("set", found) if part.operator == "has_flag" else found) for found in types)
    elif type(part) is Operation and name in map(variable_read, part.args):
        yield _Clue(ValueType("set") if part.op == "count" else _NUMBER)
    elif type(part) is Relation:
        yield from _relation_clues(vocabulary, part, name)
    elif type(part) is Compute and part.var == name:
        found = _NUMBER if part.percent or part.sign in ("*=", "/=") else _type_of(vocabulary, part.term)
        is_word = type(part.term) is Value and isinstance(part.term.value, str)
        unsure_sign = part.sign if is_word and part.sign in ("+=", "-=") else ""
        yield _Clue(found if part.sign == "=" else _as("set", found), True, unsure_sign)
    elif type(part) is Compute and variable_read(part.term) == name:
        found = vocabulary.type_of(f"var.{part.var}")
        yield _Clue(found if part.sign == "=" else _as("enum", found))
    elif type(part) is Variable and variable_read(part.formula) == name:
        yield _Clue(part.value_type)
    elif type(part) is CommandStep and (command := content[COMMANDS].get(part.command)):
        for arg, parameter in zip(part.args or (), command.parameters or (), strict=False):
            yield _Clue(ValueType(parameter.type) if variable_read(arg) == name else None)


def _relation_clues(vocabulary: Vocabulary, relation: Relation, name: str) -> Iterator[_Clue]:
    sides: tuple[tuple[Term, Term, TypeName], ...] = (
        (relation.left, relation.right, "enum"),
        (relation.right, relation.left, "set"),
    )
    for own, other, as_member in sides:
        if variable_read(own) == name:
            found = _NUMBER if relation.operator in ORDERINGS else _type_of(vocabulary, other)
            yield _Clue(_as(as_member, found) if relation.operator in ("in", "not_in") else found)


def _as(type_name: TypeName, found: ValueType | None) -> ValueType | None:
    """The enum of a set's members, or the set of an enum's values. Any other type stays as it is."""
    return ValueType(type_name, found.values) if found and found.name in ("enum", "set") else found


def _type_like(value: Scalar | tuple[Scalar, ...]) -> ValueType:
    if isinstance(value, tuple):
        return ValueType("set", [member for member in value if isinstance(member, str)])
    return (
        ValueType("enum", (value,)) if isinstance(value, str) else _TRUTH if type(value) is bool else _NUMBER
    )


def _type_of(vocabulary: Vocabulary, term: Term) -> ValueType | None:
    """The type that the term's outermost part implies, whatever is undeclared inside it."""
    if isinstance(term, Value):
        return _type_like(term.value)
    if isinstance(term, Read):
        return vocabulary.type_of(term.field)
    return _NUMBER if isinstance(term, Operation | Roll) else _TRUTH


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
    if any(reader.table != NODES.name for reader in readers):
        return True
    nodes, waiting, seen = content[NODES], [content.one(STORY).start_node_id], set[str]()
    while waiting:
        if (key := waiting.pop()) in seen or (key in nodes and sets(nodes[key].on_enter)):
            continue
        seen.add(key)
        if key not in nodes or not ways(nodes[key]) or NODES.place(key) in readers:
            return True
        onward = Counter(linked_nodes(nodes[key]))
        waiting += onward - Counter(way.goto for way in ways(nodes[key]) if sets(way.effects))
    return False
