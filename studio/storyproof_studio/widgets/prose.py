"""Showing a writer's emphasis and placeholders."""

import html
import re

from PySide6.QtGui import QFont, QSyntaxHighlighter, QTextCharFormat

from storyproof.core.emphasis import emphasis_runs
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.textbox import qt_length

_MARKUP = re.compile(r"\{\s*\w+(\}|\s*,\s*(plural|select)\s*,)|\[\[[^\]]*\]{0,2}")


def prose_html(text: str) -> str:
    """Emphasis as markup, and all else as the very characters that were written."""
    parts = []
    for run in emphasis_runs(text):
        part = html.escape(text[run.start : run.end]).replace("\r\n", "\n").replace("\n", "<br>")
        part = f"<i>{part}</i>" if run.italic else part
        parts.append(f"<b>{part}</b>" if run.bold else part)
    return f"<span style='white-space: pre-wrap'>{''.join(parts)}</span>"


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
