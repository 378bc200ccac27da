"""Whether a variable's declaration makes sense."""

from collections import Counter
from collections.abc import Iterator

from storyproof.base.wording import quoted
from storyproof.expressions.tokens import spell_value
from storyproof.kinds.story.compiler.story import declaration
from storyproof.kinds.story.schema import Variable
from storyproof.model.content import Place
from storyproof.model.findings import Finding, Fix, error
from storyproof.model.records import Scalar

_CODE = "invalid_variable"
_FIELDS_OF_TYPE = {"min": ("int",), "max": ("int",), "values": ("enum", "set"), "value_keys": ("enum", "set")}


def variable_findings(variable: Variable, place: Place) -> Iterator[Finding]:
    if variable.visible and variable.label_key is None and not variable.lacks("label_key"):
        message = "Players can see this variable, so it needs a label."
        yield error(
            "missing_label_key", place.at("label_key"), message, Fix("Label it with its name", "add_label")
        )
    if variable.lacks("type"):
        return
    for field, owners in _FIELDS_OF_TYPE.items():
        if getattr(variable, field) not in (None, (), {}) and variable.type not in owners:
            what = "A number range" if "int" in owners else "A list of values"
            message = f"{what} does not suit a variable that is {variable.value_type}."
            yield error(_CODE, place.at(field), message, Fix("Remove it", "set"))
    if variable.type == "enum":
        yield from _value_findings(variable, place)
    low, high = declaration(variable).bounds
    if variable.type == "int" and low > high:
        yield error(_CODE, place.at("min"), f"The lowest value, {low}, is above the highest, {high}.")
    elif not variable.lacks("initial") and (variable.type != "enum" or variable.values):
        yield from _initial_findings(variable, place.at("initial"))


def _value_findings(variable: Variable, place: Place) -> Iterator[Finding]:
    values = variable.values or ()
    if not values and not variable.lacks("values"):
        yield error(_CODE, place.at("values"), "This variable needs at least one value to choose from.")
    for value, count in Counter(values).items():
        if count > 1:
            once = Fix("List each once", "set", tuple(dict.fromkeys(values)))
            yield error(_CODE, place.at("values"), f"The value {quoted(value)} is listed twice.", once)
    for value in variable.value_keys or ():
        if values and value not in values:
            message = f"There is a label for {quoted(value)}, which is not one of the values."
            yield error(_CODE, place.at("value_keys", value), message, Fix("Remove the label", "set"))


def _initial_findings(variable: Variable, place: Place) -> Iterator[Finding]:
    initial, value_type = variable.initial, variable.value_type
    low, high = declaration(variable).bounds
    if not value_type.accepts(initial):
        start = value_type.near(initial) or plain_start(variable)
        message = f"This variable is {value_type}, so it cannot start as {spell_value(initial)}."
        yield error(_CODE, place, message, Fix(f"Start at {spell_value(start)}", "set", start))
    elif type(initial) is int and not low <= initial <= high:
        side, edge = ("below its lowest", low) if initial < low else ("above its highest", high)
        message = f"This variable starts at {initial}, which is {side} value, {edge}."
        yield error(_CODE, place, message, Fix(f"Start at {edge}", "set", edge))


def plain_start(variable: Variable) -> Scalar:
    """Gives a default starting value: false, the first of the values, or the number nearest to 0."""
    if variable.type == "enum":
        return next(iter(variable.values or ()), "")
    low, high = declaration(variable).bounds
    return min(max(0, low), high) if variable.type == "int" else False
