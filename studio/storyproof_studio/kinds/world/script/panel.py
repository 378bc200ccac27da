from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QMenu, QStackedWidget, QToolButton

from storyproof.base.wording import counted, humanized
from storyproof.editing.fields import set_field
from storyproof.editing.playtests import add_playtest
from storyproof.kinds.world.edits.records import added_key
from storyproof.kinds.world.edits.scripts import script_place, scripts_in, step_place
from storyproof.kinds.world.playtest.scripts.status import ScriptStatus
from storyproof.kinds.world.playtest.scripts.verbs import GROUPS, is_offered
from storyproof.kinds.world.schema import WORLD
from storyproof.model.content import Place
from storyproof.packs.stack import apply_packs
from storyproof.runtime.playthrough import PLAYTESTS, Playthrough
from storyproof.runtime.tester_script import Script, numbered
from storyproof.workers.tasks import record_playtest
from storyproof_studio.document.document import Change
from storyproof_studio.forms.binding import Anchor, Group
from storyproof_studio.forms.form import Form
from storyproof_studio.forms.schema import RecordForm
from storyproof_studio.forms.text_fields import NameField
from storyproof_studio.kinds.world.document import WorldDocument
from storyproof_studio.kinds.world.script.form import StepForm
from storyproof_studio.kinds.world.script.runner import ScriptRuns
from storyproof_studio.kinds.world.script.steps import StepList
from storyproof_studio.kinds.world.session import SPEEDS
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import (
    STRETCH,
    EmptyState,
    boxed,
    button,
    chip,
    column,
    icon_button,
    label,
    named,
    row,
)
from storyproof_studio.widgets.dialogs import Dialog
from storyproof_studio.widgets.icons import icon

_INVITATION = (
    "A script plays the world for you, and says when it no longer can. Lay out its steps, or record them."
)
_RECORDING = "Recording. Play on the map or in the Playtest panel."
_KEEP = "From now on, the playtest also fails if any tick comes out differently."


def _settings(anchor: Anchor) -> Group:
    form = RecordForm(anchor, Script)
    seed = NameField(
        Anchor(anchor.document, lambda: anchor.place.parent.at("seed")),
        "Seed of the script",
        set_field,
        read=lambda content, place: str(content.at(place)),
    )
    form.add_labelled("Seed", seed, 132, "The same seed and the same steps always give the same game.")
    return form


