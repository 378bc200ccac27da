"""The open project: its content, its undo history, and the signals that announce a change."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack
from PySide6.QtWidgets import QWidget

from storyproof.base.errors import EditError
from storyproof.base.progress import Progress
from storyproof.editing.text_index import TextIndex
from storyproof.model.content import STRAYS, STRINGS, Content
from storyproof.model.editor_state import POSITIONS
from storyproof.model.envelope import ENVELOPE
from storyproof.model.patch import Patch
from storyproof.model.text_keys import is_game_table
from storyproof.project.folder import Project
from storyproof.registry import kind_id_of
from storyproof.runtime.playthrough import PLAYTESTS
from storyproof.workers.client import Worker
from storyproof.workers.task import Task
from storyproof_studio.document.draft_session import DraftSession
from storyproof_studio.document.live_checks import Checker, ProofRunner
from storyproof_studio.document.playtest_session import PlaytestSession
from storyproof_studio.document.selection import Selection
from storyproof_studio.document.spelling import Speller
from storyproof_studio.kind_registry import studio_kind
from storyproof_studio.widgets.jobs import attempt

T = TypeVar("T")


@dataclass(frozen=True)
class Change:
    patch: Patch
    # The field that made the change, which can then ignore it. None for undo and redo.
    origin: object
    # Whether the change may alter how the game plays, and not only its words.
    is_mechanical: bool


class Document(QObject):
    """Each kind has a subclass, which adds its selection and its playtest session."""

    selection: Selection
    playtest: PlaytestSession
    # Edits to these tables never change how the game plays.
    prose_tables: ClassVar[tuple[str, ...]] = (STRINGS.name, ENVELOPE.name, PLAYTESTS.name, STRAYS.name)
    # Edits to these tables alone do not start the checks again.
    unchecked_tables: ClassVar[tuple[str, ...]] = (POSITIONS.name, PLAYTESTS.name)

    changed = Signal(object)
    # A sentence for the status bar.
    notified = Signal(str)
    # Fields that store their text only when editing ends must store it now.
    commit_requested = Signal()

    def __init__(self, content: Content, project: Project | None, texts: TextIndex | None = None) -> None:
        super().__init__()
        self.content = content
        self.kind = studio_kind(kind_id_of(content))
        # None until it is first saved.
        self.project = project
        self.texts = texts or TextIndex(content)
        self.history = QUndoStack(self)
        self.checker = Checker(content, self)
        self.proving = ProofRunner(self.checker, self)
        self.drafting = DraftSession(content, self)
        self.speller = Speller(content, self.kind.name_keys, self)
        self.speller.notified.connect(self.notified)
        # This worker runs the tasks that the user waits for.
        self._worker = Worker()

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

    def undo(self) -> None:
        self._move_in_history("Undid", self.history.undoText(), self.history.undo)

    def redo(self) -> None:
        self._move_in_history("Redid", self.history.redoText(), self.history.redo)

    def _move_in_history(self, verb: str, title: str, move: Callable[[], None]) -> None:
        move()
        self.notified.emit(f"{verb}: {title}.")

    def saved_as(self, project: Project) -> None:
        self.project = project
        self.history.setClean()

    def close(self) -> None:
        self.checker.close()
        self.proving.background.close()
        self.playtest.close()
        self.drafting.close()
        self.speller.close()
        self._worker.close()

    def work(self, parent: QWidget, title: str, work: Callable[[Worker, Progress], T]) -> T | None:
        """Runs work behind a progress dialog. Returns None if it was cancelled, or failed and said why."""
        self.commit_requested.emit()
        return attempt(parent, title, "That could not be done", lambda progress: work(self._worker, progress))

    def ask_worker(self, parent: QWidget, title: str, task: Task[T]) -> T | None:
        return self.work(
            parent,
            title,
            lambda worker, progress: worker.watch(self.content, task, progress),
        )

    def _apply_change(self, content: Content, patch: Patch, origin: object) -> None:
        self.content = content
        self.texts.update(patch)
        self._follow(patch)
        tables = {entry.table for entry in patch.entries}.difference(self.prose_tables)
        change = Change(patch, origin, any(map(is_game_table, tables)))
        if change.is_mechanical:
            self.proving.mechanics_changed()
            self.playtest.mechanics_changed()
        if not patch.touches_only(self.unchecked_tables):
            self.checker.submit(content)
        self.drafting.follow(content)
        self.speller.follow(content)
        self.changed.emit(change)

    def _follow(self, patch: Patch) -> None:
        """Updates a kind's own state after an edit, before any editor hears of the edit."""


def open_document(
    content: Content, project: Project | None = None, texts: TextIndex | None = None
) -> Document:
    document: Document = studio_kind(kind_id_of(content)).document_class(content, project, texts)
    return document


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
        self._document._apply_change(content, self._patch, origin)

    def undo(self) -> None:
        inverse = self._patch.inverse()
        self._document._apply_change(inverse.apply(self._document.content), inverse, None)

    def id(self) -> int:
        return -1 if self._run is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _Step) or other._run is not self._run:
            return False
        self._patch = self._patch.then(other._patch)
        self.setObsolete(not self._patch)
        return True
