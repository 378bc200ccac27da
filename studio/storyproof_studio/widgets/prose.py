"""Showing a writer's emphasis and placeholders."""

import html
import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QSyntaxHighlighter, QTextCharFormat
from PySide6.QtWidgets import QLabel

from storyproof.packs.search import word_changes
from storyproof.text.emphasis import emphasis_runs
from storyproof.text.placeholders import template
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import label
from storyproof_studio.widgets.text_box import qt_length

_MARKUP = re.compile(r"\{\s*\w+(\}|\s*,\s*(plural|select)\s*,)|\[\[[^\]]*\]{0,2}")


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
        for match in _MARKUP.finditer(text):
            look = QTextCharFormat()
            look.setForeground(theme.ACCENT)
            paint(*match.span(), look)
        for alternatives in template(text).alternatives if "{" in text else ():
            look = QTextCharFormat()
            look.setForeground(theme.LOOP)
            for option in alternatives.options:
                paint(*option.span, look)
                # The sign that ends the option. An option that is still being typed has none.
                paint(option.body[1], option.body[1] + bool(option.body[1]), look)
