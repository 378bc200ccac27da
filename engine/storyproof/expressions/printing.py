"""Terms as a writer types them: `coins >= 3 and not lamp`. Each parses back to the same meaning."""

from typing import assert_never

from storyproof.expressions.conditions import (
    AllOf,
    AnyOf,
    Comparison,
    Count,
    Exists,
    Not,
    Operation,
    Query,
    Read,
    Relation,
    Roll,
    Term,
    Value,
    parts_of,
)
from storyproof.expressions.dialect import DICE, Dialect
from storyproof.expressions.evaluation import ORDERINGS
from storyproof.expressions.tokens import SIGNS, spell_string, spell_value
from storyproof.expressions.tree import Operand
from storyproof.model.records import same

# How tightly each form binds. A part that binds less tightly than its place needs is put in brackets.
CHAIN, NEGATION, COMPARISON, SUM, PRODUCT, ATOM = range(6)


def print_condition(term: Term, dialect: Dialect, least: int = CHAIN) -> str:
    """Prints any term. It is put in brackets if it binds less tightly than `least`."""
    while isinstance(term, AllOf | AnyOf) and not term.raw_text and len(parts_of(term)) == 1:
        term = parts_of(term)[0]
    text, binding = (term.raw_text, CHAIN) if term.raw_text else _printed(term, dialect)
    return f"({text})" if binding < least else text


def print_against(term: Term, subject: str, dialect: Dialect, least: int = SUM) -> str:
    """Prints a term where a bare word could be either a value of the field `subject` or a variable."""
    if isinstance(term, Value) and not term.raw_text:
        return print_operand(term.value, subject, dialect)
    text = print_condition(term, dialect, least)
    is_ambiguous = isinstance(term, Read) and text == term.ref.name and dialect.is_value(text, subject)
    return f"var.{text}" if is_ambiguous else text


def print_operand(value: Operand, subject: str, dialect: Dialect) -> str:
    subject_type = dialect.type_of(subject)
    is_text = subject_type is not None and subject_type.name == "text"
    is_listed = subject_type is not None and value in subject_type.values
    if (
        isinstance(value, str)
        and not is_listed
        and (is_text or DICE.fullmatch(value) or not dialect.is_value(value, subject))
    ):
        return spell_string(value)
    return spell_value(value)


def _printed(term: Term, dialect: Dialect) -> tuple[str, int]:
    match term:
        case AllOf() | AnyOf():
            word, empty = (" and ", "true") if isinstance(term, AllOf) else (" or ", "false")
            parts = [print_condition(part, dialect, NEGATION) for part in parts_of(term)]
            return (word.join(parts), CHAIN) if parts else (empty, ATOM)
        case Not(not_=Comparison(operator="has_flag", value=str()) as inner) if not inner.raw_text:
            return _membership(inner, "not in", dialect), COMPARISON
        case Not():
            return f"not {print_condition(term.not_, dialect, NEGATION)}", NEGATION
        case Exists():
            return _query("exists", term.exists, dialect), ATOM
        case Count():
            return (
                f"{_query('count', term.count, dialect)} {SIGNS[term.operator]} {spell_value(term.value)}",
                COMPARISON,
            )
        case Comparison():
            return _comparison(term, dialect), COMPARISON
        case Relation():
            return _relation(term, dialect), COMPARISON
        case Value():
            return spell_string(term.value) if isinstance(term.value, str) else spell_value(term.value), ATOM
        case Read():
            return dialect.spell(term.field), ATOM
        case Roll():
            return f"{term.dice}d{term.sides}", ATOM
        case Operation():
            return _operation(term, dialect)
        case _:
            assert_never(term)


def _query(word: str, query: Query, dialect: Dialect) -> str:
    return f"{word}({spell_value(query.collection)} where {print_condition(query.where, dialect)})"


def _membership(comparison: Comparison, sign: str, dialect: Dialect) -> str:
    member = print_operand(comparison.value, comparison.field, dialect)
    return f"{member} {sign} {dialect.spell(comparison.field)}"


def _comparison(comparison: Comparison, dialect: Dialect) -> str:
    field, operator, value = comparison.field, comparison.operator, comparison.value
    alone = dialect.alone(field)
    if operator == alone.operator and same(value, alone.value):
        return dialect.spell(field)
    if operator == "has_flag" and isinstance(value, str):
        return _membership(comparison, "in", dialect)
    is_odd = (operator in ORDERINGS or operator in ("in", "not_in")) and isinstance(value, str)
    right = spell_string(str(value)) if is_odd else print_operand(value, field, dialect)
    return f"{dialect.spell(field)} {SIGNS[operator]} {right}"


def _relation(relation: Relation, dialect: Dialect) -> str:
    left, right = (print_condition(side, dialect, SUM) for side in (relation.left, relation.right))
    if relation.operator in ("in", "not_in") and isinstance(relation.right, Read):
        left = print_against(relation.left, relation.right.field, dialect)
    elif relation.operator not in ORDERINGS and isinstance(relation.left, Read):
        right = print_against(relation.right, relation.left.field, dialect)
    return f"{left} {SIGNS[relation.operator]} {right}"


def _operation(operation: Operation, dialect: Dialect) -> tuple[str, int]:
    op, args = operation.op, operation.args
    if op.isalpha() or not args:
        return f"{op}({', '.join(print_condition(arg, dialect) for arg in args)})", ATOM
    if len(args) == 1:
        inner = print_condition(args[0], dialect, ATOM)
        # Without brackets, the sign would be read as part of a number, or as `--`.
        return f"{op}({inner})" if inner[0].isdigit() or inner[0] == "-" else f"{op}{inner}", ATOM
    binding = SUM if op in ("+", "-") else PRODUCT
    rest = (print_condition(arg, dialect, binding + 1) for arg in args[1:])
    return f" {op} ".join((print_condition(args[0], dialect, binding), *rest)), binding
