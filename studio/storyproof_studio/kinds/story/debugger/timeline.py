"""The steps of the run, to jump between and branch from."""

from functools import partial

from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from storyproof.base.wording import counted
from storyproof.kinds.story.playtest.debugger import describe_event, run_on
from storyproof.model.content import Content
from storyproof.model.editor_state import node_title
from storyproof.play.timeline import Run, SetByHand, variable_set_by
from storyproof_studio.kinds.story.debugger.section import section
from storyproof_studio.kinds.story.session import StorySession
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import caption, icon_button
from storyproof_studio.widgets.icons import icon
from storyproof_studio.widgets.tables import Table


class Timeline(QWidget):
    def __init__(self, session: StorySession) -> None:
        super().__init__()
        self._session = session
        self._is_filling = False
        self._shown: tuple[object, ...] = ()
        self.steps = Table("Timeline")
        self.steps.currentItemChanged.connect(self._jump)
        self._branches = icon_button("source-branch", "Earlier branches")
        self._branches.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._list_branches)
        self._branches.setMenu(self._menu)
        onward = icon_button("fast-forward-outline", "Run on to a breakpoint", self._run_on)
        self.setLayout(section("Timeline", self.steps, self._branches, onward))

    def show_run(self, run: Run) -> None:
        content = self._session.content
        self._is_filling = True
        # Moving along it changes only which row is marked.
        if not self._shown or self._shown[0] is not run.states:
            self._shown = (run.states,)
            self.steps.clear()
            for position in range(len(run.states)):
                event = run.events[position - 1] if position else None
                forced = run.start_rolls if event is None else getattr(event, "rolls", ())
                mark = (
                    "pencil-outline"
                    if isinstance(event, SetByHand)
                    else "dice-5-outline"
                    if forced
                    else "circle-small"
                )
                self.steps.add_row(
                    [f"{position}. {_describe(content, run, position)}"], icon(mark, theme.MUTED)
                )
        if item := self.steps.topLevelItem(run.position):
            self.steps.setCurrentItem(item)
        self._is_filling = False
        self._branches.setEnabled(bool(self._session.branches))

    def _jump(self) -> None:
        if not self._is_filling and (position := self.steps.currentIndex().row()) >= 0:
            self._session.move(lambda run: run.go_to(position))

    def _run_on(self) -> None:
        self._session.move(lambda run: run_on(self._session.content, run, self._session.breakpoints))

    def _list_branches(self) -> None:
        content = self._session.content
        self._menu.clear()
        for branch in self._session.branches:
            title = node_title(content, branch.replayed_on(content).state.inner.node)
            self._menu.addAction(
                caption(f"{title}, after {counted(len(branch.events), 'step')}"),
                partial(self._resume, branch),
            )

    def _resume(self, branch: Run) -> None:
        self._session.move(lambda _: branch.replayed_on(self._session.content))


def _describe(content: Content, run: Run, position: int) -> str:
    state = run.states[position].inner
    title = node_title(content, state.node)
    if not position:
        return f"Start → {title}"
    words = describe_event(content, run, position)
    return words if variable_set_by(run.events[position - 1]) else f"{words} → {title}"
