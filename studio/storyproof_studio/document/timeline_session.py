"""A playtest of a turn-based game. It has a timeline, and is replayed after each edit."""

from collections.abc import Callable
from dataclasses import replace
from typing import ClassVar

from PySide6.QtCore import QObject, Signal

from storyproof.base.errors import ContentError, StoryproofError
from storyproof.base.wording import counted
from storyproof.model.content import Content
from storyproof.model.envelope import RESKINS
from storyproof.model.findings import Finding
from storyproof.packs.pseudo import PSEUDO_PACKS
from storyproof.packs.schema import PACKS
from storyproof.packs.stack import apply_packs
from storyproof.play.suite import PlaytestResult
from storyproof.play.timeline import Run
from storyproof.runtime.playthrough import Playthrough
from storyproof.validation.validator import errors_in
from storyproof_studio.document.live_checks import Checker
from storyproof_studio.document.playtest_session import PlaytestSession
from storyproof_studio.document.selection import Selection

_MOST_BRANCHES = 12


class TimelineSession(PlaytestSession):
    # The tester moved. It is not emitted when the run is replayed after an edit.
    moved = Signal()
    # What one of the player's actions is called.
    action_noun: ClassVar[str]

    def __init__(self, checker: Checker, selection: Selection, parent: QObject) -> None:
        super().__init__(checker, parent)
        self._selection = selection
        self.run: Run | None = None
        # The timelines that the tester abandoned by going back and choosing again, latest first.
        self.branches: list[Run] = []
        self._takes_keys = True
        self._beginning: Callable[[Content], Run] | None = None
        checker.changed.connect(self._catch_up)

    @property
    def is_wanted(self) -> bool:
        return self.run is not None or self._beginning is not None

    @property
    def live_run(self) -> Run | None:
        """The run, unless errors in the project have paused it."""
        return (
            None
            if self.failure or (self._checker.is_current and not (self.draft or self._checker.can_play))
            else self.run
        )

    def errors(self) -> list[Finding]:
        """The errors that prevent play: the campaign's, then its packs'."""
        checker = self._checker
        in_packs = filter(None, map(checker.packs.obstacles.get, self.packs))
        return [*errors_in(checker.findings), *in_packs] if checker.is_current else []

    def reveal_error(self) -> None:
        for finding in self.errors()[:1]:
            self._selection.reveal(finding.place)

    def start(self, at: str | None = None) -> None:
        """Starting elsewhere than at the start gives a hand-set state, with every value as at the start."""
        if self._reskins() is None:
            self.packs = ()
        self._begin(lambda content: self._new_run(at).replayed_on(content), "")

    def start_again(self) -> None:
        self.start(self.run.start_node if self.run else None)

    def _new_run(self, at: str | None) -> Run:
        raise NotImplementedError

    def load(
        self,
        playthrough: Playthrough,
        remark: str = "",
        stop_after: int | None = None,
        pack_id: str = "",
        takes_keys: bool = True,
        draft: Content | None = None,
    ) -> None:
        """Plays to the end, or until `stop_after` events have happened."""
        self.draft = draft
        if pack_id:
            self.packs = (pack_id,)
        elif self._reskins() != playthrough.packs:
            self.packs = playthrough.packs
        self._begin(lambda content: self._replayed(content, playthrough, stop_after), remark, takes_keys)

    def _replayed(self, content: Content, playthrough: Playthrough, stop_after: int | None) -> Run:
        raise NotImplementedError

    def show_pack(self, pack_id: str) -> None:
        self.switch_pack(pack_id)
        self.began.emit() if self.is_wanted else self.start()

    def show_line(self, route: Playthrough, line: str, advice: str, pack_id: str) -> None:
        remark = f"A real route to {line}: {counted(len(route.actions), self.action_noun)}.{advice}"
        self.load(route, remark, pack_id=pack_id, takes_keys=False)

    def describe(self, playthrough: Playthrough) -> str:
        return self._length_text(playthrough) + ", from a hand-set state" * playthrough.is_hand_set

    def _length_text(self, playthrough: Playthrough) -> str:
        return counted(len(playthrough.actions), self.action_noun)

    def open_result(self, playthrough: Playthrough, result: PlaytestResult, remark: str) -> None:
        step = result.step
        stop_after = None if step is None else step + sum(edit.after <= step for edit in playthrough.edits)
        self.load(playthrough, remark, stop_after)

    def follow_draft(self, draft: Content) -> None:
        self.draft = draft
        self._catch_up()

    def switch_pack(self, pack_id: str) -> None:
        """The run continues from where it is."""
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
        if self.run and not all(pack in content[PACKS] or pack in PSEUDO_PACKS for pack in self.packs):
            self.packs = ()
        for error in (obstacles[pack] for pack in self.packs if pack in obstacles):
            raise ContentError(f"The pack has an error to mend first. {error.where}: {error.message}")
        return apply_packs(content, self.packs)

    def stop(self) -> None:
        self.run, self._beginning, self.branches, self.draft = None, None, [], None
        self.changed.emit()

    def move(self, change: Callable[[Run], Run]) -> None:
        if old := self.live_run:
            new = change(old)
            if old.events != new.events[: len(old.events)] and old.events:
                self.branches = [
                    old.go_to(len(old.events)),
                    *(run for run in self.branches if run.events != new.events),
                ][:_MOST_BRANCHES]
            self.remark = ""
            self._show(new, follow=True)

    def step(self, by: int) -> None:
        self.move(lambda run: run.go_to(run.position + by))

    def reseed(self, seed: str) -> None:
        self.seed = seed
        if self.run and seed != self.run.seed:
            self.run, self.remark = replace(self.run, seed=seed), ""
            self._catch_up()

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
        """Shows the run in the kind's editors. With `follow`, they scroll to where the player is."""
