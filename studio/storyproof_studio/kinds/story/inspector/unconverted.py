"""The logic of a node that an import could not convert."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QPlainTextEdit

from storyproof.kinds.story.edits.nodes import dismiss_unconverted
from storyproof_studio.forms.binding import Anchor, Group, Rows
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, chip, heading, label, named, row

_MOST_LINES = 6
_LINE_LENGTH = 34


class Unconverted(Group):
    """Its anchor is the list in the node's note."""

    def __init__(self, anchor: Anchor) -> None:
        super().__init__(anchor)
        self.box.addSpacing(theme.TIGHT)
        self.box.addWidget(heading("Not converted"))
        advice = "This is never run, and the proof leaves it out. Rebuild it here, or do without it."
        self.box.addWidget(label(advice, "muted"))
        self.add(Rows(anchor, _Snippet))

    def refresh(self, origin: object = None) -> None:
        self.setVisible(bool(self.anchor.value))
        super().refresh(origin)


class _Snippet(Group):
    def __init__(self, anchor: Anchor) -> None:
        super().__init__(anchor, card=True)
        self._source = named(QPlainTextEdit(readOnly=True), "Unconverted source")
        self._source.setFont(theme.code_font())
        self._source.setTabChangesFocus(True)
        self._source.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.box.addWidget(self._source)
        self.box.addLayout(
            row(chip("Mark as dealt with", self._deal_with, "Removes this note.", "check"), STRETCH)
        )

    def refresh(self, origin: object = None) -> None:
        if (text := self.anchor.value) != self._source.toPlainText():
            self._source.setPlainText(text)
            lines = sum(1 + len(part) // _LINE_LENGTH for part in text[:1000].split("\n"))
            spacing = QFontMetrics(theme.code_font()).lineSpacing()
            self._source.setFixedHeight(min(lines, _MOST_LINES) * spacing + 22)

    def _deal_with(self) -> None:
        anchor = self.anchor
        patch = dismiss_unconverted(anchor.content, anchor.place.key, int(anchor.place.path[-1]))
        anchor.document.apply("Mark as dealt with", patch)
