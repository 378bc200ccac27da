from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QStackedWidget, QWidget

from storyproof.base.wording import counted, quoted
from storyproof.kinds.story.schema import NODES
from storyproof.model.editor_state import node_title
from storyproof.model.envelope import RESKINS
from storyproof.play.timeline import Run
from storyproof.validation.validator import errors_in
from storyproof_studio.document.playtest_session import new_seed
from storyproof_studio.forms.pack_picker import PackPicker
from storyproof_studio.kinds.story.document import StoryDocument
from storyproof_studio.kinds.story.playtest.host_menu import host_button
from storyproof_studio.kinds.story.playtest.stage import Stage
from storyproof_studio.kinds.story.playtest.tester_commands import play_from_place
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import (
    STRETCH,
    EmptyState,
    boxed,
    button,
    column,
    glyph,
    icon_button,
    label,
    row,
    rule,
)

_INVITATION = "Play the story here, and watch your path light up in the graph. The run follows your edits."


class Playtest(QStackedWidget):
    def __init__(self, document: StoryDocument, do: Callable[[str], None]) -> None:
        """`do` runs one of the window's commands."""
        super().__init__()
        self._document = document
        self._session = session = document.playtest
        self._from_selected = button("Play from the selected node", lambda: do("play_here"))
        self._idle = EmptyState(
            "play-circle-outline",
            _INVITATION,
            button("Play", session.start, "play", primary=True),
            self._from_selected,
        )
        self._show_error = button("Go to the first error", session.reveal_error)
        self._without_pack = button("Play without the pack", lambda: session.switch_pack(""))
        self._blocked = EmptyState("alert-circle-outline", "", self._show_error, self._without_pack)
        self.stage = Stage()
        self.stage.chosen.connect(lambda action: session.move(lambda run: run.take(action)))
        self.seed = QLineEdit(session.seed)
        self.seed.setMaximumWidth(72)
        self.seed.setAccessibleName("Seed")
        self.seed.setToolTip("The same seed and the same choices always give the same game.")
        self.seed.editingFinished.connect(lambda: session.reseed(self.seed.text()))
        self._back = icon_button("step-backward", "Step back", lambda: session.step(-1))
        tools = row(
            self._back,
            icon_button("restart", "Start again", session.start_again),
            icon_button("pencil-outline", "Edit this node", self._edit_current),
            icon_button("bug-outline", "Open the debugger", lambda: do("debug")),
            icon_button("bookmark-plus-outline", "Save as a playtest", lambda: do("save_run")),
            icon_button("clipboard-text-outline", "Copy as bug report", lambda: do("copy_report")),
            icon_button("stop", "Stop playing", session.stop),
            STRETCH,
            label("Seed ", "muted", wrap=False),
            self.seed,
            icon_button("dice-5-outline", "Try another seed", lambda: session.reseed(new_seed())),
            spacing=1,
        )
        language = row(
            glyph("translate"), PackPicker(document, session), host_button(session), spacing=theme.TIGHT
        )
        self.notice = label()
        self._notice_box = boxed(row(boxed(row(self.notice, margin=theme.GAP), "notice"), margin=theme.GAP))
        self._game: QWidget = boxed(
            column(
                column(tools, language, margin=theme.TIGHT + 2, spacing=2),
                rule(),
                self._notice_box,
                self.stage,
                spacing=0,
            )
        )
        for page in (self._idle, self._blocked, self._game):
            self.addWidget(page)
        session.changed.connect(self._show)
        session.place_requested.connect(lambda place: play_from_place(self.window(), document, place))
        session.moved.connect(self._take_keys)
        document.selection.changed.connect(self._show_selection)
        self._show_selection()

    def _show(self) -> None:
        session, checker = self._session, self._document.checker
        errors = errors_in(checker.findings) if checker.is_current else []
        self._show_error.setVisible(bool(self._session.errors()))
        self._without_pack.setVisible(bool(session.packs and session.failure))
        if run := session.live_run:
            self.stage.show_run(run)
            self.seed.setText(run.seed)
            self._back.setEnabled(run.position > 0)
            self.notice.setText(self._notice(run))
            self._notice_box.setVisible(bool(self.notice.text()))
        elif errors:
            then = "the run goes on from where it was" if session.run else "the game begins"
            self._blocked.message.setText(
                f"The story has {counted(len(errors), 'error')}. Once that is mended, {then}."
            )
        else:
            self._blocked.message.setText(session.failure or checker.failure or "Checking the story…")
        self.setCurrentWidget(self._game if run else self._blocked if session.is_wanted else self._idle)

    def _take_keys(self) -> None:
        """Takes the keyboard focus, unless the tester is working in the debugger."""
        focused = self.window().focusWidget()
        if focused is None or not focused.property("keeps_focus"):
            self.stage.setFocus()

    def _notice(self, run: Run) -> str:
        session = self._session
        content, lines = session.content, [session.remark]
        if hit := session.breakpoints.hit(content, run, run.position):
            lines.append(f"Breakpoint: {hit}.")
        if run.start_node is not None and run.start_node not in content[NODES]:
            lines.append("The node that this run started at is gone, so it starts at the beginning.")
        elif run.is_hand_set:
            how = (
                "A variable was set in the debugger"
                if run.start_node is None
                else f"It started at {quoted(node_title(content, run.start_node))}"
            )
            lines.append(f"Hand-set state. {how}, so a player may never get here.")
        if session.draft:
            lines.append("This is the draft, which is not in your story yet.")
        if content[RESKINS]:
            lines.append("This pack changes records, so this is another game than the source.")
        if run.blocked and run.position == len(run.states) - 1:
            lines.append(
                f"The run stops after {run.position} of its {counted(len(run.events), 'step')}. {run.blocked}"
            )
        return "\n".join(filter(None, lines))

    def _show_selection(self) -> None:
        self._from_selected.setEnabled(self._document.selection.only is not None)

    def _edit_current(self) -> None:
        run = self._session.run
        if run and run.state.inner.node in self._document.content[NODES]:
            self._document.selection.reveal(NODES.place(run.state.inner.node, "text_key"))
