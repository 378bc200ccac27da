"""What a draft would add to the story, before it is added."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QSize, QStringListModel, Qt
from PySide6.QtWidgets import QComboBox, QHeaderView, QPlainTextEdit, QTreeWidgetItem, QWidget

from storyproof.base.wording import counted
from storyproof.formats import Loss, Manuscript
from storyproof.kinds.story.edits.manuscripts import ManuscriptScene, ManuscriptSpeaker, by_cue, spoken_by
from storyproof.kinds.story.places import character_name
from storyproof.kinds.story.schema import CAST
from storyproof.model.content import Content
from storyproof.text.emphasis import without_emphasis
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import Part, column, heading, label, named, row
from storyproof_studio.widgets.dialogs import Dialog, sentence
from storyproof_studio.widgets.tables import Table

_ADD = "Add to the story"
_FIRST_LINES = 3
# Longer lists would be slow to build, and nobody reads them through.
_MOST_SCENES, _MOST_SPEAKERS, _MOST_LOSSES = 300, 300, 500
_SCENES_WIDTH, _SPEAKERS_WIDTH, _HEIGHT = 500, 400, 320


class Reading(NamedTuple):
    manuscript: Manuscript
    scenes: Sequence[ManuscriptScene]
    speakers: Sequence[ManuscriptSpeaker]
    losses: Sequence[Loss]


class ManuscriptPreview(Dialog):
    def __init__(self, parent: QWidget, name: str, content: Content, reading: Reading) -> None:
        scenes, speakers = Table("Scenes", nested=True), Table("Speakers", 3)
        scenes.setFixedSize(_SCENES_WIDTH if reading.speakers else _SCENES_WIDTH + 180, _HEIGHT)
        lists = [column(heading("Scenes and their first lines"), scenes)]
        if reading.speakers:
            hint = label("Untick a name that is no speaker, and its lines stay as written.", "muted")
            hint.setFixedWidth(_SPEAKERS_WIDTH)
            speakers.setFixedWidth(_SPEAKERS_WIDTH)
            lists.append(column(heading("Speakers"), speakers, hint))
        body = sentence(_summary(reading)), row(*lists, spacing=theme.WIDE), *_cautions(reading)
        super().__init__(parent, f"Add {name} to the story?", *body, answers=("Cancel", _ADD))
        self._reading, self._scenes, self._speakers = reading, scenes, speakers
        self._cast = sorted(content[CAST], key=lambda key: character_name(content, key).casefold())
        self._names = [character_name(content, key) for key in self._cast]
        self._rows: list[tuple[QTreeWidgetItem, QComboBox]] = []
        self._list_speakers()
        self._list_scenes()
        speakers.itemChanged.connect(self._list_scenes)

    def chosen_speakers(self) -> list[ManuscriptSpeaker] | None:
        """Shows the dialog. None if it is cancelled."""
        return self._ticked() if self.ask() == _ADD else None

    def _ticked(self) -> list[ManuscriptSpeaker]:
        ids, speakers = [None, *self._cast], self._reading.speakers
        listed = [
            speaker._replace(character=ids[box.currentIndex()])
            for speaker, (item, box) in zip(speakers, self._rows, strict=False)
            if item.checkState(0) == Qt.CheckState.Checked
        ]
        return [*listed, *speakers[len(self._rows) :]]

    def _list_speakers(self) -> None:
        table, options = self._speakers, QStringListModel(["A new character", *self._names], self)
        table.setHeaderLabels(["Name", "Lines", "Becomes"])
        table.setHeaderHidden(False)
        table.header().setMaximumSectionSize(190)
        table.header().setSectionResizeMode(2, QHeaderView.ResizeMode.Stretch)
        for speaker in self._reading.speakers[:_MOST_SPEAKERS]:
            item = table.add_row([speaker.name, f"{speaker.lines:,}", ""])
            item.setCheckState(0, Qt.CheckState.Checked)
            box = named(QComboBox(), f"{speaker.name} becomes")
            box.setModel(options)
            box.setCurrentIndex(self._cast.index(speaker.character) + 1 if speaker.character else 0)
            box.currentIndexChanged.connect(self._list_scenes)
            item.setSizeHint(2, QSize(0, box.sizeHint().height()))
            table.setItemWidget(item, 2, box)
            self._rows.append((item, box))

    def _list_scenes(self) -> None:
        for item, box in self._rows:
            box.setEnabled(item.checkState(0) == Qt.CheckState.Checked)
        cast = dict(zip(self._cast, self._names, strict=True))
        names = by_cue(
            {speaker.name: cast.get(speaker.character or "", speaker.name) for speaker in self._ticked()}
        )
        table, scrolled = self._scenes, self._scenes.verticalScrollBar().value()
        table.clear()
        table.header().setMaximumSectionSize(table.width())
        table.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        for scene in self._reading.scenes[:_MOST_SCENES]:
            lines = [paragraph for paragraph in scene.paragraphs if paragraph.text]
            title = f"{scene.chapter[0]} › {scene.title}" if scene.chapter else scene.title
            top = table.add_row([title])
            top.setFont(0, theme.ui_font(bold=True))
            for speaker, text in (spoken_by(line, names) for line in lines[:_FIRST_LINES]):
                words = without_emphasis(text[:400])
                table.add_row(
                    [f"{speaker}: {words}" if speaker else words], None, top, None if speaker else theme.MUTED
                )
            if (more := len(lines) - _FIRST_LINES) > 0:
                table.add_row([f"and {counted(more, 'more line')}"], None, top, theme.FAINT)
        if (more := len(self._reading.scenes) - _MOST_SCENES) > 0:
            table.add_row([f"and {counted(more, 'more scene')}"], last_color=theme.FAINT)
        table.doItemsLayout()
        table.verticalScrollBar().setValue(scrolled)


def _summary(reading: Reading) -> str:
    paragraphs = [paragraph for scene in reading.scenes for paragraph in scene.paragraphs]
    lines = sum(bool(paragraph.text) for paragraph in paragraphs)
    words = f"{counted(len(reading.scenes), 'scene')} with {counted(lines, 'line')}"
    if comments := sum(len(paragraph.comments) for paragraph in paragraphs):
        words += f" and {counted(comments, 'comment')}"
    order = "Each scene leads to the next, and the last" if len(reading.scenes) > 1 else "The scene"
    return f"{words}. {order} is an ending."


def _cautions(reading: Reading) -> list[Part]:
    parts: list[Part] = []
    if reading.manuscript.is_encoding_guessed:
        guess = f"The file is not UTF-8, and was read as {reading.manuscript.encoding}, which is a guess."
        parts.append(sentence(f"{guess} If its accents are wrong, cancel and save it as UTF-8."))
    if losses := reading.losses:
        lines = [f"At {loss.where}: {loss.message}" for loss in losses[:_MOST_LOSSES]]
        lines += [f"and {len(losses) - len(lines):,} more"] * (len(losses) > len(lines))
        report = named(
            QPlainTextEdit("\n".join(lines), readOnly=True, tabChangesFocus=True), "Not carried over"
        )
        report.setFixedHeight(min(len(lines) + 1, 4) * report.fontMetrics().lineSpacing() + theme.WIDE)
        parts.append(column(heading("Not carried over"), report))
    return parts
