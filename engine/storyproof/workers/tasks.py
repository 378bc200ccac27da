"""What a worker can be asked to do. Each task takes the content first."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from storyproof.expressions.conditions import Condition
from storyproof.kinds import is_simulation, is_world, kind_of
from storyproof.kinds.story.checks import check_story
from storyproof.kinds.story.checks.cache import CheckCache
from storyproof.kinds.story.kind import StoryKind
from storyproof.kinds.story.playtest.autoplay import Autoplay, autoplay
from storyproof.kinds.story.proving.unconverted import hedged_route
from storyproof.model.content import STRINGS, Content
from storyproof.model.editor_state import EDITOR_TABLES
from storyproof.model.findings import Finding
from storyproof.model.patch import Patch, replaced_entries
from storyproof.packs.findings import PackChecker, PackReport
from storyproof.packs.schema import without_packs
from storyproof.play.editions import Editions
from storyproof.play.suite import Suite, recorded, run_playtests
from storyproof.runtime.playthrough import PLAYTESTS, Playthrough
from storyproof.validation.report import Report, RouteResult
from storyproof.validation.validator import check_content, playable_campaign
from storyproof.workers import spelling

if TYPE_CHECKING:
    from storyproof.kinds.simulation.playtest.balance import Balance
    from storyproof.kinds.simulation.playtest.bot_games import BotTable, Tally
    from storyproof.kinds.simulation.playtest.bot_pool import Batch
    from storyproof.kinds.story.proving.prove import Prover
    from storyproof.kinds.world.playtest.frames import Frame, Order
    from storyproof.kinds.world.playtest.host import Host
    from storyproof.kinds.world.playtest.observation import Observations
    from storyproof.prover.fixpoint import Clock

_STORY = "The game"
_MOST_OF_A_SORT = 50
_SECONDS_TO_GLIMPSE = 10


def _plays_alike(old: Content, new: Content) -> bool:
    """A world's Tier 3 watches its playtests too."""
    unread = [STRINGS.name, *EDITOR_TABLES, *[PLAYTESTS.name] * (not is_world(new))]
    return Patch.between(old, new).touches_only(unread)


