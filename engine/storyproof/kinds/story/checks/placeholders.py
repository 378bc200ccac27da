"""Checks that a text's placeholders can be filled, and that none prints a hidden variable."""

import re
from collections.abc import Iterator

from storyproof.base.wording import did_you_mean, listed, nearest, quoted
from storyproof.kinds.story.vocabulary import Vocabulary
from storyproof.model.content import Place
from storyproof.model.findings import Finding, Fix, error
from storyproof.text.placeholders import PLURAL_CATEGORIES, Placeholder, template


def placeholder_findings(
    text: str, place: Place, vocabulary: Vocabulary, used: set[str]
) -> Iterator[Finding]:
    """Adds the variables that the text names to `used`."""
    parsed = template(text)
    if parsed.problem:
        yield error("invalid_shape", place, str(parsed.problem))
    named = set()
    for placeholder in parsed.placeholders:
        variable = vocabulary.variables.get(placeholder.name)
        if (use := (placeholder.name, bool(variable) and placeholder.style == "select")) not in named:
            yield from _name_findings(placeholder, place, vocabulary)
        if variable and placeholder.style and not parsed.problem and not variable.flaws:
            yield from _case_findings(placeholder, place, vocabulary)
        named.add(use)
        used.add(placeholder.name)


def _name_findings(placeholder: Placeholder, place: Place, vocabulary: Vocabulary) -> Iterator[Finding]:
    name = placeholder.name
    variable = vocabulary.variables.get(name)
    if variable is None and name in vocabulary.phrases:
        return
    if variable is None:
        near = nearest(name, vocabulary.variables)
        message = f"The text prints {{{name}}}, and there is no such variable.{did_you_mean(near)}"
        use = Fix(f"Use {quoted(near)}", "replace_placeholder", (name, near)) if near else None
        declare = Fix(f"Declare {quoted(name)}", "show_variable", name)
        yield error("undeclared_variable", place, message, declare, use)
    elif not (variable.visible or variable.printable or placeholder.style == "select"):
        message = f"The text prints {{{name}}}, which is hidden from players."
        show = Fix(f"Let players see {quoted(name)}", "show_variable", name)
        yield error("non_visible_variable_in_text", place, message, show)


def _case_findings(placeholder: Placeholder, place: Place, vocabulary: Vocabulary) -> Iterator[Finding]:
    variable = vocabulary.variables[placeholder.name]
    name, style = quoted(placeholder.name), placeholder.style
    selectors = [case.selector for case in placeholder.cases]
    if (style == "plural") != (variable.type == "int"):
        other = "select" if style == "plural" else "plural"
        yield error(
            "invalid_condition", place, f"{name} is {variable.value_type}, so it needs {other}, not {style}."
        )
        return
    allowed = PLURAL_CATEGORIES if style == "plural" else variable.values or ("true", "false")
    for selector in selectors:
        is_exact = style == "plural" and re.fullmatch(r"=(0|-?[1-9][0-9]*)", selector)
        if selector != "other" and selector not in allowed and not is_exact:
            near = nearest(selector, allowed)
            message = (
                f"The {style} of {name} has a form for {quoted(selector)}, not one of {listed(allowed)}."
            )
            yield error(
                "invalid_condition",
                place,
                message + did_you_mean(near),
                vocabulary.value_adder(placeholder.name, selector),
            )
    if "other" not in selectors and (style == "plural" or not set(allowed) <= set(selectors)):
        yield error("invalid_shape", place, f"The {style} of {name} needs a last form: other {{…}}.")
