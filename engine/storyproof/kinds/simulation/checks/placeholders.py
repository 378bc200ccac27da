"""What a simulation's texts may print, and whether a text keeps to that."""

import re
from collections.abc import Iterator, Mapping

from storyproof.base.wording import did_you_mean, listed, nearest, quoted
from storyproof.kinds.simulation.schema import SETTINGS
from storyproof.kinds.simulation.vocabulary import MONEY_FIELDS, Reading
from storyproof.model.content import Place
from storyproof.model.envelope import ENVELOPE
from storyproof.model.findings import Finding, Fix, error
from storyproof.text.placeholders import PLURAL_CATEGORIES, Placeholder, template


def is_prose(place: Place) -> bool:
    """Names, and what describes the campaign, are printed as they stand."""
    is_blurb = place.table == ENVELOPE.name or place == SETTINGS.place("", "description_key")
    return place.path[-1] != "name_key" and not is_blurb


def printable_fields(readings: Mapping[str, Reading]) -> dict[str, str]:
    """The field of each number that has a plain name. The hidden ones are among them."""
    return {
        field.removeprefix("var."): field
        for field, reading in readings.items()
        if type(reading.initial) is int and reading.table in ("", "needs", "attributes")
    }


def placeholder_findings(text: str, place: Place, readings: Mapping[str, Reading]) -> Iterator[Finding]:
    parsed = template(text)
    if parsed.problem:
        yield error("invalid_shape", place, str(parsed.problem))
        return
    fields = printable_fields(readings) if parsed.placeholders else {}
    for name in dict.fromkeys(placeholder.name for placeholder in parsed.placeholders):
        if (reading := readings.get(fields.get(name, f"var.{name}"))) and reading.is_hidden:
            message = f"The text prints {{{name}}}, which is hidden from players."
            yield error("non_visible_variable_in_text", place, message)
        elif name not in fields:
            near = nearest(name, fields)
            message = f"The text prints {{{name}}}, and there is no such number.{did_you_mean(near)}"
            use = Fix(f"Use {quoted(near)}", "replace_placeholder", (name, near)) if near else None
            yield error("undeclared_variable", place, message, use)
    for placeholder in parsed.placeholders:
        if placeholder.style and placeholder.name in fields and (problem := _form_problem(placeholder)):
            yield error("invalid_condition", place, problem)


def _form_problem(placeholder: Placeholder) -> str | None:
    name, selectors = quoted(placeholder.name), [case.selector for case in placeholder.cases]
    if placeholder.name in MONEY_FIELDS:
        return f"{name} is a sum of money, so it can only be printed."
    if placeholder.style != "plural":
        return f"{name} is a whole number, so it needs plural, not {placeholder.style}."
    for selector in selectors:
        if selector not in PLURAL_CATEGORIES and not re.fullmatch(r"=(0|-?[1-9][0-9]*)", selector):
            allowed = listed(PLURAL_CATEGORIES)
            return f"The plural of {name} has a form for {quoted(selector)}, not one of {allowed}."
    return None if "other" in selectors else f"The plural of {name} needs a last form: other {{…}}."
