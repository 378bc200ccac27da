"""Whether a variable's declaration makes sense."""

from collections.abc import Iterator

from storyproof.base.wording import quoted
from storyproof.expressions.conditions import Term
from storyproof.expressions.tokens import spell_value
from storyproof.expressions.value_types import Held
from storyproof.kinds.story.checks.declarations import cycle_findings, word_list_findings
from storyproof.kinds.story.compiler.story import declaration
from storyproof.kinds.story.schema import Variable
from storyproof.kinds.story.vocabulary import Vocabulary
from storyproof.model.content import Place
from storyproof.model.findings import Finding, Fix, error

_CODE = "invalid_variable"
_FIELDS_OF_TYPE = {"min": ("int",), "max": ("int",), "values": ("enum", "set"), "value_keys": ("enum", "set")}


def variable_findings(variable: Variable, place: Place, vocabulary: Vocabulary) -> Iterator[Finding]:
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
    if variable.type in ("enum", "set"):
        yield from _value_findings(variable, place)
    if variable.formula:
        yield from _formula_findings(variable, variable.formula, place, vocabulary)
    elif variable.set_by_game and variable.type == "int" and None in (variable.min, variable.max):
        message = "The game may set this number to anything, so it needs a lowest and a highest value."
        yield error(_CODE, place.at("min" if variable.min is None else "max"), message)
    low, high = declaration(variable).bounds
    if variable.type == "int" and low > high:
        yield error(_CODE, place.at("min"), f"The lowest value, {low}, is above the highest, {high}.")
    elif not variable.lacks("initial") and (variable.type != "enum" or variable.values):
        yield from _initial_findings(variable, place.at("initial"))


def _value_findings(variable: Variable, place: Place) -> Iterator[Finding]:
    values = variable.values or ()
    if variable.type == "enum" and not values and not variable.lacks("values"):
        yield error(_CODE, place.at("values"), "This variable needs at least one value to choose from.")
    noun = "member" if variable.type == "set" else "value"
    yield from word_list_findings(values, noun, _CODE, place.at("values"), allows_empty=noun == "value")
    for value in variable.value_keys or ():
        if (values or variable.type == "set") and value not in values:
            message = f"There is a label for {quoted(value)}, which is not one of the values."
            yield error(_CODE, place.at("value_keys", value), message, Fix("Remove the label", "set"))


def _formula_findings(
    variable: Variable, formula: Term, place: Place, vocabulary: Vocabulary
) -> Iterator[Finding]:
    spot = place.at("formula")
    if variable.type in ("set", "text"):
        what = "A set" if variable.type == "set" else "Text"
        hint = " For words that are used in many places, make a phrase." * (variable.type == "text")
        yield error(_CODE, spot, f"{what} cannot be a named value.{hint}", Fix("Remove the formula", "set"))
        return
    for field in ("min", "max") if variable.type == "int" else ():
        if getattr(variable, field) is not None:
            message = "A named value has no limits. Use min() or max() in its formula."
            yield error(_CODE, place.at(field), message, Fix("Remove the limit", "set"))
    if variable.set_by_game:
        message = "A named value is worked out, so the game cannot set it."
        yield error(_CODE, place.at("set_by_game"), message, Fix("Do not let the game set it", "set"))
    if cycle := vocabulary.formulas.cycles.get(f"var.{place.key}"):
        names = {field.removeprefix("var.") for field in cycle}
        yield from cycle_findings(names, spot, "This named value is worked out from itself")
    if why := vocabulary.mismatch(formula, variable.value_type):
        yield error(_CODE, spot, f"The formula does not fit {quoted(place.key)}. {why}")


def _initial_findings(variable: Variable, place: Place) -> Iterator[Finding]:
    initial, value_type = variable.initial, variable.value_type
    low, high = declaration(variable).bounds
    if not value_type.accepts(initial):
        start = (value_type.near(initial) if variable.type == "enum" else None) or plain_start(variable)
        if variable.type == "set" and isinstance(initial, tuple):
            start = tuple(member for member in initial if member in value_type.values)
        message = f"This variable is {value_type}, so it cannot start as {spell_value(initial)}."
        yield error(_CODE, place, message, Fix(f"Start at {spell_value(start)}", "set", start))
    elif type(initial) is int and not low <= initial <= high:
        side, edge = ("below its lowest", low) if initial < low else ("above its highest", high)
        message = f"This variable starts at {initial}, which is {side} value, {edge}."
        yield error(_CODE, place, message, Fix(f"Start at {edge}", "set", edge))


def plain_start(variable: Variable) -> Held:
    """Gives a default starting value: false, nothing, the first of the values, or the number nearest 0."""
    if variable.type in ("set", "text"):
        return () if variable.type == "set" else ""
    if variable.type == "enum":
        return next(iter(variable.values or ()), "")
    low, high = declaration(variable).bounds
    return min(max(0, low), high) if variable.type == "int" else False
