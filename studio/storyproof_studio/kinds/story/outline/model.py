"""What the outline's rows say, and how they are drawn."""

from typing import Any

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, QStringListModel, Qt
from PySide6.QtGui import QFontMetrics, QIcon, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from storyproof.base.wording import counted
from storyproof.kinds.story.edits.chapters import NodeWords
from storyproof.kinds.story.schema import NODES, STORY
from storyproof.model.editor_state import CHAPTERS, NOTES, Chapter, NodeNote, chapter_of, node_title
from storyproof_studio.kinds.story.chapters import folded_chapters, labels_of, sizes, stage_icon, tint_of
from storyproof_studio.kinds.story.document import StoryDocument
from storyproof_studio.kinds.story.node_styles import NODE_STYLES
from storyproof_studio.kinds.story.outline.rows import OutlineRow
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import tooltip
from storyproof_studio.widgets.icons import icon

Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_ICON = 16


class OutlineModel(QStringListModel):
    """The blank string list only supplies the row count, which a view asks for twice for every row."""

    def __init__(self, document: StoryDocument, parent: QWidget) -> None:
        super().__init__(parent)
        self.document = document
        self.rows: list[OutlineRow] = []
        self.chapter_rows: dict[str, int] = {}
        self.members: dict[str, list[str]] = {}
        self.words = NodeWords()

    def show(self, rows: list[OutlineRow]) -> None:
        if rows != self.rows:
            self.rows = rows
            self.chapter_rows = {row.key: number for number, row in enumerate(rows) if row.is_chapter}
            self.setStringList([""] * len(rows))

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.SizeHintRole:
            return QSize(0, QFontMetrics(theme.ui_font()).height() + theme.GAP)
        if index.row() >= len(self.rows):
            return None
        row, content = self.rows[index.row()], self.document.content
        if row.key not in (content[CHAPTERS] if row.is_chapter else content[NODES]):
            return None
        if role == _Role.DisplayRole:
            return self.title(row)
        if role == _Role.AccessibleTextRole:
            return ", ".join((self.title(row), *self._facts(row)))
        if role == _Role.ToolTipRole:
            lines = self.title(row), ", ".join(self._facts(row)), (self.labelled(row).note or "")[:400]
            return tooltip("\n".join(filter(None, lines)))
        return None

    def title(self, row: OutlineRow) -> str:
        content = self.document.content
        return content[CHAPTERS][row.key].title if row.is_chapter else node_title(content, row.key)

    def labelled(self, row: OutlineRow) -> Chapter | NodeNote:
        content = self.document.content
        return content[CHAPTERS][row.key] if row.is_chapter else content[NOTES].get(row.key, NodeNote())

    def word_count(self, row: OutlineRow) -> int:
        return self.words.total(self.document.content, self.members[row.key] if row.is_chapter else [row.key])

    def icon(self, row: OutlineRow) -> QIcon:
        content = self.document.content
        if row.is_chapter:
            is_folded = row.key in folded_chapters(self.document)
            return icon(
                "chevron-right-box" if is_folded else "chevron-down-box", tint_of(content[CHAPTERS][row.key])
            )
        if row.key == content.one(STORY).start_node_id:
            return icon("play-circle-outline", theme.GOOD)
        return NODE_STYLES[content[NODES][row.key].kind].icon

    def _facts(self, row: OutlineRow) -> list[str]:
        labels, words = labels_of(self.labelled(row)), self.word_count(row)
        if row.is_chapter:
            noun = "folded chapter" if row.key in folded_chapters(self.document) else "chapter"
            return [noun, sizes(len(self.members[row.key]), words), *labels]
        return [
            NODE_STYLES[self.document.content[NODES][row.key].kind].title,
            counted(words, "word"),
            *labels,
        ]


class RowPainter(QStyledItemDelegate):
    """An icon and a title, then a chapter's words and the status at the right."""

    def __init__(self, model: OutlineModel, parent: QWidget) -> None:
        super().__init__(parent)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model, row = self._model, self._model.rows[index.row()]
        if index.data() is None:
            return
        painter.save()
        rect, state = QRect(option.rect), option.state
        if state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_MouseOver):
            painter.fillRect(
                rect, theme.ACCENT_WASH if state & QStyle.StateFlag.State_Selected else theme.HOVER
            )
        is_inside = not row.is_chapter and chapter_of(model.document.content, row.key) is not None
        rect.adjust(theme.GAP + theme.PAD * is_inside, 0, -theme.GAP, 0)
        top, middle = rect.center().y() - _ICON // 2 + 1, Qt.AlignmentFlag.AlignVCenter
        model.icon(row).paint(painter, QRect(rect.left(), top, _ICON, _ICON))
        rect.adjust(_ICON + 6, 0, 0, 0)
        if status := model.labelled(row).status:
            stage_icon(status).paint(painter, QRect(rect.right() - 13, top + 1, 14, 14))
            rect.adjust(0, 0, -_ICON - 2, 0)
        if row.is_chapter:
            words = f"{model.word_count(row):,}"
            painter.setFont(theme.ui_font(0.85))
            painter.setPen(theme.MUTED)
            painter.drawText(rect, middle | Qt.AlignmentFlag.AlignRight, words)
            rect.adjust(0, 0, -painter.fontMetrics().horizontalAdvance(words) - theme.TIGHT, 0)
        painter.setFont(theme.ui_font(bold=row.is_chapter))
        painter.setPen(theme.TEXT)
        title = painter.fontMetrics().elidedText(model.title(row), Qt.TextElideMode.ElideRight, rect.width())
        painter.drawText(rect, middle | Qt.TextFlag.TextSingleLine, title)
        painter.restore()
