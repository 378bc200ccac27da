"""The run of a script, and the recording that may follow it. Both happen in the world's worker."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from storyproof.editing.fields import set_field
from storyproof.kinds.world.playtest.scripts.status import ScriptStatus
from storyproof.model.content import Place
from storyproof.runtime.tester_script import MOST_STEPS, Script, ScriptStep, steps_in
from storyproof_studio.kinds.world.document import WorldDocument


@dataclass
class _Recording:
    place: Place
    # The script as it was, and as it has last been stored.
    before: Script
    stored: Script
    # The tester's own speed, which comes back once the old steps have been played.
    speed: int | None
    steps: tuple[ScriptStep, ...] | None = None


class ScriptRuns(QObject):
    changed = Signal()

    def __init__(self, document: WorldDocument, parent: QObject) -> None:
        super().__init__(parent)
        self._document, self._world = document, document.playtest
        self._recording: _Recording | None = None
        for signal in (self._world.frame_changed, self._world.changed):
            signal.connect(self._follow)

    @property
    def is_running(self) -> bool:
        return self._world.is_scripted

    @property
    def is_recording(self) -> bool:
        return self._recording is not None

    def status_of(self, place: Place) -> ScriptStatus | None:
        """Returns None unless the current run is of the script as it is now."""
        world = self._world
        return (
            world.frame.script if world.frame and world.script == self._document.content.at(place) else None
        )

    def run(self, place: Place, speed: int | None) -> None:
        self._document.commit_requested.emit()
        self._world.speed = speed
        self._world.load(self._document.content.at(place.parent), running=True)

    def change_speed(self, speed: int | None) -> None:
        if self.is_running:
            self._world.set_speed(speed)

    def record(self, place: Place) -> None:
        speed = self._world.speed
        self.run(place, None)
        script = self._document.content.at(place)
        self._recording, self._world.records = _Recording(place, script, script, speed), True
        self.changed.emit()

    def end_recording(self) -> None:
        if recording := self._recording:
            self._recording, self._world.records = None, False
            if recording.steps is None:
                self._world.speed = recording.speed
            self._store(recording, recording.steps or ())
            self._world.stop_script()
            self.changed.emit()

    def _store(self, recording: _Recording, steps: tuple[ScriptStep, ...]) -> bool:
        """The whole recording is one step to undo. False if it cannot go on."""
        document, script = self._document, recording.before.edited(steps=(*recording.before.steps, *steps))
        if document.content.at(recording.place) is not recording.stored:
            return False
        if script != recording.stored:
            if len(list(steps_in(script))) > MOST_STEPS:
                document.notified.emit(
                    f"Recording has stopped, since a script has {MOST_STEPS:,} steps at most."
                )
                return False
            recording.stored = script
            document.apply(
                "Record steps", set_field(document.content, recording.place, script), run=recording
            )
        return True

    def _follow(self) -> None:
        world, recording = self._world, self._recording
        frame = world.frame
        if recording and (not world.records or (frame and frame.script and frame.script.status == "failed")):
            self.end_recording()
        elif recording and frame and (steps := frame.recorded) is not None:
            if recording.steps is None:
                world.speed = recording.speed
            recording.steps = steps
            # The last wait grows with every tick, so it is stored only once something follows it.
            if not self._store(recording, steps[:-1] if steps and steps[-1].do == "wait" else steps):
                self.end_recording()
        self.changed.emit()
