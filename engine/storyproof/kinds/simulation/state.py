"""Where a game stands. Nothing here is changed once it is made."""

from collections.abc import Mapping
from typing import NamedTuple

WON, OUT_OF_TIME = "won", "out_of_time"
# The values that no condition can ask about: warnings at work, and the time gained or lost for the week.
STRIKES, EXTRA_HOURS = "strikes", "extra_hours"

Values = Mapping[str, int]


def rest_field(table: str, key: str) -> str:
    """The value that holds the last week of a record's cooldown."""
    return f"rest.{table}.{key}"


class LedgerEntry(NamedTuple):
    """One line of a plan."""

    verb: str
    id: str = ""
    # How many times, or at the bank how many cents.
    count: int = 1  # type: ignore[assignment]


class Cause(NamedTuple):
    """A reason, and the record that it is about."""

    reason: str
    table: str = ""
    key: str = ""
    times: int = 1
    answer: str = ""


class ReportLine(NamedTuple):
    """One line of a week's report: each field that changed, and by how much. None is a hidden one."""

    cause: Cause
    changes: Mapping[str, int]


class Outcome(NamedTuple):
    is_won: bool
    # The failure's id, if it was one.
    failure: str = ""

    @property
    def id(self) -> str:
        return self.failure or (WON if self.is_won else OUT_OF_TIME)


class SimulationState(NamedTuple):
    seed: int
    values: Values
    job: str
    home: str
    plan: tuple[LedgerEntry, ...] = ()
    last_plan: tuple[LedgerEntry, ...] = ()
    # Of the week that was last ended, or that waits for an answer.
    report: tuple[ReportLine, ...] = ()
    # How many of its lines were there before the last action.
    told: int = 0
    # The first waits for an answer, and the rest are still to happen this week.
    events: tuple[str, ...] = ()
    # Each with the week that it is due.
    follow_ups: tuple[tuple[int, str], ...] = ()
    achievements: tuple[str, ...] = ()
    outcome: Outcome | None = None

    @property
    def week(self) -> int:
        return self.values["week"]

    @property
    def reported_week(self) -> int:
        return self.week if self.events or self.outcome else self.week - 1
