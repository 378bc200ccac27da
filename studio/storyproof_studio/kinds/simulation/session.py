"""A simulation's playtest, which goes by weeks."""

from storyproof.base.wording import counted
from storyproof.kinds.simulation.actions import END_WEEK
from storyproof.kinds.simulation.playtest.run import WeeksRun, weeks_run_of
from storyproof.kinds.simulation.rulebook import lasting_name
from storyproof.kinds.simulation.schema import TABLES
from storyproof.kinds.simulation.state import WON
from storyproof.model.content import Content, Place
from storyproof.model.patch import Patch
from storyproof.play.timeline import Chose, Event, Run, state_after
from storyproof.runtime.playthrough import Playthrough
from storyproof_studio.document.timeline_session import TimelineSession


class SimulationSession(TimelineSession):
    action_noun = "move"

    @property
    def weeks(self) -> WeeksRun | None:
        """The live run."""
        return run if isinstance(run := self.live_run, WeeksRun) else None

    def unplayed(self) -> WeeksRun:
        """A new game, beside the one being played. The content must have passed Tier 1."""
        return WeeksRun(self.seed).replayed_on(self._playable())

    def start_from(self, week: str | None, edits: tuple[Event, ...]) -> None:
        self._begin(lambda content: WeeksRun(self.seed, week, events=edits).replayed_on(content), "")

    def start_again(self) -> None:
        """Restarts from the chosen week and state, if the tester chose any."""
        if isinstance(run := self.run, WeeksRun):
            self.start_from(run.start_node, run.events[: run.hand_set_start])
        else:
            self.start()

    def act(self, action: str) -> str:
        """Returns the reason if the action is refused, and then leaves the timeline unchanged."""
        if self.weeks and isinstance(refusal := state_after(self.weeks.state, Chose(action)), str):
            return refusal
        self.move(lambda run: run.take(action))
        return ""

    def go_to_week(self, week: int) -> None:
        """Goes to the start of the week, or as near as the timeline reaches."""
        if run := self.weeks:
            starts = run.go_to(len(run.events)).week_starts()
            reached = (at for at, state in starts if state.week + bool(state.outcome) >= week)
            position = max(next(reached, len(run.states) - 1), run.hand_set_start)
            self.move(lambda run: run.go_to(position))

    def step_week(self, by: int) -> None:
        """A step back goes first to the start of the current week."""
        if run := self.weeks:
            week = run.state.inner.week + run.state.ended
            self.go_to_week(week + max(by, 0))
            if by < 0 and self.run and self.run.position >= run.position:
                self.go_to_week(week - 1)

    def follow_renames(self, patch: Patch) -> None:
        for table in TABLES:
            gone = [entry for entry in patch.entries if entry.table == table and entry.after is None]
            new = [entry for entry in patch.entries if entry.table == table and entry.before is None]
            is_rename = len(gone) == len(new) == 1 and lasting_name(gone[0].before) == lasting_name(
                new[0].after
            )
            if is_rename and isinstance(self.run, WeeksRun):
                self.run = self.run.with_record_renamed(Place(table, gone[0].key), new[0].key)

    def _new_run(self, at: str | None) -> Run:
        return WeeksRun(self.seed, at)

    def _replayed(self, content: Content, playthrough: Playthrough, stop_after: int | None) -> Run:
        run = weeks_run_of(content, playthrough)
        return run if stop_after is None else run.go_to(stop_after)

    def _length_text(self, playthrough: Playthrough) -> str:
        weeks = counted(sum(action.id == END_WEEK for action in playthrough.actions), "week")
        state = (playthrough.expect or {}).get("state")
        outcome = state.get("outcome") if isinstance(state, dict) else None
        return weeks + ("" if not outcome else ", won" if outcome == WON else ", lost")
