"""Showing a writer's emphasis and placeholders."""

import html
import re
from itertools import groupby

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QSyntaxHighlighter, QTextCharFormat
from PySide6.QtWidgets import QLabel

from storyproof.expressions.tokens import Span
from storyproof.packs.search import word_changes
from storyproof.text.emphasis import emphasis_runs
from storyproof.text.placeholders import syntax_spans, template
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import label
from storyproof_studio.widgets.text_box import qt_length

_LINK = re.compile(r"\[\[[^\]]*\]{0,2}")
_MOST_LINES_BACK = 40


def prose_html(text: str) -> str:
    """Emphasis as markup, and all else as the very characters that were written."""
    parts = []
    for run in emphasis_runs(text):
        part = html.escape(text[run.start : run.end]).replace("\r\n", "\n").replace("\n", "<br>")
        part = f"<i>{part}</i>" if run.italic else part
        parts.append(f"<b>{part}</b>" if run.bold else part)
    return f"<span style='white-space: pre-wrap'>{''.join(parts)}</span>"


def changes_html(old: str, new: str) -> str:
    looks = {
        "same": "",
        "gone": f"color: {theme.ERROR.name()}; text-decoration: line-through",
        "new": f"color: {theme.GOOD.name()}; text-decoration: underline",
    }
    return "".join(
        f"<span style='white-space: pre-wrap; {looks[kind]}'>{html.escape(words)}</span>"
        for kind, words in word_changes(old, new)
    )


def syntax_colors(text: str) -> list[tuple[Span, QColor]]:
    """The signs of variations and conditional words have a colour apart from that of placeholders."""
    signs: set[int] = set()
    for found in template(text).alternatives if "{" in text else ():
        for option in found.options:
            signs.update(range(*option.span))
            # An option that is still being typed has no sign at its end.
            signs.update(option.body[1:] if option.body[1] else ())
    colored = []
    for span in syntax_spans(text):
        for is_sign, run in groupby(range(*span), signs.__contains__):
            indexes = list(run)
            colored.append(((indexes[0], indexes[-1] + 1), theme.LOOP if is_sign else theme.ACCENT))
    return colored


def directed(markup: str, is_right_to_left: bool) -> str:
    return f"<div dir='rtl'>{markup}</div>" if is_right_to_left else markup


def rich_label(markup: str = "", role: str = "", font: QFont | None = None) -> QLabel:
    """For markup that was made here, with a writer's text escaped."""
    words = label(markup, role, font)
    words.setTextFormat(Qt.TextFormat.RichText)
    return words


class ProseHighlighter(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        def paint(start: int, end: int, look: QTextCharFormat) -> None:
            self.setFormat(qt_length(text[:start]), qt_length(text[start:end]), look)

        for run in emphasis_runs(text) if "*" in text else ():
            look = QTextCharFormat()
            look.setFontItalic(run.italic)
            look.setFontWeight(QFont.Weight.Bold if run.bold else QFont.Weight.Normal)
            paint(run.start, run.end, look)
        links = ((link.span(), theme.ACCENT) for link in _LINK.finditer(text))
        for span, color in (*self._syntax_in(text), *links):
            look = QTextCharFormat()
            look.setForeground(color)
            paint(*span, look)

    def _syntax_in(self, text: str) -> list[tuple[Span, QColor]]:
        """Options may run over several lines, so a block's state is how many braces it leaves open."""
        depth = max(self.previousBlockState(), 0) + text.count("{") - text.count("}")
        self.setCurrentBlockState(max(depth, 0))
        before, block = "", self.currentBlock().previous()
        for _ in range(_MOST_LINES_BACK):
            if not block.isValid() or block.userState() <= 0:
                break
            before, block = f"{block.text()}\n{before}", block.previous()
        shift = len(before)
        return [
            ((max(start - shift, 0), end - shift), color)
            for (start, end), color in syntax_colors(before + text)
            if end > shift
        ]
