"""Cutting, copying and pasting in a script."""

from collections.abc import Iterator

from PySide6.QtCore import QMimeData
from PySide6.QtGui import (
    QFont,
    QGuiApplication,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextDocumentFragment,
)

from storyproof.kinds.story.script import row_edits
from storyproof.kinds.story.script.plain_text import lines_of, starred, text_of
from storyproof.kinds.story.script.rows import Row, Spot
from storyproof_studio.kinds.story.script.surface import ScriptSurface


def copy(editor: ScriptSurface) -> None:
    if editor.textCursor().hasSelection():
        editor.story.cut_lines = []
        QGuiApplication.clipboard().setText(text_of(row_edits.copy(editor.blocks.rows, *editor.selection)))


def cut(editor: ScriptSurface) -> None:
    def edit(rows: list[Row]) -> Spot:
        spot, editor.story.cut_lines = row_edits.cut(rows, *editor.selection)
        QGuiApplication.clipboard().setText(text_of(editor.story.cut_lines))
        return spot

    if editor.textCursor().hasSelection():
        editor.change(edit)


def paste(editor: ScriptSurface, source: QMimeData) -> None:
    """Lines that were cut from this story keep their marks the first time that they are pasted."""
    lines, editor.story.cut_lines = editor.story.cut_lines, []
    if not lines or text_of(lines) != source.text().replace("\r\n", "\n"):
        lines = lines_of(_with_emphasis(source))
    editor.change(lambda rows: row_edits.paste(rows, row_edits.delete(rows, *editor.selection), lines))


def _with_emphasis(source: QMimeData) -> str:
    if not source.hasHtml():
        return source.text()
    # A fragment has no document from which to load the pictures and style sheets that the page names.
    document = QTextDocument()
    QTextCursor(document).insertFragment(QTextDocumentFragment.fromHtml(source.html()))
    paragraphs = [list(_runs(document.findBlockByNumber(index))) for index in range(document.blockCount())]
    has_emphasis = any(italic or bold for runs in paragraphs for _, italic, bold in runs)
    return "\n".join(map(starred, paragraphs)) if has_emphasis or not source.text() else source.text()


def _runs(block: QTextBlock) -> Iterator[tuple[str, bool, bool]]:
    units = block.text().encode("utf-16-le", "surrogatepass")
    for run in block.textFormats():
        words = units[2 * run.start : 2 * (run.start + run.length)].decode("utf-16-le", "surrogatepass")
        yield words, run.format.fontItalic(), run.format.fontWeight() >= QFont.Weight.DemiBold.value
