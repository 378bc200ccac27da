"""Where the values of an enum and the members of a set are written, for renaming one."""

from collections.abc import Iterator
from typing import Any

from storyproof.editing.references import records_mentioning
from storyproof.expressions.conditions import Comparison, Read, Relation, Term, Value
from storyproof.expressions.evaluation import compare
from storyproof.kinds.story.edits.text_conditions import text_conditions
from storyproof.kinds.story.schema import SCOPES, VARIABLES, Compute, Variable
from storyproof.model.content import Content
from storyproof.model.field_metadata import values_for
from storyproof.model.records import Record, walk
from storyproof.validation.mentions import spellings


def variable_read(term: Term | None) -> str | None:
    """The name of the variable, if the term is nothing but a variable."""
    return term.ref.name if type(term) is Read and term.ref.scope == "var" else None


def sharing_value(content: Content, name: str, value: str) -> list[str]:
    """Lists the variable and those that trade this value with it, as `held` does in `bag += held`."""
    holders = {key for key, variable in content[VARIABLES].items() if value in (variable.values or ())}
    pairs = [pair for pair in _pairs(content, holders) if pair <= holders] if holders - {name} else []
    found = [name]
    for member in found:
        found += sorted({other for pair in pairs if member in pair for other in pair if other} - {*found})
    return found


def _pairs(content: Content, names: set[str]) -> Iterator[set[str | None]]:
    """Gives each two variables that are compared, or of which one is given the other's value."""
    records = [record for _, record in records_mentioning(content, spellings(names, SCOPES[VARIABLES.name]))]
    for record in (*records, *(condition for _, condition in text_conditions(content))):
        for _, part in walk(record):
            if type(part) is Relation:
                yield {variable_read(part.left), variable_read(part.right)}
            elif type(part) is Compute:
                yield {part.var, variable_read(part.term)}
    yield from ({name, variable_read(content[VARIABLES][name].formula)} for name in names)


def with_value_renamed(record: Record, name: str, values: tuple[str, ...], old: str, new: str) -> Record:
    """Changes one effect or comparison, if it sets the old value against the variable."""
    if changes := {field: new for field, value in values_for(record, name).items() if value == old}:
        return record.edited(**changes)
    if type(record) is Compute and record.var == name:
        return _with_constant(record, "term", old, new)
    if type(record) is Relation and variable_read(record.left) == name:
        return _with_constant(record, "right", old, new)
    if type(record) is Relation and variable_read(record.right) == name:
        return _with_constant(record, "left", old, new)
    return with_compared_value(record, f"var.{name}", values, old, new)


def declared_with_value(variable: Variable, old: str, new: str) -> Record:
    changes = {name: _replaced(getattr(variable, name), old, new) for name in ("values", "initial")}
    if variable.value_keys:
        changes["value_keys"] = {
            _replaced(value, old, new): key for value, key in variable.value_keys.items()
        }
    changes = {name: value for name, value in changes.items() if value != getattr(variable, name)}
    return _with_constant(variable.edited(**changes), "formula", old, new)


def with_compared_value(record: Record, field: str, values: tuple[str, ...], old: str, new: str) -> Record:
    if not isinstance(record, Comparison) or record.field != field:
        return record
    if record.operator != "contains":
        value = _replaced(record.value, old, new)
        return record if value == record.value else record.edited(value=value)
    if compare(old, "contains", record.value) == compare(new, "contains", record.value):
        return record
    # The new name would change what this matches, so the matches are spelt out.
    matches = tuple(value for value in values if compare(value, "contains", record.value))
    return record.edited(operator="in", value=_replaced(matches, old, new))


def _with_constant(record: Record, field: str, old: str, new: str) -> Record:
    term = getattr(record, field)
    if type(term) is not Value or (value := _replaced(term.value, old, new)) == term.value:
        return record
    return record.edited(**{field: term.edited(value=value)})


def _replaced(value: Any, old: str, new: str) -> Any:
    if isinstance(value, tuple):
        return tuple(_replaced(item, old, new) for item in value)
    return new if value == old else value
