"""The look of a script: prose in the reading face, speakers in their colours, and logic quiet."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from PySide6.QtGui import QColor, QFont, QTextCharFormat

from storyproof.expressions.tokens import Span
from storyproof.kinds.story.script.annotations import underlined
from storyproof.kinds.story.script.buffer import ScriptBuffer
from storyproof.kinds.story.script.notation import (
    CHOICE,
    COMMENT,
    CUE,
    HEADING,
    LINKS,
    SIGN,
    TARGET,
    WITH_TEXT,
    WORDS,
    Part,
    Statement,
    read_line,
)
from storyproof.kinds.story.script.rows import Row
from storyproof.model.envelope import campaign_locale
from storyproof.text.emphasis import emphasis_runs
from storyproof_studio.document.document import Document
from storyproof_studio.forms.spellcheck import SpellingHighlighter
from storyproof_studio.kinds.story.script.blocks import Blocks
from storyproof_studio.kinds.story.speaker_colors import speaker_shade
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.prose import syntax_colors
from storyproof_studio.widgets.text_box import TextBox, qt_length

# A later layer is laid over an earlier one.
_Layer = tuple[int, int, QTextCharFormat]


def _colored(color: QColor) -> QTextCharFormat:
    look = QTextCharFormat()
    look.setForeground(color)
    return look


def _wavy(color: QColor) -> QTextCharFormat:
    look = QTextCharFormat()
    look.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
    look.setUnderlineColor(color)
    return look


class ScriptHighlighter(SpellingHighlighter):
    def __init__(self, box: TextBox, document: Document, buffer: ScriptBuffer, blocks: Blocks) -> None:
        self._buffer, self._blocks = buffer, blocks
        # The rows whose look is up to date.
        self._current: set[Row] = set()
        super().__init__(box, document, lambda: campaign_locale(document.content))
        box.verticalScrollBar().valueChanged.connect(self.catch_up)

    def rehighlight(self) -> None:
        """A long script would pause the typing, so the rows that are out of view wait until they show."""
        self._current.clear()
        self.catch_up()

    def renew(self, rows: Iterable[Row]) -> None:
        self._current.difference_update(rows)
        self.catch_up()

    def catch_up(self) -> None:
        blocks = self._blocks
        if self._box.isVisible() and self._box.document().blockCount() == len(blocks.rows):
            self._current.intersection_update(blocks.rows)
            for index in blocks.between(0, self._box.viewport().height()):
                if blocks.rows[index] not in self._current:
                    self.rehighlightBlock(blocks.block(index))

    def highlightBlock(self, text: str) -> None:
        if (index := self.currentBlock().blockNumber()) >= len(self._blocks.rows):
            return
        self._current.add(row := self._blocks.rows[index])
        layers = list(self._layers(row, text)) if text.strip() else []
        for start, end in pairwise(sorted({edge for layer in layers for edge in layer[:2]})):
            look = QTextCharFormat()
            for first, last, layer in layers:
                if first <= start < last:
                    look.merge(layer)
            self.setFormat(qt_length(text[:start]), qt_length(text[start:end]), look)

    def _layers(self, row: Row, text: str) -> Iterator[_Layer]:
        statement, parts = read_line(text, self._buffer.names.is_speaker)
        for part in parts:
            if row.node_id or statement.sign == HEADING:
                is_title = part.name == WORDS
                yield *part[1:], self._face(theme.TEXT, 1.25, True) if is_title else self._face(theme.FAINT)
            else:
                yield from self._part(statement, part, text)
        if row.unread:
            yield 0, len(text), _colored(theme.FAINT)
        yield from ((*span, _wavy(theme.ERROR)) for span in self._misspelt(statement, parts, text))
        if not row.node_id and self._buffer.likely_speaker(text):
            yield parts[0].start, text.index(":"), _wavy(theme.WARNING)
        for finding in reversed(row.findings):
            if finding.severity != "note":
                yield *underlined(row, parts, finding), _wavy(theme.SEVERITY_COLORS[finding.severity])

    def _part(self, statement: Statement, part: Part, text: str) -> Iterator[_Layer]:
        (name, start, end), sign = part, statement.sign
        if sign == COMMENT:
            look = self._face(theme.FAINT if statement.options else theme.WARNING)
            look.setFontItalic(True)
            yield start, end, look
        elif name == WORDS and sign in WITH_TEXT:
            yield from [(start, end, _colored(theme.ACCENT))] if sign == CHOICE else ()
            yield from ((start + first, start + last, look) for first, last, look in _prose(text[start:end]))
        elif name == CUE and not sign:
            speaker = self._buffer.names.speaker(statement.cue or "") or ""
            yield (
                start,
                end,
                self._face(theme.SPEAKERS[speaker_shade(self._buffer.content, speaker)], 0.9, True),
            )
        elif name == SIGN:
            yield start, end, self._face(theme.ACCENT if sign == CHOICE else theme.MUTED, is_bold=True)
        else:
            is_link = name == TARGET or (name == WORDS and sign in LINKS)
            yield start, end, self._face(theme.TEAL if is_link else theme.MUTED)

    def _face(self, color: QColor, scale: float = 0.84, is_bold: bool = False) -> QTextCharFormat:
        """The window's own face, for all that is not prose."""
        look = _colored(color)
        look.setFontFamilies([theme.ui_font().family()])
        look.setFontPointSize(self._box.font().pointSizeF() * scale)
        look.setFontWeight(QFont.Weight.DemiBold if is_bold else QFont.Weight.Normal)
        return look

    def _misspelt(self, statement: Statement, parts: list[Part], text: str) -> list[Span]:
        _, start, end = next(part for part in parts if part.name == WORDS)
        wrong = super()._wrong(text[start:end]) if statement.sign in WITH_TEXT else []
        return [(start + first, start + last) for first, last in wrong]

    def _wrong(self, text: str) -> list[Span]:
        spans, offset = [], 0
        for line in text.split("\n") if self._project.speller.is_on else ():
            wrong = self._misspelt(*read_line(line, self._buffer.names.is_speaker), line)
            spans += [(offset + start, offset + end) for start, end in wrong]
            offset += len(line) + 1
        return spans


def _prose(words: str) -> Iterator[_Layer]:
    shown = 0
    for run in emphasis_runs(words) if "*" in words else ():
        look = QTextCharFormat()
        look.setFontItalic(run.italic)
        look.setFontWeight(QFont.Weight.Bold if run.bold else QFont.Weight.Normal)
        yield shown, run.start, _colored(theme.FAINT)
        yield run.start, (shown := run.end), look
    if shown:
        yield shown, len(words), _colored(theme.FAINT)
    yield from ((*span, _colored(color)) for span, color in syntax_colors(words))
