"""An open world."""

from PySide6.QtCore import QObject, Signal

from storyproof.editing.text_index import TextIndex
from storyproof.model.content import Content, Place
from storyproof.model.editor_state import POSITIONS
from storyproof.model.patch import Patch
from storyproof.project.folder import Project
from storyproof_studio.document.document import Document
from storyproof_studio.document.selection import Selection
from storyproof_studio.kinds.world.session import WorldSession


class WorldSelection(Selection):
    record_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        # The object, zone, terrain or blueprint that the inspector shows.
        self.record: Place | None = None

    def pick(self, record: Place | None) -> None:
        if record != self.record:
            self.record = record
            self.record_changed.emit()


class WorldDocument(Document):
    selection: WorldSelection
    playtest: WorldSession
    # A world's Tier 3 observes its playtests too.
    unchecked_tables = (POSITIONS.name,)

    def __init__(self, content: Content, project: Project | None, texts: TextIndex | None = None) -> None:
        super().__init__(content, project, texts)
        self.selection = WorldSelection(self)
        self.playtest = WorldSession(self.checker, self)
        self.playtest.script_requested.connect(self.selection.reveal)
        self.drafting.replaced.connect(self.playtest.stop_draft)

    def _apply_change(self, content: Content, patch: Patch, origin: object) -> None:
        picked = self.selection.record
        super()._apply_change(content, patch, origin)
        if self.selection.record != picked:
            self.selection.record_changed.emit()

    def _follow(self, patch: Patch) -> None:
        """If the picked record is gone and one record of its table is new, the record was renamed."""
        picked = self.selection.record
        if picked and self.content.at(picked) is None:
            added = [
                entry.key for entry in patch.entries if entry.table == picked.table and entry.before is None
            ]
            self.selection.record = Place(picked.table, added[0]) if len(added) == 1 else None
