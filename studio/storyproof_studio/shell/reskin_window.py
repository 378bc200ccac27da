"""Changing a pack's records, in the editors that change the campaign's own."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QSplitter, QWidget

from storyproof.base.errors import StoryproofError
from storyproof.base.wording import humanized, listed, quoted
from storyproof.editing.texts import drop_unused_texts
from storyproof.model.content import STRINGS, Content, Place
from storyproof.model.patch import WorkingCopy
from storyproof.packs.reskin import keep_in_pack
from storyproof.packs.schema import PACKS, record_groups, records_of
from storyproof.packs.stack import apply_packs
from storyproof_studio.document.document import Document, open_document
from storyproof_studio.problems.panel import Problems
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
    names = [humanized(place.key) for place in places]
    return f" So far it replaces {listed(names, 'and', most=10)}." if names else ""


class ReskinWindow(QDialog):
    def __init__(self, parent: QWidget, owner: Document, pack_id: str) -> None:
        super().__init__(parent)
        self._owner, self._pack_id = owner, pack_id
        work = WorkingCopy(content := apply_packs(owner.content, [pack_id]))
        # The texts of records that the pack removes are no problem of the pack's.
        drop_unused_texts(work, filter(owner.texts.users, owner.content[STRINGS]))
        content = work.patch().apply(content)
        self.document = document = open_document(owner.kind.with_layout(content))
        self.setWindowTitle(f"The game under {quoted(owner.content[PACKS][pack_id].name)}")
        self.data = document.kind.reskin_editor(document)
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
