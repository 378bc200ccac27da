"""A story's playtest. The Playtest panel and the Debugger are two views of it."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from storyproof.expressions.conditions import FIELD_READERS
from storyproof.expressions.value_types import Held
from storyproof.kinds.story.playtest.debugger import Breakpoints
from storyproof.kinds.story.playtest.run import StoryRun, run_of, ways_taken
from storyproof.kinds.story.schema import VARIABLES
from storyproof.model.content import Content, Place
from storyproof.model.records import rewrite
from storyproof.play.timeline import Run, SetByHand
from storyproof.runtime.game import player_view
from storyproof.runtime.host import enter_action, set_action
from storyproof.runtime.playthrough import Playthrough
from storyproof_studio.document.live_checks import Checker
from storyproof_studio.document.timeline_session import TimelineSession
from storyproof_studio.kinds.story.selection import StorySelection, Trail


class StorySession(TimelineSession):
    breakpoints_changed = Signal()
    # A `Place`. The Playtest panel looks for the route, because that needs dialogs.
    place_requested = Signal(object)
    action_noun = "choice"
    _selection: StorySelection

    def __init__(self, checker: Checker, selection: StorySelection, parent: QObject) -> None:
        super().__init__(checker, selection, parent)
        self.breakpoints = Breakpoints()

    def stop(self) -> None:
        self._selection.set_trail(Trail())
        super().stop()

    def play_from_place(self, place: Place) -> None:
        """Plays a real route to where a node, a step or an inner choice runs."""
        self.place_requested.emit(place)

    def choose(self, number: int) -> None:
        """By its number on the stage, from 1."""
        offers = player_view(run.state).choices if (run := self.live_run) else ()
        if number <= len(offers) and offers[number - 1].enabled:
            self.move(lambda run: run.take(offers[number - 1].id))

    def set_value(self, name: str, value: Held) -> None:
        """A variable that the host game sets is set by a real action, and any other by hand."""
        if not (run := self.live_run) or run.state.inner.variables.get(name) == value:
            return
        if self.content[VARIABLES][name].set_by_game:
            self.move(lambda run: run.take(set_action(name, value)))
        else:
            self.move(lambda run: run.then(SetByHand(name, value)))

    def enter(self, node_id: str) -> None:
        """Starts a conversation at an entry node, as the host game would."""
        self.move(lambda run: run.take(enter_action(node_id)))

    def set_breakpoints(self, breakpoints: Breakpoints) -> None:
        self.breakpoints = breakpoints
        self.breakpoints_changed.emit()

    def follow_node_rename(self, old: str, new: str) -> None:
        self.run = self.run.renamed(old, new) if self.run else None
        self.branches = [run.renamed(old, new) for run in self.branches]
        if old in self.breakpoints.nodes:
            self.set_breakpoints(replace(self.breakpoints, nodes=self.breakpoints.nodes - {old} | {new}))

    def follow_variable_rename(self, old: str, new: str) -> None:
        def change(part: Any) -> Any:
            is_it = isinstance(part, FIELD_READERS) and part.field == f"var.{old}"
            return part.edited(field=f"var.{new}") if is_it else part

        self.run = self.run.with_variable_renamed(old, new) if self.run else None
        self.branches = [run.with_variable_renamed(old, new) for run in self.branches]
        conditions = tuple(rewrite(condition, change) for condition in self.breakpoints.conditions)
        self.set_breakpoints(replace(self.breakpoints, conditions=conditions))

    def _new_run(self, at: str | None) -> Run:
        return StoryRun(self.seed, at)

    def _replayed(self, content: Content, playthrough: Playthrough, stop_after: int | None) -> Run:
        """It also stops at a breakpoint on the way."""
        run = run_of(content, playthrough)
        end = run.position if stop_after is None else min(stop_after, run.position)
        hit = self.breakpoints.first_hit(content, run, 0, end)
        return run.go_to(end if hit is None else hit)

    def _trace(self, run: Run, follow: bool) -> None:
        self._selection.set_trail(Trail(run.state.inner.node, frozenset(ways_taken(self.content, run))))
        if follow:
            self._selection.node_shown.emit(run.state.inner.node)
