"""The open project: its content, its one undo history, and who hears of a change."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack
from PySide6.QtWidgets import QWidget

from storyproof.base.errors import EditError
from storyproof.base.progress import Progress
from storyproof.editing.text_index import TextIndex
from storyproof.kinds import is_world
from storyproof.kinds.story.edits.changes import nodes_touched, renamed_node
from storyproof.kinds.story.schema import CAST, NODES, STORY
from storyproof.model.content import STRAYS, STRINGS, Content, Place
from storyproof.model.editor_state import POSITIONS
from storyproof.model.envelope import ENVELOPE
from storyproof.model.patch import Patch
from storyproof.model.records import same
from storyproof.model.text_keys import is_game_table
from storyproof.project.folder import Project
from storyproof.registry import kind_noun
from storyproof.runtime.playthrough import PLAYTESTS, Playthrough
from storyproof.workers.client import Worker
from storyproof.workers.task import Task
from storyproof_studio.document.draft_session import DraftSession
from storyproof_studio.document.live_checks import Checker, ProofRunner
from storyproof_studio.document.playtest_session import Playing
from storyproof_studio.document.selection import Selection
from storyproof_studio.document.spelling import Speller
from storyproof_studio.kinds.story.navigation_history import NavigationHistory
from storyproof_studio.kinds.world.session import WorldSession
from storyproof_studio.widgets.jobs import attempt

T = TypeVar("T")

_ONLY_READ = (STRINGS.name, ENVELOPE.name, CAST.name, PLAYTESTS.name, STRAYS.name)


@dataclass(frozen=True)
class Change:
    patch: Patch
    # The field that made it, so that it can ignore its own echo. None for undo and redo.
    origin: object
    renamed: tuple[str, str] | None

    @property
    def moves_start(self) -> bool:
        return any(each.before.start_node_id != each.after.start_node_id for each in self.patch.within(STORY))

    @property
    def is_mechanical(self) -> bool:
        """Whether it may change how the game plays, as against how it reads."""
        return any(is_game_table(each.table) and each.table not in _ONLY_READ for each in self.patch.entries)


class Document(QObject):
    changed = Signal(object)
    # A sentence for the status bar.
    notified = Signal(str)
    # Fields that store their text only when it is finished must do so now.
    commit_requested = Signal()
    unfinished_changed = Signal()

    def __init__(self, content: Content, project: Project | None, texts: TextIndex | None = None) -> None:
        super().__init__()
        self.content = content
        # None until it is first saved.
        self.project = project
        self.texts = texts or TextIndex(content)
        self.history = QUndoStack(self)
        self.selection = Selection(self)
        self.visits = NavigationHistory()
        self.selection.changed.connect(lambda: self.visits.arrive(self.selection.only))
        self.checker = Checker(content, self)
        self.proving = ProofRunner(self.checker, self)
        self.playing = _playing_of(content)(self.checker, self.selection, self)
        self.simulating = WorldSession(self.checker, self)
        self.drafting = DraftSession(content, self)
        self.speller = Speller(content, self)
        self.speller.notified.connect(self.notified)
        # For what a tester asks for and waits for.
        self._worker = Worker()
        self._latest = Patch()
        self._unfinished: dict[Place, tuple[str, object]] = {}

    @property
    def is_modified(self) -> bool:
        return not self.history.isClean()

    def apply(self, title: str, patch: Patch, origin: object = None, run: object = None) -> None:
        """Patches that follow each other with the same `run` are one step in the history."""
        if patch:
            self.history.push(_Step(self, title, patch, patch.apply(self.content), origin, run))

    def edit(self, title: str, edit: Callable[..., Patch], *arguments: Any) -> Patch:
        """Makes and applies a patch. If the edit is refused, says why and gives an empty patch."""
        try:
            patch = edit(self.content, *arguments)
        except EditError as refusal:
            self.notified.emit(str(refusal))
            return Patch()
        self.apply(title, patch)
        return patch

    def unfinished(self) -> dict[Place, str]:
        """Conditions and effects that were typed but cannot be read, and so are no part of the content."""
        return {
            place: text
            for place, (text, stored) in self._unfinished.items()
            if self.content.at(place.parent) is not None and same(self.content.at(place), stored)
        }

    def set_unfinished(self, place: Place, text: str | None) -> None:
        if text is not None:
            self._unfinished[place] = text, self.content.at(place)
        elif self._unfinished.pop(place, None) is None:
            return
        self.unfinished_changed.emit()

    def undo(self) -> None:
        self._travel("Undid", self.history.undoText(), self.history.undo)

    def redo(self) -> None:
        self._travel("Redid", self.history.redoText(), self.history.redo)

    def _travel(self, verb: str, title: str, move: Callable[[], None]) -> None:
        """Shows what changed, if it is one node that is out of sight."""
        self._latest = Patch()
        move()
        touched = {each for each in nodes_touched(self.texts, self._latest) if each in self.content[NODES]}
        if len(touched) == 1 and touched.isdisjoint(self.selection.nodes):
            self.selection.select(touched)
        self.notified.emit(f"{verb}: {title}.")

    def saved_as(self, project: Project) -> None:
        self.project = project
        self.history.setClean()

    def close(self) -> None:
        self.checker.close()
        self.proving.background.close()
        self.simulating.close()
        self.drafting.close()
        self.speller.close()
        self._worker.close()

    @property
    def kind(self) -> str:
        """Story, world or simulation, in lower case."""
        return kind_noun(self.content)

    @property
    def is_world(self) -> bool:
        return is_world(self.content)

    def play_route(self, playthrough: Playthrough, remark: str) -> None:
        (self.simulating if self.is_world else self.playing).load(playthrough, remark)

    def work(self, parent: QWidget, title: str, work: Callable[[Worker, Progress], T]) -> T | None:
        """None if it was cancelled, or failed and has said why."""
        self.commit_requested.emit()
        return attempt(parent, title, "That could not be done", lambda progress: work(self._worker, progress))

    def ask_worker(self, parent: QWidget, title: str, task: Task[T]) -> T | None:
        return self.work(
            parent,
            title,
            lambda worker, progress: worker.watch(self.content, task, progress),
        )

    def _become(self, content: Content, patch: Patch, origin: object) -> None:
        self.content, self._latest = content, patch
        self.texts.update(patch)
        renamed = renamed_node(patch)
        selected = self.selection.nodes
        if renamed:
            self.playing.follow_rename(*renamed)
            self.visits.follow_rename(*renamed)
            old, new = NODES.place(renamed[0]), renamed[1]
            self._unfinished = {
                replace(place, key=new) if old.contains(place) else place: draft
                for place, draft in self._unfinished.items()
            }
        self.playing.follow(patch)
        if patch.within(NODES):
            followed = (renamed[1] if renamed and node == renamed[0] else node for node in selected)
            # Set quietly, so that nobody who hears of either change sees a selection of nodes that are gone.
            self.selection.nodes = frozenset(node for node in followed if node in content[NODES])
        change = Change(patch, origin, renamed)
        if change.is_mechanical:
            self.proving.mechanics_changed()
            self.simulating.mechanics_changed()
        picked = self.selection.record
        if picked and content.at(picked) is None:
            added = [each.key for each in patch.entries if each.table == picked.table and each.before is None]
            self.selection.record = Place(picked.table, added[0]) if len(added) == 1 else None
        # A world's Tier 3 watches its playtests too.
        if not patch.touches_only([POSITIONS.name] if self.is_world else [POSITIONS.name, PLAYTESTS.name]):
            self.checker.submit(content)
        self.drafting.follow(content)
        self.speller.follow(content)
        self.changed.emit(change)
        if self.selection.nodes != selected:
            self.selection.changed.emit()
        if self.selection.record != picked:
            self.selection.record_changed.emit()


def _playing_of(content: Content) -> type[Playing]:
    if kind_noun(content) != "simulation":
        return Playing
    from storyproof_studio.kinds.simulation.session import SimulationSession

    return SimulationSession


class _Step(QUndoCommand):
    def __init__(
        self, document: Document, title: str, patch: Patch, result: Content, origin: object, run: object
    ) -> None:
        super().__init__(title)
        self._document = document
        self._patch = patch
        self._run = run
        self._first_time: tuple[Content, object] | None = result, origin

    def redo(self) -> None:
        content, origin = self._first_time or (self._patch.apply(self._document.content), None)
        self._first_time = None
        self._document._become(content, self._patch, origin)

    def undo(self) -> None:
        inverse = self._patch.inverse()
        self._document._become(inverse.apply(self._document.content), inverse, None)

    def id(self) -> int:
        return -1 if self._run is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _Step) or other._run is not self._run:
            return False
        self._patch = self._patch.then(other._patch)
        self.setObsolete(not self._patch)
        return True
