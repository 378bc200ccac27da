"""Spelling in a text box: the wavy lines, and the menu that mends a word."""

from collections.abc import Callable

import shiboken6
from PySide6.QtGui import QAction, QTextCharFormat
from PySide6.QtWidgets import QMenu

from storyproof.base.wording import quoted
from storyproof.editing.fields import set_field
from storyproof.expressions.tokens import Span
from storyproof.model.editor_state import OWN_WORDS
from storyproof_studio.document.document import Document
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import caption
from storyproof_studio.widgets.prose import ProseHighlighter
from storyproof_studio.widgets.text_box import TextBox, qt_length


class SpellingHighlighter(ProseHighlighter):
    def __init__(self, box: TextBox, document: Document, locale: Callable[[], str]) -> None:
        super().__init__(box.document())
        self._box, self._project, self._locale = box, document, locale
        document.speller.verdicts_changed.connect(self.rehighlight)
        box.menu_opening.connect(self._offer)
        box.theme_changed.connect(self.rehighlight)

    def _wrong(self, text: str) -> list[Span]:
        return self._project.speller.wrong_spans(text, self._locale())

    def highlightBlock(self, text: str) -> None:
        super().highlightBlock(text)
        for start, end in self._wrong(text):
            look = self.format(first := qt_length(text[:start]))
            look.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            look.setUnderlineColor(theme.ERROR)
            self.setFormat(first, qt_length(text[start:end]), look)

    def _offer(self, menu: QMenu, index: int) -> None:
        text = self._box.text()
        span = next((span for span in self._wrong(text) if span[0] <= index <= span[1]), None)
        if span is None:
            return
        word, top = text[span[0] : span[1]], menu.actions()[0]
        waiting = QAction("Looking for spellings…", menu, enabled=False)
        add = QAction(caption(f"Add {quoted(word, 30)} to this project's words"), menu)
        place = OWN_WORDS.place(word.casefold())
        add.triggered.connect(lambda: self._project.edit("Add word", set_field, place, True))
        menu.insertActions(top, [waiting, add])
        menu.insertSeparator(top)

        def list_spellings(spellings: list[str]) -> None:
            if not shiboken6.isValid(menu):
                return
            for spelling in spellings:
                action = QAction(caption(spelling), menu, font=theme.ui_font(bold=True))
                action.triggered.connect(lambda _, new=spelling: self._box.replace_span(span, new))
                menu.insertAction(waiting, action)
            waiting.setText("No spellings to suggest")
            waiting.setVisible(not spellings)

        self._project.speller.suggest(word, self._locale(), list_spellings)
