"""What is asked of a whole expression: its size, and whether it may roll dice where it stands."""

from collections.abc import Iterator
from functools import cache

from storyproof.expressions.conditions import (
    TERM_CLASSES,
    Operation,
    Query,
    Relation,
    Term,
    fields_in,
    is_dice,
)
from storyproof.expressions.extents import term_extent
from storyproof.kinds.story.schema import Compute
from storyproof.kinds.story.vocabulary import Vocabulary
from storyproof.model.content import Place
from storyproof.model.findings import Finding, error
from storyproof.model.records import Path, Record, fields_of, record_classes, walk


def expression_findings(record: Record, entry: Place, vocabulary: Vocabulary) -> Iterator[Finding]:
    """Checks each expression of an entry, at any depth."""
    for path, holder in walk(record):
        for inner, term in _own_terms(holder):
            place = entry.at(*path, *inner)
            refusal = None if type(holder) is Compute else vocabulary.dice_refusal(place.path)
            dice = (dice_path for dice_path, part in walk(term) if is_dice(part))
            if refusal and (first := next(dice, None)) is not None:
                yield error("misplaced_dice", place.at(*first), refusal)
            yield from size_findings(term, place, vocabulary)


def size_findings(term: Term, place: Place, vocabulary: Vocabulary) -> Iterator[Finding]:
    extents = vocabulary.formulas.extents
    has_names = not extents.keys().isdisjoint(fields_in(term))
    # Comparisons with fixed values could always be joined in any number, so they alone are not counted.
    is_counted = has_names or any(isinstance(part, Relation | Operation) for _, part in walk(term))
    if is_counted and (excess := term_extent(term, extents).excess):
        subject = "With its named values written out, this" if has_names else "This"
        yield error("past_limit", place, f"{subject} {excess}. Work out part of it in an effect.")


def _own_terms(holder: Record) -> Iterator[tuple[Path, Term]]:
    for field in _term_fields(type(holder)):
        if type(value := holder.__dict__[field]) is tuple:
            yield from (((field, index), term) for index, term in enumerate(value))
        elif value is not None:
            yield (field,), value


@cache
def _term_fields(cls: type[Record]) -> list[str]:
    """The fields that hold whole expressions. A term's own fields hold only parts of one."""
    if cls in TERM_CLASSES or cls is Query:
        return []
    fields = {name: cls.model_fields[name].annotation for name in fields_of(cls)}
    return [name for name, shape in fields.items() if not TERM_CLASSES.isdisjoint(record_classes(shape))]
