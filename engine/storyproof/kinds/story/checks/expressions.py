"""What is asked of a whole expression: its size, and whether it may roll dice where it stands."""

from collections.abc import Iterator, Mapping
from functools import cache

from storyproof.base.limits import MAX_EXPRESSION_SIZE
from storyproof.expressions.conditions import (
    FIELD_READERS,
    TERM_CLASSES,
    Operation,
    Query,
    Relation,
    Term,
    fields_in,
    is_dice,
    parts_of,
)
from storyproof.expressions.extents import term_extent
from storyproof.kinds.story.schema import Assign, Compute, Effect
from storyproof.kinds.story.vocabulary import Vocabulary
from storyproof.model.content import Place
from storyproof.model.findings import Finding, error
from storyproof.model.records import Path, Record, fields_of, record_classes, walk


def expression_findings(record: Record, entry: Place, vocabulary: Vocabulary) -> Iterator[Finding]:
    """Checks each expression of an entry, at any depth."""
    for path, holder in walk(record):
        for field in ("effects", "on_enter"):
            if len(effects := holder.__dict__.get(field) or ()) > 1:
                yield from _list_findings(effects, entry.at(*path, field), vocabulary)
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


def _list_findings(effects: tuple[Effect, ...], place: Place, vocabulary: Vocabulary) -> Iterator[Finding]:
    """Numbers are brought back only after a whole list, so a few squarings in one could fill the memory."""
    sizes: dict[str, int] = {}
    for index, effect in enumerate(effects):
        field = f"var.{effect.var}"
        if type(effect) is Assign:
            sizes.pop(field, None)
        elif type(effect) is Compute:
            size = _written_size(effect.term, sizes, vocabulary)
            # A percentage reads its variable twice.
            readings = 0 if effect.sign == "=" else 2 if effect.percent else 1
            has_grown = (readings and field in sizes) or size > _written_size(effect.term, {}, vocabulary)
            sizes[field] = size + readings * (sizes.get(field, 1) + 1)
            if has_grown and sizes[field] > MAX_EXPRESSION_SIZE:
                yield error(
                    "past_limit",
                    place.at(index),
                    f"With the effects before it written out, this has {sizes[field]:,} parts, "
                    f"past the limit of {MAX_EXPRESSION_SIZE}. Move it to an Effects step of its own.",
                )
                return


def _written_size(term: Term, sizes: Mapping[str, int], vocabulary: Vocabulary) -> int:
    """`sizes` has the size of what earlier effects gave to variables, by their fields."""
    if not isinstance(term, FIELD_READERS):
        return 1 + sum(_written_size(part, sizes, vocabulary) for part in parts_of(term))
    if term.field in vocabulary.formulas.extents and (formula := vocabulary.variables[term.ref.name].formula):
        return _written_size(formula, sizes, vocabulary)
    return sizes.get(term.field, 1)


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
