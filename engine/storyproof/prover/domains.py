"""The finite range of codes that stands for a number's values."""

import math
from collections.abc import Collection
from dataclasses import dataclass

from storyproof.base.limits import MAX_INT
from storyproof.model.records import Scalar
from storyproof.prover.intervals import Between, between

_SMALL_RANGE = 255
EXACT_CODES = 4096
_MOST_MARGIN = 1024
_COMPUTED_MARGIN = 64
# Below this, reaching ±2^53 takes millions of moves, and the number is taken to have no limit.
_HUGE = 2**30


@dataclass(frozen=True)
class Domain:
    """Code c is the value `base + c * step`. A cut end also stands for every value beyond it."""

    top: int
    base: int = 0
    step: int = 1
    cut_below: bool = False
    cut_above: bool = False
    # Whether a value can come back from beyond a cut end. Only then does the cut lose anything.
    is_fuzzy: bool = False
    low: int = -MAX_INT
    high: int = MAX_INT
    # For what is no number: its values, in the order of their codes.
    names: tuple[Scalar, ...] = ()

    def code(self, value: int) -> int:
        return min(max((value - self.base) // self.step, 0), self.top)

    def value(self, code: int) -> int:
        return self.base + code * self.step

    def scalar(self, number: int) -> Scalar:
        """What a number in this domain stands for."""
        return self.names[number] if self.names else number

    def number(self, value: Scalar) -> int:
        return self.names.index(value) if self.names else min(max(int(value), self.low), self.high)

    def is_exact(self, code: int) -> bool:
        return not (code == 0 and self.cut_below) and not (code == self.top and self.cut_above)

    def meaning(self, code: int) -> Scalar | Between:
        """The value that a code stands for, or at a cut end, the values."""
        value = self.value(code)
        if self.is_exact(code):
            return self.scalar(value)
        low = self.low if code == 0 and self.cut_below else value
        values: int | Between = between(low, self.high if code == self.top and self.cut_above else value)
        return values

    def code_for(self, value: Scalar | Between) -> int | Between:
        """A range of codes is widened to the nearest change of sign, so that there are few of them."""
        if not isinstance(value, Between):
            return self.code(self.number(value))
        low, high = (self.code(self.number(end)) for end in (value.low, value.high))
        if low == high:
            return low
        stops = (0, *map(self.code, (-1, 0, 1)), self.top)
        return Between(
            max(stop for stop in stops if stop <= low), min(stop for stop in stops if stop >= high)
        )


FLAG = Domain(1, names=(False, True))


def computed_domain(
    low: int | None, high: int | None, marks: Collection[int], constants: Collection[int]
) -> Domain:
    """For a number that takes part in arithmetic, which may move it anywhere.

    The window holds as many of `marks` as is cheap. It always holds the `constants` that the number is
    compared with, because a cut end must be on one side of each.
    """
    least, most = -MAX_INT if low is None else low, MAX_INT if high is None else high
    base, end = least, most
    if most - least > EXACT_CODES:
        inside = [min(max(mark, least), most) for mark in marks]
        base = max(min(inside) - _COMPUTED_MARGIN, least)
        widest = max([base + EXACT_CODES, *(constant + _COMPUTED_MARGIN for constant in constants)])
        end = min(max(inside) + _COMPUTED_MARGIN, most, widest)
    return Domain(end - base, base, 1, least < base, end < most, (base, end) != (least, most), least, most)


def number_domain(
    low: int | None,
    high: int | None,
    starts: Collection[int],
    amounts: Collection[int],
    constants: Collection[int],
) -> Domain:
    """For a number that is set to `starts`, changed by `amounts` and compared with `constants`."""
    if low is not None and high is not None and high - low <= _SMALL_RANGE:
        return Domain(high - low, low, low=low, high=high)
    if max(map(abs, (*starts, *amounts))) >= _HUGE:
        low, high = -MAX_INT if low is None else low, MAX_INT if high is None else high
    rise, fall = (
        sum(amount for amount in amounts if amount > 0),
        -sum(amount for amount in amounts if amount < 0),
    )
    least, most = low if fall else min(starts), high if rise else max(starts)
    anchor = min(starts)
    step = math.gcd(*amounts, *(mark - anchor for mark in (*starts, least, most) if mark is not None)) or 1

    def margin(back: int) -> int:
        """Wider than a story with no loop can come back from. Rounded, so that edits seldom move it."""
        return step * (min(1 << (2 * back // step).bit_length(), _MOST_MARGIN) if back else 1)

    marks = (*starts, *constants)
    base = min(marks) - (min(marks) - anchor) % step - margin(rise)
    end = max(marks) + (anchor - max(marks)) % step + margin(fall)
    if rise and fall and least is not None and most is not None and (most - least) // step <= EXACT_CODES:
        base, end = least, most
    cut_below, cut_above = least is None or least < base, most is None or most > end
    base = base if least is None else max(base, least)
    end = end if most is None else min(end, most)
    is_fuzzy = bool(rise and fall) and (cut_below or cut_above)
    bounds = -MAX_INT if low is None else low, MAX_INT if high is None else high
    return Domain((end - base) // step, base, step, cut_below, cut_above, is_fuzzy, *bounds)
