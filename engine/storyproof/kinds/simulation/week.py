"""A week, resolved in its one order as far as its events."""

from storyproof.kinds.simulation.events import due_events, go_on
from storyproof.kinds.simulation.ledger import Ledger
from storyproof.kinds.simulation.plan import BANK_VERBS, Planner, in_order
from storyproof.kinds.simulation.state import EXTRA_HOURS, STRIKES, LedgerEntry, SimulationState

# The reason, the account, and which way a cent moves it and the money in hand.
_BANKING = {
    "withdraw": ("withdrew", "savings", -1, 1),
    "borrow": ("borrowed", "debt", 1, 1),
    "repay": ("repaid", "debt", -1, -1),
    "save": ("saved", "savings", 1, -1),
}


def end_week(planner: Planner) -> SimulationState:
    week = until_events(planner)
    return go_on(week, due_events(week))


def until_events(planner: Planner) -> Ledger:
    """The part of the week in which chance has no say."""
    plan, job = in_order(planner.plan), planner.state.job
    week = Ledger(planner.book, planner.state._replace(plan=(), last_plan=tuple(plan), told=0))
    week.values.update({EXTRA_HOURS: 0, "shifts": planner.counts.get(("work", ""), 0)})
    _bank(week, plan)
    _pay_fares(week, [key for key in week.book.places if key in planner.places and key != planner.workplace])
    for entry in plan:
        _carry_out(week, entry, planner.terms(entry.verb, entry.id).price * entry.count, job)
    _pay_wages(week, job)
    _pay_fares(week, [key for key in planner.places if key == planner.workplace])
    _settle_job(week, plan, job)
    _pay_rent_and_arrears(week)
    _add_interest(week)
    _use_belongings(week)
    _drift(week)
    return week


def _bank(week: Ledger, plan: list[LedgerEntry]) -> None:
    for verb, _, cents in plan:
        if verb in BANK_VERBS:
            reason, account, there, here = _BANKING[verb]
            week.tell(reason)
            week.add("money", here * cents)
            week.add(account, there * cents)


def _pay_fares(week: Ledger, places: list[str]) -> None:
    for key in places:
        week.because("travelled", "places", key)
        week.pay(week.book.places[key].record.fare)


def _carry_out(week: Ledger, entry: LedgerEntry, price: int, job: str) -> None:
    book, (verb, key, times) = week.book, entry
    if verb == "do":
        activity = book.activities[key]
        week.tell("did", "activities", key, times)
        week.pay(price)
        week.apply(activity.doing, times)
        week.values[f"done.{key}"] += times
        week.values[activity.rest] = week.values["week"] + activity.record.cooldown
    elif verb == "work":
        week.tell("worked", "jobs", job, times)
        week.apply(book.jobs[job].doing, times)
    elif verb == "study":
        week.tell("studied", "courses", key, times)
        week.pay(price)
        week.add(f"lessons.{key}", times)
        week.apply(book.courses[key].doing, times)
        if week.values[f"lessons.{key}"] == book.courses[key].record.lessons:
            week.tell("graduated", "courses", key)
            week.add("courses", 1)
            week.values[f"course.{key}"] = True
            week.apply(book.rewards[key])
    elif verb in ("buy", "repair"):
        week.tell("bought" if verb == "buy" else "mended", "items", key)
        week.pay(price)
        week.add(f"item.{key}", 100)
    elif verb == "move":
        week.tell("moved", "homes", key)
        week.pay(price)
        week.move(key)


def _pay_wages(week: Ledger, job: str) -> None:
    if job:
        week.because("wages", "jobs", job)
        week.add("money", week.values["shifts"] * week.book.jobs[job].record.wage)


def _settle_job(week: Ledger, plan: list[LedgerEntry], job: str) -> None:
    verb, wanted, _ = plan[-1] if plan else LedgerEntry("")
    if verb == "apply":
        week.tell("hired", "jobs", wanted)
        week.take_job(wanted)
    elif job and week.job == job:
        if verb == "quit":
            week.tell("resigned", "jobs", job)
            week.take_job("")
        else:
            _review(week, job)


def _review(week: Ledger, job: str) -> None:
    record, values = week.book.jobs[job].record, week.values
    if values["shifts"] < record.min_shifts:
        values[STRIKES] += 1
        is_fired = values[STRIKES] > record.warnings
        week.tell("fired" if is_fired else "warned", "jobs", job)
        week.take_job("" if is_fired else job)
        return
    values[STRIKES] = 0
    values["weeks_in_job"] = min(values["weeks_in_job"] + 1, week.book.fields["weeks_in_job"].high)
    step = record.promotion
    above = step.job if step and values["weeks_in_job"] >= step.weeks else None
    if above and week.book.jobs[above].test(week.current()):
        week.tell("promoted", "jobs", above)
        week.take_job(above)


def _pay_rent_and_arrears(week: Ledger) -> None:
    home, values = week.book.homes[week.home].record, week.values
    week.because("rent", "homes", week.home)
    week.pay(home.rent)
    if paid := min(values["money"], values["arrears"]):
        week.tell("arrears_paid")
        week.add("money", -paid)
        week.add("arrears", -paid)
    if not values["arrears"]:
        values["weeks_behind"] = 0
        return
    week.because("late_fee")
    week.add("arrears", values["arrears"] * week.book.settings.arrears_rate // 10_000)
    week.add("weeks_behind", 1)
    if home.evicts_to and values["weeks_behind"] > home.grace:
        week.tell("evicted", "homes", home.evicts_to)
        week.move(home.evicts_to)
        week.add("weeks_behind", -values["weeks_behind"])


def _add_interest(week: Ledger) -> None:
    settings = week.book.settings
    week.because("interest")
    week.add("savings", week.values["savings"] * settings.savings_rate // 10_000)
    week.add("debt", week.values["debt"] * settings.debt_rate // 10_000)


def _use_belongings(week: Ledger) -> None:
    week.because("lived", "homes", week.home)
    week.apply(week.book.homes[week.home].doing)
    owned = [item for key, item in week.book.items.items() if week.values[f"item.{key}"]]
    for item in owned:
        week.because("owned", "items", item.id)
        week.apply(item.doing)
    owned = [item for item in owned if week.values[f"item.{item.id}"]]
    week.because("wear")
    for item in owned:
        week.add(f"item.{item.id}", -item.record.wear)
    for item in owned:
        if not week.values[f"item.{item.id}"]:
            week.tell("wore_out", "items", item.id)


def _drift(week: Ledger) -> None:
    week.because("drift")
    week.apply(week.book.drift)
    for need in [
        record for key, record in week.book.needs.items() if week.values[f"var.{key}"] < record.record.low
    ]:
        week.tell("ran_low", "needs", need.id)
        week.apply(need.doing)