class ScriptPanel(QStackedWidget):
    def __init__(self, document: WorldDocument) -> None:
        super().__init__()
        self._document, self._places = document, list[Place]()
        self.place: Place | None = None
        self.steps, self.runs = StepList(document), ScriptRuns(document, self)
        self.scripts = named(QComboBox(), "Script")
        self.scripts.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.scripts.setMinimumContentsLength(12)
        self.scripts.activated.connect(lambda index: self.open(self._places[index]))
        self.speed = named(QComboBox(), "Speed of the script")
        self.speed.addItems([f"{speed}×" if speed else "Max" for speed in SPEEDS])
        self.speed.setCurrentIndex(SPEEDS.index(16))
        self.speed.activated.connect(lambda index: self.runs.change_speed(SPEEDS[index]))
        self._run = chip("Run script", self.run_or_stop, icon_name="play")
        self._record = chip("Record", self._toggle_recording, "Play on from its end, to add steps.", "record")
        self._keep = chip("Keep the result", self._keep_result, _KEEP, "bookmark-check-outline")
        self._add = chip("Add step", lambda: None)
        self._add.setMenu(menu := QMenu(self._add))
        self._add.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        menu.aboutToShow.connect(partial(self._offer_verbs, menu))
        steps = self.steps
        self._for_step = [
            icon_button("arrow-up", "Move up (Shift+Up)", partial(steps.shift, -1)),
            icon_button("arrow-down", "Move down (Shift+Down)", partial(steps.shift, 1)),
            icon_button("format-indent-increase", "Nest (Shift+Right)", steps.nest),
            icon_button("format-indent-decrease", "Move out (Shift+Left)", steps.unnest),
            icon_button("content-copy", "Duplicate the step", steps.duplicate),
            icon_button("trash-can-outline", "Delete the step", steps.delete),
        ]
        self._settings = icon_button("cog-outline", "Seed and limit", partial(steps.pick, ()))
        self.status = named(label(role="muted"), "How the script stands")
        self._forms, self._made = QStackedWidget(), dict[bool, Form]()
        new = icon_button("plus", "New script", self.new)
        tools = row(
            self.scripts, new, STRETCH, self._run, self.speed, self._record, self._keep, spacing=theme.TIGHT
        )
        arranging = row(self._add, *self._for_step, STRETCH, self._settings, spacing=0)
        body = row(column(arranging, steps, spacing=0), self._forms)
        body.setStretch(0, 5)
        body.setStretch(1, 4)
        self.addWidget(EmptyState("", _INVITATION, button("New script", self.new, "script-text-outline")))
        self.addWidget(boxed(column(tools, body, self.status, margin=theme.TIGHT, spacing=2)))
        self.status.setIndent(theme.GAP)
        steps.picked.connect(self._show_form)
        # Refreshes are throttled to a rate that a person can read.
        self._soon = QTimer(self, singleShot=True, interval=60)
        self._soon.timeout.connect(self._show_run)
        self.runs.changed.connect(lambda: self._soon.isActive() or self._soon.start())
        document.changed.connect(self._document_changed)

    def new(self) -> None:
        name = named(QLineEdit("A script"), "Script name")
        dialog = Dialog(
            self,
            "A new script is saved as a playtest, under this name",
            name,
            answers=("Cancel", "Add script"),
        )
        name.selectAll()
        name.setFocus()
        if dialog.ask() == "Add script":
            world = self._document.playtest
            start_at = world.frame.playthrough.start_at if world.frame and world.frame.playthrough else None
            empty = Playthrough(world.seed, (), start_at=start_at, script=Script())
            patch = self._document.edit("Add script", add_playtest, name.text(), empty)
            self.open(script_place(added_key(patch, PLAYTESTS.name)))

    def open(self, place: Place) -> None:
        self.runs.end_recording()
        self.place = place
        self._show()

    def run_or_stop(self) -> None:
        if self.runs.is_running:
            self._document.playtest.stop_script()
        elif self.place:
            self.runs.run(self.place, SPEEDS[self.speed.currentIndex()])

    def _toggle_recording(self) -> None:
        if self.runs.is_recording:
            self.runs.end_recording()
        elif self.place:
            self.runs.record(self.place)

    def _keep_result(self) -> None:
        self.runs.end_recording()
        document, place = self._document, self.place
        document.commit_requested.emit()
        assert place
        playthrough: Playthrough = document.content.at(place.parent)
        if kept := document.work(
            self,
            "Running the script",
            lambda worker, progress: worker.watch(
                apply_packs(document.content, playthrough.packs), record_playtest(playthrough), progress
            ),
        ):
            document.edit("Keep the result", set_field, place.parent, kept)

    def _offer_verbs(self, menu: QMenu) -> None:
        menu.clear()
        modules = self._document.content.one(WORLD).modules
        for number, (title, group) in enumerate(GROUPS.items()):
            if verbs := [step_path for step_path in group if is_offered(step_path, modules)]:
                menu.addSeparator()
                into = menu if number < 3 else menu.addMenu(title)
                for verb in verbs:
                    into.addAction(icon(group[verb].icon), group[verb].title, partial(self.steps.add, verb))

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def _document_changed(self, change: Change) -> None:
        if self.isVisible():
            self._show(change.origin)

    def _show(self, origin: object = None) -> None:
        content = self._document.content
        self._places = scripts_in(content)
        self.place = self.place if self.place in self._places else next(iter(self._places), None)
        self.setCurrentIndex(self.place is not None)
        self.scripts.clear()
        for place in self._places:
            is_one_of_many = len(content[PLAYTESTS][place.key].playthroughs) > 1
            self.scripts.addItem(
                humanized(place.key.rpartition(".")[0]) + f" #{int(place.path[1]) + 1}" * is_one_of_many
            )
        self.scripts.setCurrentIndex(self._places.index(self.place) if self.place else -1)
        self.steps.show_script(self.place)
        if self.runs.is_recording:
            self.steps.scrollToBottom()
        self._show_form(origin)

    def _show_form(self, origin: object = None) -> None:
        if self.place and self._document.content.at(self.place):
            trail = self.steps.trail
            place, is_step = step_place(self.place, trail), bool(trail)
            if is_step not in self._made:
                self._made[is_step] = Form(
                    self._document, place, StepForm if is_step else _settings, theme.TIGHT
                )
                self._forms.addWidget(self._made[is_step])
            self._made[is_step].show_place(place, origin)
            self._forms.setCurrentWidget(self._made[is_step])
            for tool_button in (*self._for_step, self._settings):
                tool_button.setEnabled(is_step)
            self._show_run()

    def _show_run(self) -> None:
        runs, content = self.runs, self._document.content
        if not (self.place and self.isVisible() and content.at(self.place)):
            return
        standing = runs.status_of(self.place)
        self.steps.mark(standing)
        for tool, words, name in (
            (self._run, *(("Stop script", "stop") if runs.is_running else ("Run script", "play"))),
            (self._record, *(("Stop recording", "stop") if runs.is_recording else ("Record", "record"))),
        ):
            tool.setText(words)
            tool.setIcon(icon(name, theme.ERROR if tool is self._record else theme.ACCENT))
        self._run.setEnabled(not runs.is_recording)
        words, is_bad = self._status(standing, content.at(self.place.parent))
        self.status.setText(words)
        if (role := "error" if is_bad else "muted") != self.status.property("role"):
            self.status.setProperty("role", role)
            self.status.style().polish(self.status)

    def _status(self, standing: ScriptStatus | None, playthrough: Playthrough) -> tuple[str, bool]:
        world, trail, problems = self._document.playtest, self.steps.trail, self.steps.problems
        if self.runs.is_recording:
            is_ready = world.frame and not self.runs.is_running
            return _RECORDING if is_ready else "Playing up to the end of the script…", False
        if trail in problems:
            return problems[trail], True
        if standing and world.frame:
            at = f"step {numbered(standing.trail)}" if standing.trail else "the start"
            doing = "Running" if world.is_running else "Paused at"
            return {
                "running": f"{doing} {at}, tick {world.frame.tick:,}.",
                "passed": "The script ran to its end.",
                "stopped": f"Stopped at {at}.",
                "failed": f"It failed at {at}. {standing.reason}",
            }[standing.status], standing.status == "failed"
        if playthrough.expect:
            return (
                "Its result is kept, so a replay checks every tick. An edit lets that go.",
                False,
            )
        if problems:
            return f"{counted(len(problems), 'step')} cannot be run. Pick a marked one to see why.", False
        return "It is saved with the project, and run with its other playtests.", False
