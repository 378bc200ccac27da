"""Sums of money, written after one example: how 123456 cents look."""

import re
from typing import NamedTuple

from storyproof.base.wording import quoted

_EXAMPLE = re.compile(r"(\D*)(?:1(\D?)234(\D)56|123(\D?)456)(\D*)")


class Currency(NamedTuple):
    before: str
    thousands: str
    # Empty for a currency with no smaller coin, where a cent is one whole unit.
    point: str
    after: str

    def spell(self, cents: int, signed: bool = False) -> str:
        whole, part = divmod(abs(cents), 100) if self.point else (abs(cents), 0)
        digits = f"{whole:,}".replace(",", self.thousands) + (f"{self.point}{part:02}" if part else "")
        return f"{sign_of(cents, signed)}{self.before}{digits}{self.after}"


def sign_of(number: int, signed: bool) -> str:
    return "−" if number < 0 else "+" * signed


def currency_like(example: str) -> Currency | None:
    """Reads a currency from an example, such as `$1,234.56`, `1 234,56 лв.` or `¥123,456`."""
    found = _EXAMPLE.fullmatch(example)
    return found and Currency(found[1], found[2] or found[4] or "", found[3] or "", found[5])


def currency_problem(example: str) -> str | None:
    if currency_like(example):
        return None
    return f"Show how money looks with the sum 1,234.56, as in “1 234,56 €”, not {quoted(example)}."
