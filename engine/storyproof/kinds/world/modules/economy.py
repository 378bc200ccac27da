"""Money. Only this module moves it, and it records every transfer in the books.

An act's `cost` is paid from the funds, and its `price` by the act's entities. An event's `cost` or `earns` is
booked under its `account`.
"""

from collections.abc import Iterable, Iterator
from typing import ClassVar

from storyproof.kinds.world.kernel.access import Draft, Now
from storyproof.kinds.world.kernel.acts import EVERY, Act, Refusal, act
from storyproof.kinds.world.kernel.module import Module, zeros
from storyproof.kinds.world.kernel.plan import Plan, Reading
from storyproof.kinds.world.kernel.state import Event
from storyproof.kinds.world.paths import Ints

FUNDS, BOOKS = "economy:funds", "economy:books"
# Each account is the net flow into the funds. The last two count the money that entities carry instead.
ACCOUNTS = ("sales", "building", "upkeep", "hiring", "wages", "incidents", "rewards", "brought", "taken_away")
# Sums are clamped here, because JSON numbers above it are not exact.
MOST_MONEY = 2**53


class Money(Module):
    name, title, purpose = "economy", "Money", "Funds, prices and costs."
    settings = "economy"
    readings: ClassVar = {"money": Reading("The funds"), "sales": Reading("All that guests have paid")}

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        assert plan.world.economy
        self.purse = purse_of(plan)
        self.state = {FUNDS: zeros() + plan.world.economy.funds, BOOKS: zeros(len(ACCOUNTS))}
        self.verbs = {"book": self._book, "pay": self._pay, "carry": self._carry}
        self.validators = {EVERY: self._check_funds}
        self.listeners = {EVERY: self._on_event}

    def read(self, now: Now, field: str, key: str) -> int:
        return int(now[FUNDS][0] if field == "money" else now[BOOKS][0])

    def _check_funds(self, now: Now, request: Act) -> Refusal | None:
        if (
            "price" in request.args
            and (is_short := now[self.purse][request.who] < request.args["price"]).any()
        ):
            return Refusal("cannot_afford", is_short)
        return (
            Refusal("cannot_afford")
            if request.args.get("cost") and request.args["cost"] > now[FUNDS][0]
            else None
        )

    def _on_event(self, now: Now, event: Event) -> Iterable[Act]:
        args, acts = event.args, []
        if "price" in args:
            acts.append(act("pay", event.who, amount=args["price"]))
        if "account" in args:
            acts.append(act("book", entry=args["account"], amount=args.get("earns", 0) - args.get("cost", 0)))
        if event.kind in ("spawned", "removed"):
            carried = int(now[self.purse][event.who].sum())
            is_new = event.kind == "spawned"
            acts.append(
                act(
                    "carry",
                    entry="brought" if is_new else "taken_away",
                    amount=carried if is_new else -carried,
                )
            )
        return acts

    def _book(self, draft: Draft, request: Act) -> Iterator[Event]:
        _add(draft.write(FUNDS), 0, request.args["amount"])
        return self._carry(draft, request)

    def _carry(self, draft: Draft, request: Act) -> Iterator[Event]:
        _add(draft.write(BOOKS), ACCOUNTS.index(request.args["entry"]), request.args["amount"])
        yield request.event("booked")

    def _pay(self, draft: Draft, request: Act) -> Iterator[Event]:
        draft.write(self.purse)[request.who] -= request.args["amount"]
        yield from self._book(draft, act("book", entry="sales", amount=int(request.args["amount"].sum())))
        yield request.event("paid")


def purse_of(plan: Plan) -> str:
    """Returns the name of the column that holds each entity's money."""
    assert plan.world.economy
    return f"resource.{plan.world.economy.currency}"


def _add(sums: Ints, index: int, amount: int) -> None:
    sums[index] = min(max(int(sums[index]) + amount, -MOST_MONEY), MOST_MONEY)
