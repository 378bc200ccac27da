"""What a kind does in a worker to test a campaign. A kind implements this in its `tasks.py`."""

import time
from collections.abc import Callable, Iterable
from typing import Generic, Protocol, TypeVar, cast

from storyproof.formats import Loss
from storyproof.model.content import STRINGS, Content, Place
from storyproof.model.editor_state import EDITOR_TABLES
from storyproof.model.findings import Finding
from storyproof.model.patch import Patch
from storyproof.play.line_search import find_line_in_play, needs_play
from storyproof.registry import kind_id_of, kind_of, load_part
from storyproof.validation.report import Report, RouteResult
from storyproof.validation.validator import check_content
from storyproof.workers.task import TaskContext

T = TypeVar("T")
_LINE_SEARCH_SECONDS = 10


class Testing(Protocol):
    # Whether Tier 3 is a proof, which finds traps. Otherwise it reports on sample runs.
    is_proved: bool

    def check(self, context: TaskContext, content: Content) -> list[Finding]:
        """Tiers 1 and 2, of one version after another."""
        return check_content(content)

    def tier_3(self, context: TaskContext, budget: float, again: bool) -> Report:
        """The news is the report so far. With `again`, it runs even if the game has not changed."""

    def overtime(self, content: Content) -> float:
        """The seconds that a worker is allowed beyond its budget, for work that cannot be cut short."""
        return 3

    def cut_short(self, report: Report, content: Content, reason: str) -> Report:
        """The report of a Tier 3 that did not finish."""

    def find_line(self, context: TaskContext, key: str, budget: float) -> RouteResult:
        """A game that ends where the line is shown."""

    def missing_logic(self, content: Content) -> Iterable[Loss]:
        """What an import could not convert, and so will be missing from any export."""
        return ()


def testing_of(content: Content) -> Testing:
    return cast(Testing, load_part(kind_id_of(content), "tasks"))


class SampledTesting(Testing):
    """For a kind that is tested by playing it, since it cannot be proved."""

    is_proved = False
    # Where a finding about the whole game is reported.
    rules_place: Place

    def cut_short(self, report: Report, content: Content, reason: str) -> Report:
        message = f"The runs were not finished. {reason}"
        unfinished = Finding(3, "warning", "undecided", message, self.rules_place)
        return Report([kind_of(content).located(content, unfinished)], observed="Not observed")

    def find_line(self, context: TaskContext, key: str, budget: float) -> RouteResult:
        context.campaign()
        began, seconds = time.monotonic(), min(budget, _LINE_SEARCH_SECONDS)

        def goes_on() -> bool:
            share = (time.monotonic() - began) / seconds
            context.progress("Playing until the line shows", min(share, 1))
            return share < 1

        if not needs_play(context.content, key):
            return RouteResult()
        route = find_line_in_play(context.content, key, goes_on)
        return RouteResult(
            route, reason="" if route else "None of the games that were tried showed this line."
        )


class LastRuns(Generic[T]):
    """The result of the last sample runs, which holds until an edit changes how the game plays."""

    def __init__(self, *unread: str) -> None:
        """The runs read neither these tables, nor the texts, nor the editor's tables."""
        self._unread = [STRINGS.name, *EDITOR_TABLES, *unread]
        self._last: tuple[Content, T] | None = None

    def get(self, content: Content, again: bool, run: Callable[[], T]) -> T:
        if again or not self._last or not Patch.between(self._last[0], content).touches_only(self._unread):
            self._last = content, run()
        return self._last[1]