class Tasks:
    """The prover is imported when first needed, so that a worker which only checks starts quickly."""

    def __init__(self, news: Callable[..., None], pulse: Callable[[], None]) -> None:
        self._news, self._pulse = news, pulse
        self._told_at = 0.0
        self._memory = CheckCache()
        self._observations: Observations | None = None
        self._balance: tuple[Content, Balance] | None = None
        self._bot_table: BotTable | None = None
        self._checked, self._findings, self._packs = Content({}), list[Finding](), PackChecker()

    @cached_property
    def _prover(self) -> "Prover":
        from storyproof.kinds.story.proving.prove import Prover

        return Prover()

    def _progress(self, doing: str, share: float) -> None:
        self._pulse()
        if (now := time.monotonic()) > self._told_at + 0.05:
            self._told_at = now
            self._news(doing, share)

    def check(self, content: Content) -> list[Finding]:
        """An edit to a pack alone leaves the campaign's own findings as they were."""
        if any(replaced_entries(self._checked, own := without_packs(content))):
            is_story = isinstance(kind_of(own), StoryKind)
            self._findings = check_story(own, 2, self._memory) if is_story else check_content(own)
            self._checked = own
        return self._findings

    def check_all(
        self, content: Content, most: int | None = _MOST_OF_A_SORT
    ) -> tuple[list[Finding], PackReport]:
        findings = self.check(content)
        return findings, self._packs.report(content, findings, most)

    def misspelt(self, content: Content, locale: str, words: list[str]) -> set[str] | None:
        return spelling.misspelt(locale, words)

    def spellings(self, content: Content, locale: str, word: str) -> list[str]:
        return spelling.suggestions(locale, word)

    def prove(self, content: Content, budget: float, again: bool = False) -> Report:
        """Its news is the report so far."""
        if is_world(content):
            return self._observe(content, budget, again)
        if is_simulation(content):
            return self._watch_bots(content, budget, again)
        if again:
            self._prover.try_again()
        return self._prover.prove(content, budget, self._news, self._pulse)

    def _observe(self, content: Content, budget: float, again: bool) -> Report:
        """After an edit to names alone, it only words what it saw again."""
        from storyproof.kinds.world.playtest.observation import observe

        seen = self._observations
        if again or seen is None or not _plays_alike(seen.content, content):
            seen = self._observations = observe(content, budget, self._pulse)
        return Report(replace(seen, content=content).findings(), observed=seen.summary)

    def _watch_bots(self, content: Content, budget: float, again: bool) -> Report:
        from storyproof.kinds.simulation.playtest.bot_pool import TIER_3_RUNS, play_bots

        if again or self._balance is None or not _plays_alike(self._balance[0], content):
            played = play_bots(content, TIER_3_RUNS, progress=lambda *_: self._pulse(), seconds=budget)
            self._balance = content, played
        return Report(self._balance[1].findings(content), observed=self._balance[1].summary)

    def balance(
        self, content: Content, runs: int, seed: str, packs: Sequence[str] = (), styles: Sequence[str] = ()
    ) -> "Balance":
        """A simulation's autoplay, under the packs. For a comparison, call it for each and use `compare`."""
        from storyproof.kinds.simulation.playtest.bot_pool import play_bots
        from storyproof.kinds.simulation.playtest.bots import STYLES

        played = Editions(content, _STORY).under(packs)[0]
        return play_bots(played, runs, seed, styles or tuple(STYLES), self._progress)

    def bot_batch(self, content: Content, batch: "Batch") -> "Tally":
        from storyproof.kinds.simulation.playtest.bot_games import BotTable

        if self._bot_table is None or self._bot_table.book.content != content:
            self._bot_table = BotTable(content)
        return self._bot_table.tally(*batch)

    @cached_property
    def _host(self) -> "Host":
        from storyproof.kinds.world.playtest.host import Host

        return Host(self._pulse)

    def world(self, content: Content, order: "Order") -> "Frame":
        return self._host.carry_out(content, order)

    def world_so_far(self, content: Content) -> Playthrough:
        return self._host.run.as_playthrough()

    def record(self, content: Content, playthrough: Playthrough) -> Playthrough:
        pulse = partial(self._progress, "Recording the playtest", 0)
        pulse()
        return recorded(playable_campaign(content, _STORY), playthrough, pulse)

    def route(
        self, content: Content, node_id: str, condition: Condition | None, budget: float, for_shortest: float
    ) -> RouteResult:
        from storyproof.kinds.story.proving.node_routes import find_route

        found = find_route(content, node_id, condition, self._route_clock(content, budget), for_shortest)
        return hedged_route(content, found)

    def sighting(self, content: Content, key: str, budget: float) -> RouteResult:
        from storyproof.kinds.story.proving.line_routes import find_line

        if is_world(content) or is_simulation(content):
            return self._glimpse(content, key, min(budget, _SECONDS_TO_GLIMPSE))
        return hedged_route(content, find_line(content, key, self._route_clock(content, budget)))

    def _glimpse(self, content: Content, key: str, seconds: float) -> RouteResult:
        from storyproof.play.line_search import can_be_glimpsed, glimpse

        playable_campaign(content, _STORY)
        began = time.monotonic()

        def goes_on() -> bool:
            share = (time.monotonic() - began) / seconds
            self._progress("Playing until the line shows", min(share, 1))
            return share < 1

        if not can_be_glimpsed(content, key):
            return RouteResult()
        route = glimpse(content, key, goes_on)
        return RouteResult(
            route, reason="" if route else "None of the games that were tried showed this line."
        )

    def _route_clock(self, content: Content, budget: float) -> "Clock":
        from storyproof.prover.fixpoint import Clock

        playable_campaign(content, _STORY)
        clock: Clock = Clock(
            budget, lambda: self._progress("Looking for a route", 1 - clock.left / max(budget, 1))
        )
        return clock

    def cover(self, content: Content, budget: float) -> tuple[list[Playthrough], int]:
        """Also gives how many questions were left undecided."""
        from storyproof.kinds.story.proving.routes import playthrough_to
        from storyproof.prover.cover import covering_steps

        campaign = playable_campaign(content, _STORY)
        self._prover.try_again()
        report = self._prover.prove(
            content, budget, pulse=lambda: self._progress("Finding what can be reached", 0)
        )
        steps = covering_steps(self._prover.solver, self._progress)
        playthroughs: list[Playthrough] = []
        for step in steps:
            self._progress("Recording playtests", len(playthroughs) / len(steps))
            playthroughs.append(recorded(campaign, playthrough_to(content, step)))
        return playthroughs, len(report.proof["undecided"])

    def test(self, content: Content) -> Suite:
        return run_playtests(content, playable_campaign(content, _STORY), self._progress)

    def autoplay(self, content: Content, runs: int, seed: str) -> Autoplay:
        return autoplay(content, playable_campaign(content, _STORY), runs, seed, self._progress)
