"""Checks that a text's placeholders and conditions can be worked out, and that none prints what is hidden."""

import re
from collections.abc import Iterator

from storyproof.base.wording import did_you_mean, listed, nearest, quoted
from storyproof.expressions.conditions import FIELD_READERS, Condition, Term, is_dice, parts_of
from storyproof.expressions.parsing import parse_condition
from storyproof.expressions.tokens import TypingError
from storyproof.kinds.story.checks.expressions import size_findings
from storyproof.kinds.story.definitions import text_extent
from storyproof.kinds.story.schema import Variable
from storyproof.kinds.story.vocabulary import Vocabulary, printing_fixes
from storyproof.model.content import Place
from storyproof.model.findings import Finding, Fix, error
from storyproof.text.placeholders import PLURAL_CATEGORIES, Placeholder, Template, template

# The other fixes of a condition change its record, and a condition inside a text has none.
_DECLARING_EDITS = ("declare_variable", "add_value")


def placeholder_findings(
    text: str, place: Place, vocabulary: Vocabulary, used: set[str], tested: set[str] | None = None
) -> Iterator[Finding]:
    """Adds the variables and phrases that the text names to `used`, and those that pick words to `tested`."""
    parsed, tested = template(text), set() if tested is None else tested
    used.update(placeholder.name for placeholder in parsed.placeholders)
    tested.update(placeholder.name for placeholder in parsed.placeholders if placeholder.style == "select")
    findings = [error("invalid_shape", place, str(parsed.problem))] if parsed.problem else []
    findings += _name_findings(parsed, place, vocabulary)
    for placeholder in () if parsed.problem else parsed.placeholders:
        if placeholder.style and (variable := vocabulary.sound_variable(placeholder.name)):
            findings += _case_findings(placeholder, variable, place, vocabulary)
    for test in dict.fromkeys(found.test for found in parsed.alternatives if found.style == "if"):
        try:
            condition = parse_condition(test, vocabulary.dialect)[0]
        except TypingError as problem:
            findings.append(
                error("unreadable_logic", place, f"{quoted(f'if {test}')} cannot be read. {problem}")
            )
            continue
        refs = (part.ref for part in _terms_in(condition) if isinstance(part, FIELD_READERS))
        names = {ref.name for ref in refs if ref.scope == "var"}
        used |= names
        tested |= names
        findings += _test_findings(test, condition, place, vocabulary)
    yield from findings
    has_phrases = any(placeholder.name in vocabulary.phrases for placeholder in parsed.placeholders)
    if has_phrases and (excess := text_extent(parsed.parts, vocabulary.phrase_definitions.extents).excess):
        yield error("past_limit", place, f"With its phrases written out, this text {excess}.")


def _name_findings(parsed: Template, place: Place, vocabulary: Vocabulary) -> Iterator[Finding]:
    styles: dict[str, set[str]] = {}
    for placeholder in parsed.placeholders:
        styles.setdefault(placeholder.name, set()).add(placeholder.style)
    for name, used_as in styles.items():
        if name in vocabulary.variables:
            if used_as != {"select"} and not vocabulary.is_printable(name):
                message = f"The text prints {{{name}}}, which is hidden from players."
                yield error("non_visible_variable_in_text", place, message, *printing_fixes(name))
        elif name not in vocabulary.phrases:
            yield _undeclared(name, used_as, place, vocabulary)
        elif used_as != {""}:
            message = f"{quoted(name)} is a phrase, and a {max(used_as)} needs a variable."
            yield error("invalid_condition", place, message)


def _undeclared(name: str, styles: set[str], place: Place, vocabulary: Vocabulary) -> Finding:
    is_plain = styles == {""}
    near = nearest(name, vocabulary.printed_names if is_plain else vocabulary.variables)
    noun = "variable or phrase" if is_plain and vocabulary.phrases else "variable"
    return error(
        "undeclared_variable",
        place,
        f"The text prints {{{name}}}, and there is no such {noun}.{did_you_mean(near)}",
        Fix(f"Declare {quoted(name)}", "declare_variable" if styles == {"select"} else "show_variable", name),
        Fix(f"Use {quoted(near)}", "replace_placeholder", (name, near)) if near else None,
        Fix(f"Make {quoted(name)} a phrase", "declare_phrase", name) if is_plain else None,
    )


def _test_findings(
    test: str, condition: Condition, place: Place, vocabulary: Vocabulary
) -> Iterator[Finding]:
    lead_in = f"In {quoted(f'if {test}')}:"
    for part in _terms_in(condition):
        if is_dice(part):
            message = f"{lead_in} A text cannot roll dice. Roll into a variable first, or use {{shuffle: …}}."
            yield error("misplaced_dice", place, message)
            return
        if problem := vocabulary.term_problem(part):
            fixes = (fix for fix in problem.fixes if fix and fix.edit in _DECLARING_EDITS)
            yield error(problem.code, place, f"{lead_in} {problem.message}", *fixes)
    yield from size_findings(condition, place, vocabulary)


def _terms_in(term: Term) -> list[Term]:
    return [term, *(inner for part in parts_of(term) for inner in _terms_in(part))]


def _case_findings(
    placeholder: Placeholder, variable: Variable, place: Place, vocabulary: Vocabulary
) -> Iterator[Finding]:
    name, style = quoted(placeholder.name), placeholder.style
    selectors = [case.selector for case in placeholder.cases]
    if variable.type in ("set", "text"):
        message = (
            f"{name} is {variable.value_type}, so it has no {style}. Use {{if …: …}} to choose words by it."
        )
        yield error("invalid_condition", place, message)
        return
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
