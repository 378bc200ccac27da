import secrets
from dataclasses import replace

from PySide6.QtWidgets import QLineEdit, QStackedWidget, QWidget

from storyproof.authoring.compile import errors_in
from storyproof.core.editorstate import node_title
from storyproof.core.errors import ContentError
from storyproof.core.reasons import MESSAGES
from storyproof.core.wording import counted, quoted
from storyproof.kinds.story.schema import NODES
from storyproof.sessions.playtest import Run
from storyproof_studio.document import Change, Document
from storyproof_studio.panels.playtest.stage import Stage
from storyproof_studio.selection import Trail
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import (
    STRETCH,
    EmptyState,
    boxed,
    button,
    column,
    icon_button,
    label,
    row,
    rule,
)

_INVITATION = "Play the story here, and watch your path light up in the graph. The run follows your edits."


class Playtest(QStackedWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.run: Run | None = None
        # A run that is asked for but not yet begun, because the checker has to speak first.
        self._is_wanted = False
        self._start_node: str | None = None

        self._from_selected = button(
            "Play from the selected node", lambda: self.start(document.selection.only)
        )
        self._idle = EmptyState(
            "play-circle-outline",
            _INVITATION,
            button("Play", self.start, "play", primary=True),
            self._from_selected,
        )
        self._show_error = button("Go to the first error", self._reveal_error)
        self._blocked = EmptyState("alert-circle-outline", "", self._show_error)
        self.stage = Stage()
        self.stage.chosen.connect(self._choose)
        self.seed = QLineEdit(_new_seed())
        self.seed.setMaximumWidth(96)
        self.seed.setAccessibleName("Seed")
        self.seed.setToolTip("The same seed and the same choices always give the same game.")
        self.seed.editingFinished.connect(self._reseed)
        self._back = icon_button("step-backward", "Step back", self.step_back)
        tools = row(
            self._back,
            icon_button("restart", "Start again", lambda: self.start(self._start_node)),
            icon_button("pencil-outline", "Edit this node", self._edit_current),
            icon_button("stop", "Stop playing", self.stop),
            STRETCH,
            label("Seed", "muted", wrap=False),
            self.seed,
            icon_button("dice-5-outline", "Try another seed", self._roll_seed),
            margin=theme.TIGHT + 2,
            spacing=theme.TIGHT,
        )
        self.notice = label()
        self._notice_box = boxed(row(boxed(row(self.notice, margin=theme.GAP), "notice"), margin=theme.GAP))
        self._playing: QWidget = boxed(column(tools, rule(), self._notice_box, self.stage, spacing=0))
        for page in (self._idle, self._blocked, self._playing):
            self.addWidget(page)
        document.changed.connect(self._follow_rename)
        document.checker.changed.connect(self._catch_up)
        document.selection.changed.connect(self._show_selection)
        self._show_selection()

    def start(self, node_id: str | None = None) -> None:
        self.run, self._is_wanted, self._start_node = None, True, node_id
        self._catch_up()

    def stop(self) -> None:
        self.run, self._is_wanted = None, False
        self._document.selection.set_trail(Trail())
        self.setCurrentWidget(self._idle)

    def step_back(self) -> None:
        if self.run and self.currentWidget() is self._playing:
            self._show(self.run.step_back(), follow=True)

    def _choose(self, action: str) -> None:
        if self.run:
            self._show(self.run.take(action), follow=True)

    def _reseed(self) -> None:
        if self.run and self.seed.text() != self.run.seed:
            self.run = replace(self.run, seed=self.seed.text())
            self._catch_up()

    def _roll_seed(self) -> None:
        self.seed.setText(_new_seed())
        self._reseed()

    def _follow_rename(self, change: Change) -> None:
        if change.renamed:
            old, new = change.renamed
            self._start_node = new if self._start_node == old else self._start_node
            self.run = self.run and self.run.renamed(old, new)

    def _catch_up(self) -> None:
        """Begins the run, or replays it, on the newest content once that has passed Tier 1."""
        checker, content = self._document.checker, self._document.content
        if not self._is_wanted or (checker.is_busy and self.run):
            return
        errors = errors_in(checker.findings) if checker.is_current else []
        if not checker.is_current:
            self._block("Checking the story…" if checker.is_busy else "The story could not be checked.")
        elif errors:
            then = "the run goes on from where it was" if self.run else "the game begins"
            self._block(f"The story has {counted(len(errors), 'error')}. Once that is mended, {then}.", True)
        else:
            is_new = self.run is None
            try:
                run = self.run or Run(self.seed.text(), self._start_node, ())
                self._show(run.replayed_on(content), follow=is_new)
            except ContentError:
                self._block(f"The game cannot begin. {MESSAGES['settle_guard_tripped']}")

    def _block(self, message: str, has_error: bool = False) -> None:
        self._blocked.message.setText(message)
        self._show_error.setVisible(has_error)
        self.setCurrentWidget(self._blocked)

    def _show(self, run: Run, follow: bool) -> None:
        self.run = run
        self.stage.show_run(run)
        self._back.setEnabled(run.steps > 0)
        self.notice.setText(self._notice(run))
        self._notice_box.setVisible(bool(self.notice.text()))
        self.setCurrentWidget(self._playing)
        selection = self._document.selection
        selection.set_trail(Trail(run.state.inner.node, frozenset(run.ways_taken())))
        if follow:
            selection.node_shown.emit(run.state.inner.node)
            self.stage.setFocus()

    def _notice(self, run: Run) -> str:
        content, lines = self._document.content, []
        if run.start_node is not None and run.start_node in content[NODES]:
            title = quoted(node_title(content, run.start_node))
            lines.append(f"Started at {title}, with every variable at its first value.")
        elif run.start_node is not None:
            lines.append("The node that this run started at is gone, so it starts at the beginning.")
        if run.blocked:
            made = counted(len(run.actions), "choice")
            lines.append(f"The run stops after {run.steps} of its {made}. {run.blocked.message}")
        return "\n".join(lines)

    def _show_selection(self) -> None:
        self._from_selected.setEnabled(self._document.selection.only is not None)

    def _edit_current(self) -> None:
        if self.run and self.run.state.inner.node in self._document.content[NODES]:
            self._document.selection.reveal(NODES.place(self.run.state.inner.node, "text_key"))

    def _reveal_error(self) -> None:
        for finding in errors_in(self._document.checker.findings)[:1]:
            self._document.selection.reveal(finding.place)


def _new_seed() -> str:
    return str(1000 + secrets.randbelow(9000))
