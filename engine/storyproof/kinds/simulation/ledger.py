"""A week in the making. Every change goes through here, and so is entered under its reason."""

from storyproof.kinds.simulation.rulebook import CompiledEffects, Rulebook
from storyproof.kinds.simulation.state import STRIKES, Cause, ReportLine, SimulationState, Values


def worth_of(values: Values) -> int:
    return values["money"] + values["savings"] - values["debt"] - values["arrears"]


class Ledger:
    def __init__(self, book: Rulebook, state: SimulationState, report: tuple[ReportLine, ...] = ()) -> None:
        self.book, self.before = book, state
        self.values, self.job, self.home = dict(state.values), state.job, state.home
        self.follow_ups, self.lines = list(state.follow_ups), list(report)
        self._fields = book.fields
        self._changes: dict[str, int] = {}
        self._cause: Cause | None = None

    def tell(self, reason: str, table: str = "", key: str = "", times: int = 1, answer: str = "") -> None:
        """Starts a line of the report, for the changes that follow."""
        self._cause, self._changes = None, {}
        self.lines.append(ReportLine(Cause(reason, table, key, times, answer), self._changes))

    def because(self, reason: str, table: str = "", key: str = "") -> None:
        """Likewise, but the line is left out unless something that a player can see changes."""
        self._cause, self._changes = Cause(reason, table, key), {}

    def add(self, field: str, amount: int) -> None:
        """The result is clamped to the field's range."""
        initial, low, high, _, _, is_hidden = self._fields[field]
        old = self.values[field]
        new = old + amount
        new = low if new < low else high if new > high else new
        if new != old:
            self.values[field] = bool(new) if type(initial) is bool else new
            if not is_hidden:
                if self._cause:
                    self.lines.append(ReportLine(self._cause, self._changes))
                    self._cause = None
                self._changes[field] = self._changes.get(field, 0) + new - old

    def pay(self, cents: int) -> None:
        """Any part that the player cannot pay becomes debt."""
        if (short := cents - self.values["money"]) > 0:
            self.add("money", short - cents)
            self.add("arrears", short)
        elif cents:
            self.add("money", -cents)

    def apply(self, doing: CompiledEffects, times: int = 1) -> None:
        if doing.money:
            self.pay(-doing.money * times)
        for field, amount in doing.shifts:
            self.add(field, amount * times)
        if doing.job is not None:
            self.take_job(doing.job)
        if doing.home:
            self.move(doing.home)

    def take_job(self, job: str) -> None:
        """An empty id leaves the player with no job."""
        if job != self.job:
            self._swap("job", self.job, job)
            self.job, wage = job, self.book.jobs[job].record.wage if job else 0
            self.values.update({"employed": bool(job), "wage": wage, "weeks_in_job": 0, STRIKES: 0})

    def move(self, home: str) -> None:
        if home != self.home:
            self._swap("home", self.home, home)
            self.home = home

    def _swap(self, prefix: str, old: str, new: str) -> None:
        for key, by in ((old, -1), (new, 1)):
            if key:
                self.add(f"{prefix}.{key}", by)

    def current(self) -> Values:
        """Gives the values, brought up to date so that a condition can be tested on them."""
        self.values["worth"] = worth_of(self.values)
        return self.values

    def state(self) -> SimulationState:
        return self.before._replace(
            values=self.current(),
            job=self.job,
            home=self.home,
            report=tuple(self.lines),
            follow_ups=tuple(self.follow_ups),
        )
