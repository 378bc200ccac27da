"""Changing a pack's records, in the editors that change the campaign's own."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QSplitter, QWidget

from storyproof.base.errors import StoryproofError
from storyproof.base.wording import humanized, listed, quoted
from storyproof.editing.texts import drop_unused_texts
from storyproof.kinds.story.edits.positions import place_unplaced
from storyproof.kinds.story.schema import NODES, STORY
from storyproof.model.content import STRINGS, Content, Place
from storyproof.model.patch import WorkingCopy
from storyproof.packs.reskin import keep_in_pack
from storyproof.packs.schema import PACKS, record_groups, records_of
from storyproof.packs.stack import apply_packs
from storyproof_studio.document.document import Document
from storyproof_studio.kinds.story.data.editor import DataEditor
from storyproof_studio.kinds.story.inspector.panel import Inspector
from storyproof_studio.kinds.story.outline.panel import Outline
from storyproof_studio.kinds.world.data import WorldData
from storyproof_studio.problems.panel import Problems
from storyproof_studio.records.sections import SectionedData
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import button, column, label, row, rule
from storyproof_studio.widgets.dialogs import Dialog, sentence, tell

_HOW = (
    "This is the game as the pack makes it. What you change is kept in the pack alone. "
    "With other prices, gates or scenes it is another game, with saves and playtests of its own."
)


def _replaced(content: Content, pack_id: str) -> str:
    places = (
        Place(group, key)
        for group in record_groups(content, pack_id)
        for key in sorted(content[records_of(pack_id, group)])
    )
    names = [humanized(each.key) for each in places]
    return f" So far it replaces {listed(names, 'and', most=10)}." if names else ""


def _data_view(document: Document) -> DataEditor | SectionedData:
    if document.kind == "simulation":
        from storyproof_studio.kinds.simulation.data import SimulationData

        return SimulationData(document, records_only=True)
    return WorldData(document, records_only=True) if document.is_world else DataEditor(document)


class ReskinWindow(QDialog):
    def __init__(self, parent: QWidget, owner: Document, pack_id: str) -> None:
        super().__init__(parent)
        self._owner, self._pack_id = owner, pack_id
        work = WorkingCopy(content := apply_packs(owner.content, [pack_id]))
        # The texts of records that the pack removes are no problem of the pack's.
        drop_unused_texts(work, filter(owner.texts.users, owner.content[STRINGS]))
        content = work.patch().apply(content)
        self.document = document = Document(place_unplaced(content).apply(content), None)
        self.setWindowTitle(f"The game under {quoted(owner.content[PACKS][pack_id].name)}")
        self.data = _data_view(document)
        if isinstance(self.data, DataEditor):
            self._add_scenes(self.data)
        split = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        split.addWidget(self.data)
        split.addWidget(Problems(document))
        split.setSizes([560, 130])
        self._remark = label(_HOW + _replaced(owner.content, pack_id), "muted")
        ends = row(
            self._remark,
            button("Cancel", self.reject),
            button("Keep in the pack", self.accept, primary=True),
            margin=theme.PAD,
        )
        ends.setStretch(0, 1)
        self.setLayout(column(split, rule(), ends, spacing=0))
        self.resize(parent.window().size() * 0.8)
        QShortcut(QKeySequence.StandardKey.Undo, self, document.undo)
        QShortcut(QKeySequence.StandardKey.Redo, self, document.redo)
        document.notified.connect(self._remark.setText)
        document.selection.place_revealed.connect(self._reveal)

    def _add_scenes(self, tabs: DataEditor) -> None:
        document = self.document
        self.inspector, self._scenes = Inspector(document), QSplitter(childrenCollapsible=False)
        self._scenes.addWidget(Outline(document))
        self._scenes.addWidget(self.inspector)
        self._scenes.setSizes([260, 740])
        tabs.removeTab(tabs.indexOf(tabs.details))
        tabs.insertTab(0, self._scenes, "Scenes")
        tabs.setCurrentIndex(0)
        document.selection.select(
            {document.content.one(STORY).start_node_id} & document.content[NODES].keys()
        )

    def _reveal(self, place: Place) -> None:
        if isinstance(self.data, SectionedData):
            self.data.reveal(place)
        elif place.table == NODES.name:
            self.data.setCurrentWidget(self._scenes)
            self.inspector.reveal(place)
        elif any(page.reveal(place) for page in self.data.pages.values()):
            self.data.reveal(place)

    def accept(self) -> None:
        self.document.commit_requested.emit()
        try:
            self._owner.apply(
                "Reskin", keep_in_pack(self._owner.content, self._pack_id, self.document.content)
            )
        except StoryproofError as error:
            tell(self, "It cannot be kept like this", f"{error} Undo that change first.")
            return
        super().accept()

    def reject(self) -> None:
        self.document.commit_requested.emit()
        answers, body = ("Discard them", "Go back"), sentence("They are not in the pack yet.")
        if (
            not self.document.is_modified
            or Dialog(self, "Discard these changes?", body, answers=answers).ask() == answers[0]
        ):
            super().reject()


def reskin(parent: QWidget, document: Document, pack_id: str, at: Place | None = None) -> None:
    try:
        window = ReskinWindow(parent, document, pack_id)
    except StoryproofError as error:
        tell(parent, "The pack cannot be applied", str(error))
        return
    if at:
        QTimer.singleShot(0, window, lambda: window.document.selection.reveal(at))
    window.exec()
    window.document.close()
    window.deleteLater()
