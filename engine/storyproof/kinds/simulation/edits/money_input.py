"""Sums of money as a designer types and reads them."""

import re

from storyproof.base.errors import EditError
from storyproof.expressions.conditions import (
    Comparison,
    Condition,
    Operation,
    Relation,
    Term,
    Value,
    fields_in,
)
from storyproof.kinds.simulation.messages import MESSAGES
from storyproof.kinds.simulation.money import Currency, currency_like
from storyproof.kinds.simulation.vocabulary import MONEY_FIELDS, RICHEST
from storyproof.model.content import STRINGS, Content
from storyproof.model.records import walk
from storyproof.text.messages import message

_SUM = re.compile(r"([0-9]*|[0-9]{1,3}(?:([.,'’])[0-9]{3})(?:\2[0-9]{3})*)(?:([.,])([0-9]{0,2}))?")


def currency_of(content: Content) -> Currency:
    return currency_like(message(content[STRINGS], "currency", MESSAGES)) or Currency("", "", ".", "")


def read_sum(currency: Currency, text: str) -> int:
    """In cents, with or without the currency's sign. A point or a comma may come before the cents."""
    bare = "".join(text.split()).replace("−", "-")
    for mark in (currency.before, currency.after):
        bare = bare.replace("".join(mark.split()), "", 1)
    found = _SUM.fullmatch(bare[bare.startswith(("-", "+")) :])
    whole, thousands, point, cents = found.groups("") if found else ("", "", "", "")
    is_in_doubt = thousands and thousands in (currency.point, point)
    if not (whole or cents) or is_in_doubt or (cents and not currency.point):
        raise EditError(f"Type a sum of money, such as {currency.spell(1250)}.")
    digits = re.sub(r"\D", "", whole) + (cents.ljust(2, "0") if currency.point else "")
    if len(digits) > 18 or int(digits) > RICHEST:
        raise EditError("That is more money than a game can hold.")
    return -int(digits) if bare.startswith("-") else int(digits)


def sums_in(condition: Condition | None) -> list[int]:
    """Gives the sums, in cents, that the condition compares money with."""
    sums: list[object] = []
    for _, part in walk(condition) if condition else ():
        if isinstance(part, Comparison) and part.field in MONEY_FIELDS:
            sums.append(part.value)
        elif isinstance(part, Relation) and not set(fields_in(part)).isdisjoint(MONEY_FIELDS):
            sums += [*_added_values(part.left), *_added_values(part.right)]
    return list(dict.fromkeys(example for example in sums if type(example) is int and example))


def _added_values(term: Term) -> list[object]:
    """A number that multiplies or divides money is no sum itself."""
    if isinstance(term, Operation) and term.op not in ("*", "/"):
        return [value for arg in term.args for value in _added_values(arg)]
    return [term.value] if isinstance(term, Value) else []
