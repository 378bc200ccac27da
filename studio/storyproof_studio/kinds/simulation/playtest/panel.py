from collections.abc import Callable
from functools import partial, reduce

from PySide6.QtCore import QEvent
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QSplitter, QStackedWidget, QWidget

from storyproof.base.errors import StoryproofError
from storyproof.base.wording import counted
from storyproof.kinds.simulation.playtest.planner_view import PlannerView
from storyproof.kinds.simulation.playtest.run import WeeksRun
from storyproof.model.envelope import RESKINS
from storyproof.play.timeline import Run
from storyproof_studio.document.document import Document
from storyproof_studio.document.playtest_session import new_seed
from storyproof_studio.forms.pack_picker import PackPicker
from storyproof_studio.kinds.simulation.playtest.event_page import EventPage
from storyproof_studio.kinds.simulation.playtest.planner import PlannerWidget
from storyproof_studio.kinds.simulation.playtest.report import WeekReport
from storyproof_studio.kinds.simulation.playtest.state_dialog import StateDialog
from storyproof_studio.kinds.simulation.playtest.status import PlayerStatus
from storyproof_studio.kinds.simulation.session import SimulationSession
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import (
    STRETCH,
    EmptyState,
    boxed,
    button,
    chip,
    column,
    glyph,
    icon_button,
    label,
    named,
    row,
    rule,
    scrolling,
)
from storyproof_studio.widgets.dialogs import tell

_INVITATION = "Plan a week, live it and read what came of it. The game follows your edits."


