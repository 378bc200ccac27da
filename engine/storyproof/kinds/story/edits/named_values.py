"""A named value's formula, and the type that follows from it."""

from dataclasses import replace

from storyproof.base.wording import quoted
from storyproof.editing.completion import ParsedInput, read_term
from storyproof.editing.references import referenced_keys
from storyproof.editing.texts import drop_unused_texts
from storyproof.expressions.conditions import FIELD_READERS, Term, Value
from storyproof.expressions.parsing import parse_term
from storyproof.expressions.term_types import type_of_term
from storyproof.expressions.value_types import ValueType
from storyproof.kinds.story.checks.variables import plain_start
from storyproof.kinds.story.schema import SCOPES, VARIABLES
from storyproof.kinds.story.vocabulary import Vocabulary
from storyproof.model.content import Content
from storyproof.model.patch import WorkingCopy


def read_formula(content: Content, name: str, text: str) -> ParsedInput:
    typed = read_term(content, text, ("formula",))
    if typed.problem or typed.value is None:
        return typed
    if (found := _type_of(content, typed.value)) and found.name == "set":
        message = "A named value cannot be a set. Ask about one with “in” or count()."
        return replace(typed, problem=message, span=(0, len(text)))
    for term, spot in parse_term(text, Vocabulary(content).dialect)[1]:
        if (
            isinstance(term, FIELD_READERS)
            and term.ref.scope == "var"
            and name in _sources(content, term.ref.name)
        ):
            through = "" if term.ref.name == name else f", as it would be through {quoted(term.ref.name)}"
            message = f"A named value cannot be worked out from itself{through}."
            return replace(typed, problem=message, span=spot.name)
    return typed


def _sources(content: Content, name: str) -> set[str]:
    """The name, and all that it is worked out from."""
    found, waiting = set[str](), [name]
    while waiting:
        if (key := waiting.pop()) not in found:
            found.add(key)
            formula = content.at(VARIABLES.place(key, "formula"))
            waiting += referenced_keys(formula, VARIABLES.name, SCOPES[VARIABLES.name]) if formula else ()
    return found


def _type_of(content: Content, formula: Term) -> ValueType | None:
    is_text = isinstance(formula, Value) and isinstance(formula.value, str) and not formula.flaws
    return ValueType("text") if is_text else type_of_term(formula, Vocabulary(content))


def retype_named_values(work: WorkingCopy) -> None:
    """Gives each named value the type of its formula. One whose formula has no type keeps what it has."""
    names = [name for name, variable in work[VARIABLES].items() if variable.formula and not variable.flaws]
    # One may stand for another, so a change can take a round for each. In a cycle it might never settle.
    for _ in names:
        if not [name for name in names if _retype(work, name)]:
            return


def _retype(work: WorkingCopy, name: str) -> bool:
    """Whether the type has changed."""
    old = work[VARIABLES][name]
    found = _type_of(work, old.formula) if old.formula else None
    if (
        found is None
        or found.name == "set"
        or (found.name, {*found.values}) == (old.type, {*(old.values or ())})
    ):
        return False
    labels = old.value_keys or {}
    new = old.edited(
        type=found.name,
        values=tuple(sorted(found.values)) or None,
        value_keys={value: key for value, key in labels.items() if value in found.values} or None,
        min=None,
        max=None,
    )
    work.put(VARIABLES, name, new.edited(initial=plain_start(new)))
    drop_unused_texts(work, [key for value, key in labels.items() if value not in found.values])
    return True
