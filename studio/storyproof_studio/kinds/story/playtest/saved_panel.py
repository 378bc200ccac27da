"""A story's saved playtests, which can be written automatically and checked for coverage."""

from PySide6.QtWidgets import QWidget

from storyproof.base.wording import counted
from storyproof.editing.playtests import replace_coverage
from storyproof.kinds.story.proving.coverage_gaps import Gaps
from storyproof.kinds.story.tasks import cover_choices
from storyproof.play.suite import Suite
from storyproof.workers.proving import DEFAULT_BUDGET
from storyproof_studio.playtests.panel import INVITATION, Playtests
from storyproof_studio.widgets.controls import EmptyState, button, chip

_COVER = "Write playtests for every choice"
_MOST_GAPS = 5


class StoryPlaytests(Playtests):
    def cover(self) -> None:
        if answer := self._document.ask_worker(self, "Writing playtests", cover_choices(DEFAULT_BUDGET)):
            playthroughs, undecided = answer
            self._document.edit("Write playtests", replace_coverage, playthroughs)
            doubt = " Some questions are undecided, so choices may be left out." if undecided else ""
            self._document.notified.emit(f"Wrote {counted(len(playthroughs), 'playtest')}.{doubt}")
            self.replay_all()

    def _own_tools(self) -> list[QWidget]:
        tip = "It takes the place of the last set that was written this way."
        return [chip(_COVER, self.cover, tip, "auto-fix")]

    def _empty_page(self) -> QWidget:
        return EmptyState("", f"{INVITATION}, or:", button(_COVER, self.cover, "auto-fix"))

    def _summary_text(self, suite: Suite) -> str:
        proving = self._document.proving
        gaps = Gaps(self._document.content, suite, proving.report if proving.is_current else None)
        missed = f"\nNot covered: {', '.join(lines)}." if (lines := gaps.lines(_MOST_GAPS)) else ""
        return f"{suite.summary} {gaps.verdict}".strip() + missed