class SimulationPlaytest(QStackedWidget):
    def __init__(self, document: Document, session: SimulationSession, do: Callable[[str], None]) -> None:
        """`do` runs one of the window's commands."""
        super().__init__()
        self._document, self._session = document, session
        self._idle = EmptyState(
            "calendar-week",
            _INVITATION,
            button("Play", session.start, "play", primary=True),
            button("Start from any week…", self.choose_start),
        )
        self._show_error = button("Go to the first error", session.reveal_error)
        self._without_pack = button("Play without the pack", lambda: session.switch_pack(""))
        self._blocked = EmptyState("alert-circle-outline", "", self._show_error, self._without_pack)
        self.standing, self.planner, self.scene, self.report = (
            PlayerStatus(),
            PlannerWidget(),
            EventPage(do),
            WeekReport(),
        )
        self._middle, self._scene_page = QStackedWidget(), scrolling(self.scene)
        self._middle.addWidget(self.planner)
        self._middle.addWidget(self._scene_page)
        split = QSplitter(childrenCollapsible=False)
        for part in (scrolling(self.standing), self._middle, self.report):
            split.addWidget(part)
        split.setSizes([2800, 8200, 4000])
        self.notice = named(label(), "About this game")
        self._notice_box = boxed(row(boxed(row(self.notice, margin=theme.GAP), "notice"), margin=theme.GAP))
        parts = column(self._tools(do), rule(), self._notice_box, split, spacing=0)
        parts.setStretchFactor(split, 1)
        self._game = boxed(parts)
        for page in (self._idle, self._blocked, self._game):
            self.addWidget(page)
        for source in (self.planner, self.scene):
            source.acted.connect(self.act)
        self.report.week_picked.connect(session.go_to_week)
        session.changed.connect(self._show_if_seen)
        session.moved.connect(self.take_focus)

    def _tools(self, do: Callable[[str], None]) -> QWidget:
        session = self._session
        self.week = named(label(font=theme.ui_font(1.25, bold=True), wrap=False), "The week")
        self.week.setMinimumWidth(self.week.fontMetrics().horizontalAdvance("Week 000 of 000"))
        self._back = (
            icon_button("skip-backward", "Back a week", partial(session.step_week, -1)),
            icon_button("step-backward", "Step back", partial(session.step, -1)),
        )
        self._on = (
            icon_button("step-forward", "Step forward", partial(session.step, 1)),
            icon_button("skip-forward", "Forward a week", partial(session.step_week, 1)),
        )
        self.seed = named(QLineEdit(session.seed), "Seed")
        self.seed.setMaximumWidth(72)
        self.seed.setToolTip("The same seed and the same plans always give the same game.")
        self.seed.editingFinished.connect(lambda: session.reseed(self.seed.text()))
        packs = PackPicker(self._document, session)
        packs.setMinimumContentsLength(18)
        tools = row(
            self.week,
            *self._back,
            *self._on,
            icon_button("restart", "Start again", session.start_again),
            icon_button("bookmark-plus-outline", "Save as a playtest", lambda: do("save_run")),
            icon_button("stop", "Stop playing", session.stop),
            chip("Start from any week…", self.choose_start, icon_name="calendar-start"),
            chip("Set values…", self.set_values, "Hidden ones are shown there too.", "tune-variant"),
            STRETCH,
            glyph("translate"),
            packs,
            label("  Seed ", "muted", wrap=False),
            self.seed,
            icon_button("dice-5-outline", "Try another seed", lambda: session.reseed(new_seed())),
            spacing=2,
        )
        tools.setContentsMargins(theme.PAD, theme.TIGHT, theme.GAP, theme.TIGHT)
        return boxed(tools)

    def act(self, action: str) -> None:
        if refusal := self._session.act(action):
            self.planner.refuse(refusal)
            self._document.notified.emit(refusal)

    def choose_start(self) -> None:
        if not self._document.checker.can_play:
            self._session.start()
            return
        try:
            dialog = StateDialog(self, self._session.unplayed().state, asks_week=True)
        except StoryproofError as error:
            tell(self, "The game cannot start", str(error))
            return
        if dialog.is_accepted():
            self._session.start_from(str(dialog.week) if dialog.week > 1 else None, dialog.edits)

    def set_values(self) -> None:
        if (run := self._session.weeks) and (dialog := StateDialog(self, run.state, False)).is_accepted():
            self._session.move(lambda run: reduce(Run.then, dialog.edits, run))

    def take_focus(self) -> None:
        """Leaves the focus alone while the tester is typing an amount."""
        wanted = self.planner if self._middle.currentWidget() is self.planner else self.scene
        if wanted.isVisible() and not wanted.isAncestorOf(self.window().focusWidget() or self):
            wanted.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        self._show_if_seen()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._show_if_seen()

    def _show_if_seen(self) -> None:
        if not self.isVisible():
            return
        session, errors = self._session, self._session.errors()
        self._show_error.setVisible(bool(errors))
        self._without_pack.setVisible(bool(session.packs and session.failure))
        if run := session.weeks:
            self._show_run(run)
        elif errors and not session.failure:
            then = "the game goes on from where it was" if session.run else "the game begins"
            words = f"The simulation has {counted(len(errors), 'error')}. Once that is mended, {then}."
            self._blocked.message.setText(words)
        else:
            self._blocked.message.setText(session.failure or self._document.checker.failure or "Checking…")
        self.setCurrentWidget(self._game if run else self._blocked if session.is_wanted else self._idle)

    def _show_run(self, run: WeeksRun) -> None:
        desk = PlannerView(run.state)
        state = desk.state
        self.week.setText(desk.teller.say("plan_title", number=state.week, total=desk.book.settings.weeks))
        self.standing.show_desk(desk)
        is_planning = not (state.events or state.outcome)
        (self.planner if is_planning else self.scene).show_desk(desk)
        self._middle.setCurrentWidget(self.planner if is_planning else self._scene_page)
        self.report.show_run(run, desk)
        self.seed.setText(run.seed)
        for tools, is_open in (
            (self._back, run.position > 0),
            (self._on, run.position < len(run.states) - 1),
        ):
            for tool in tools:
                tool.setEnabled(is_open)
        self.notice.setText(self._notice(run))
        self._notice_box.setVisible(bool(self.notice.text()))

    def _notice(self, run: WeeksRun) -> str:
        session = self._session
        lines = [session.remark]
        if run.is_hand_set:
            lines.append("Hand-set state: a player may never get here.")
        if session.draft:
            lines.append("This game has the draft in it, which is not in your simulation yet.")
        if session.content[RESKINS]:
            lines.append("This pack changes records, so this is another game than the source.")
        if run.blocked and run.position == len(run.states) - 1:
            steps = counted(len(run.events), "step")
            lines.append(f"The run stops after {run.position} of its {steps}. {run.blocked}")
        return " ".join(filter(None, lines))
