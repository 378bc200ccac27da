"""A named value's formula, and the type that follows from it."""

from dataclasses import replace

from storyproof.base.wording import quoted
from storyproof.editing.completion import ParsedInput, read_term
from storyproof.editing.texts import drop_unused_texts
from storyproof.expressions.conditions import FIELD_READERS
from storyproof.expressions.parsing import parse_term
from storyproof.expressions.term_types import type_of_term
from storyproof.kinds.story.checks.variables import plain_start
from storyproof.kinds.story.definitions import Formulas
from storyproof.kinds.story.schema import VARIABLES
from storyproof.kinds.story.vocabulary import Vocabulary
from storyproof.model.content import Content
from storyproof.model.patch import WorkingCopy

_REFUSALS = {
    "set": "A named value cannot be a set. Ask about one with “in” or count().",
    "text": "A named value cannot be text. For words that are used in many places, make a phrase.",
}


def read_formula(content: Content, name: str, text: str) -> ParsedInput:
    typed, vocabulary = read_term(content, text, ("formula",)), Vocabulary(content)
    if typed.problem or typed.value is None:
        return typed
    if (found := type_of_term(typed.value, vocabulary)) and found.name in _REFUSALS:
        return replace(typed, problem=_REFUSALS[found.name], span=(0, len(text)))
    variables = {**content[VARIABLES], name: content[VARIABLES][name].edited(formula=typed.value)}
    cycle = Formulas(variables).cycles.get(f"var.{name}", ())
    for term, spot in parse_term(text, vocabulary.dialect)[1]:
        if isinstance(term, FIELD_READERS) and term.field in cycle:
            through = "" if term.ref.name == name else f", as it would be through {quoted(term.ref.name)}"
            message = f"A named value cannot be worked out from itself{through}."
            return replace(typed, problem=message, span=spot.name)
    return typed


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
    found = type_of_term(old.formula, Vocabulary(work)) if old.formula else None
    if (
        found is None
        or found.name in _REFUSALS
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
