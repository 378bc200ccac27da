"""The run that is being playtested. The Playtest panel and the Debugger are two views of it."""

import secrets
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from storyproof.base.errors import ContentError, StoryproofError
from storyproof.expressions.conditions import Comparison
from storyproof.kinds.story.edits.changes import renamed_variable
from storyproof.kinds.story.playtest.debugger import Breakpoints
from storyproof.kinds.story.playtest.run import StoryRun, run_of
from storyproof.model.content import Content
from storyproof.model.envelope import RESKINS
from storyproof.model.findings import Finding
from storyproof.model.patch import Patch
from storyproof.model.records import rewrite
from storyproof.packs.pseudo import PSEUDO_PACKS
from storyproof.packs.schema import PACKS
from storyproof.packs.stack import apply_packs
from storyproof.play.timeline import Run
from storyproof.runtime.game import player_view
from storyproof.runtime.playthrough import Playthrough
from storyproof.validation.validator import errors_in
from storyproof_studio.document.live_checks import Checker
from storyproof_studio.document.selection import Selection, Trail

_MOST_BRANCHES = 12


def new_seed() -> str:
    return str(1000 + secrets.randbelow(9000))


class Playing(QObject):
    changed = Signal()
    # A run has been asked for, so its panel should come forward.
    began = Signal()
    # The tester moved, as against the run following an edit.
    moved = Signal()
    breakpoints_changed = Signal()

    def __init__(self, checker: Checker, selection: Selection, parent: QObject) -> None:
        super().__init__(parent)
        self._checker, self._selection = checker, selection
        self.run: Run | None = None
        # What the run was played on. It lags the document's content until that has passed Tier 1.
        self.content = checker.content
        self.packs: tuple[str, ...] = ()
        # The content with a draft applied, while that is being played instead.
        self.draft: Content | None = None
        self.seed = new_seed()
        self.remark = ""
        # Why a run that is wanted cannot start.
        self.failure = ""
        self.breakpoints = Breakpoints()
        # Timelines that the tester went back along and then left, the latest first.
        self.branches: list[Run] = []
        self._takes_keys = True
        self._beginning: Callable[[Content], Run] | None = None
        checker.changed.connect(self._catch_up)

    @property
    def is_wanted(self) -> bool:
        return self.run is not None or self._beginning is not None

    @property
    def live_run(self) -> Run | None:
        """The run, unless errors in the story have paused it."""
        return (
            None
            if self.failure or (self._checker.is_current and not (self.draft or self._checker.can_play))
            else self.run
        )

    def errors(self) -> list[Finding]:
        """Those that keep it from being played: the campaign's, then its packs'."""
        checker = self._checker
        in_packs = filter(None, map(checker.packs.obstacles.get, self.packs))
        return [*errors_in(checker.findings), *in_packs] if checker.is_current else []

    def reveal_error(self) -> None:
        for finding in self.errors()[:1]:
            self._selection.reveal(finding.place)

    def start(self, node_id: str | None = None) -> None:
        """At a node, the state is hand-set: every variable has its starting value."""
        if self._reskins() is None:
            self.packs = ()
        self._begin(lambda content: self._new_run(node_id).replayed_on(content), "")

    def start_again(self) -> None:
        self.start(self.run.start_node if self.run else None)

    def _new_run(self, at: str | None) -> Run:
        return StoryRun(self.seed, at)

    def load(
        self,
        playthrough: Playthrough,
        remark: str = "",
        stop_after: int | None = None,
        pack_id: str = "",
        takes_keys: bool = True,
        draft: Content | None = None,
    ) -> None:
        """It stops after so many events, or at a breakpoint on the way."""
        self.draft = draft
        if pack_id:
            self.packs = (pack_id,)
        elif self._reskins() != playthrough.packs:
            self.packs = playthrough.packs
        self._begin(lambda content: self._replayed(content, playthrough, stop_after), remark, takes_keys)

    def _replayed(self, content: Content, playthrough: Playthrough, stop_after: int | None) -> Run:
        run = run_of(content, playthrough)
        end = run.position if stop_after is None else min(stop_after, run.position)
        hit = self.breakpoints.first_hit(content, run, 0, end)
        return run.go_to(end if hit is None else hit)

    def set_draft(self, draft: Content | None) -> None:
        self.draft = draft
        self._catch_up()

    def switch_pack(self, pack_id: str) -> None:
        """The run goes on from where it is. Empty for the source."""
        self.packs, self.remark = (pack_id,) if pack_id else (), ""
        self._catch_up()

    def _reskins(self) -> tuple[str, ...] | None:
        try:
            return tuple(apply_packs(self._checker.content, self.packs)[RESKINS])
        except StoryproofError:
            return None

    def _playable(self) -> Content:
        content, obstacles = (
            self.draft or self._checker.content,
            {} if self.draft else self._checker.packs.obstacles,
        )
        if self.run and not all(each in content[PACKS] or each in PSEUDO_PACKS for each in self.packs):
            self.packs = ()
        for error in (obstacles[each] for each in self.packs if each in obstacles):
            raise ContentError(f"The pack has an error to mend first. {error.where}: {error.message}")
        return apply_packs(content, self.packs)

    def stop(self) -> None:
        self.run, self._beginning, self.branches, self.draft = None, None, [], None
        self._selection.set_trail(Trail())
        self.changed.emit()

    def move(self, change: Callable[[Run], Run]) -> None:
        if old := self.live_run:
            new = change(old)
            if old.events != new.events[: len(old.events)] and old.events:
                self.branches = [
                    old.go_to(len(old.events)),
                    *(each for each in self.branches if each.events != new.events),
                ][:_MOST_BRANCHES]
            self.remark = ""
            self._show(new, follow=True)

    def choose(self, number: int) -> None:
        """By its number on the stage, from 1."""
        offers = player_view(run.state).choices if (run := self.live_run) else ()
        if number <= len(offers) and offers[number - 1].enabled:
            self.move(lambda run: run.take(offers[number - 1].id))

    def step(self, by: int) -> None:
        self.move(lambda run: run.go_to(run.position + by))

    def reseed(self, seed: str) -> None:
        self.seed = seed
        if self.run and seed != self.run.seed:
            self.run, self.remark = replace(self.run, seed=seed), ""
            self._catch_up()

    def set_breakpoints(self, breakpoints: Breakpoints) -> None:
        self.breakpoints = breakpoints
        self.breakpoints_changed.emit()

    def follow(self, patch: Patch) -> None:
        """An edit to the content, before the checker has seen it."""
        if variable := renamed_variable(patch):
            self._follow_variable_rename(*variable)

    def follow_rename(self, old: str, new: str) -> None:
        self.run = self.run.renamed(old, new) if self.run else None
        self.branches = [each.renamed(old, new) for each in self.branches]
        if old in self.breakpoints.nodes:
            self.set_breakpoints(replace(self.breakpoints, nodes=self.breakpoints.nodes - {old} | {new}))

    def _follow_variable_rename(self, old: str, new: str) -> None:
        def change(part: Any) -> Any:
            is_it = isinstance(part, Comparison) and part.field == f"var.{old}"
            return part.edited(field=f"var.{new}") if is_it else part

        self.run = self.run.with_variable_renamed(old, new) if self.run else None
        self.branches = [each.with_variable_renamed(old, new) for each in self.branches]
        conditions = tuple(rewrite(each, change) for each in self.breakpoints.conditions)
        self.set_breakpoints(replace(self.breakpoints, conditions=conditions))

    def _begin(self, beginning: Callable[[Content], Run], remark: str, takes_keys: bool = True) -> None:
        self._takes_keys = takes_keys
        self.run, self._beginning, self.remark, self.branches = None, beginning, remark, []
        self.began.emit()
        self._catch_up()

    def _catch_up(self) -> None:
        if not self.is_wanted or (self.run and self._checker.is_busy):
            return
        self.failure = ""
        try:
            if self.draft or self._checker.can_play:
                content, beginning = self._playable(), self._beginning
                run = self.run.replayed_on(content) if self.run else beginning(content) if beginning else None
                assert run
                self.content, self._beginning = content, None
                self._show(run, follow=beginning is not None and self._takes_keys)
                return
        except StoryproofError as error:
            self.failure = str(error)
        self.changed.emit()

    def _show(self, run: Run, follow: bool) -> None:
        self.run, self.seed = run, run.seed
        self._trace(run, follow)
        self.changed.emit()
        if follow:
            self.moved.emit()

    def _trace(self, run: Run, follow: bool) -> None:
        self._selection.set_trail(Trail(run.state.inner.node, frozenset(run.ways_taken())))
        if follow:
            self._selection.node_shown.emit(run.state.inner.node)
