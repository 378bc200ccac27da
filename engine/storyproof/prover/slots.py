"""A whole game state packed into one integer, and the simple ways in which a move changes it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from storyproof.base.limits import MAX_INT
from storyproof.expressions.tree import Ref
from storyproof.prover.domains import Domain

State = int
Change = Callable[[State], State]

_WIDE_BITS = 55
_WIDE = (1 << _WIDE_BITS) - 1


@dataclass(frozen=True, eq=False, slots=True)
class Slot:
    """The bits of one value's code. A fuzzy number also keeps its true value, in bits that no BDD sees."""

    ref: Ref
    domain: Domain
    shift: int
    width: int
    mask: int
    wide_shift: int | None

    def code(self, state: State) -> int:
        return (state & self.mask) >> self.shift

    def value(self, state: State) -> int:
        if self.wide_shift is None:
            return self.domain.value(self.code(state))
        return (state >> self.wide_shift & _WIDE) - MAX_INT

    @property
    def all_bits(self) -> int:
        return self.mask if self.wide_shift is None else self.mask | _WIDE << self.wide_shift

    def bits_for(self, value: int) -> int:
        wide = 0 if self.wide_shift is None else value + MAX_INT << self.wide_shift
        return self.domain.code(value) << self.shift | wide


class Layout:
    """Slots in the order of the BDD's levels. Level 0, at the top, is the state's highest code bit."""

    def __init__(self, domains: Mapping[Ref, Domain]) -> None:
        self.domains = dict(domains)
        self.bits = sum(max(domain.top.bit_length(), 1) for domain in domains.values())
        self.slots: dict[Ref, Slot] = {}
        shift = wide = self.bits
        for ref, domain in domains.items():
            width = max(domain.top.bit_length(), 1)
            shift -= width
            mask = (1 << width) - 1 << shift
            self.slots[ref] = Slot(ref, domain, shift, width, mask, wide if domain.is_fuzzy else None)
            wide += _WIDE_BITS * domain.is_fuzzy
        self.everything = (1 << self.bits) - 1

    def within(self, mask: int) -> list[Slot]:
        return [slot for slot in self.slots.values() if slot.mask & mask]


class Put(NamedTuple):
    slot: Slot
    value: int
    # Keeps it from comparing equal to a `Shift`.
    is_put: bool = True

    @property
    def mask(self) -> int:
        return self.slot.mask

    def change(self) -> Change:
        keep, bits = ~self.slot.all_bits, self.slot.bits_for(self.value)
        return lambda state: state & keep | bits


class Shift(NamedTuple):
    slot: Slot
    amount: int

    @property
    def mask(self) -> int:
        return self.slot.mask

    def change(self) -> Change:
        slot, amount, domain = self.slot, self.amount, self.slot.domain
        if slot.wide_shift is not None:
            keep = ~slot.all_bits
            return lambda state: (
                state & keep | slot.bits_for(min(max(slot.value(state) + amount, domain.low), domain.high))
            )
        mask, by, top = slot.mask, amount // domain.step << slot.shift, domain.top << slot.shift

        def add(state: State) -> State:
            old = state & mask
            new = old + by
            return state + by if 0 <= new <= top else state - old + (top if new > 0 else 0)

        return add
