"""The question and the report that go with an import or an export."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import TypeVar

from PySide6.QtGui import QFont, QGuiApplication, QTextBlockFormat, QTextCharFormat
from PySide6.QtWidgets import QTextEdit, QWidget

from storyproof.base.progress import Progress
from storyproof.formats import Loss, SeveralStories
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, chip, named, row
from storyproof_studio.widgets.dialogs import Dialog, sentence
from storyproof_studio.widgets.jobs import attempt
from storyproof_studio.widgets.tables import Table

T = TypeVar("T")
_IMPORT = "Import"


def opened(window: QWidget, path: Path, load: Callable[[Path, Progress, str | None], T]) -> T | None:
    """Asks which story, if the file holds several. None if that is cancelled, or the file is refused."""

    def work(story: str | None, progress: Progress) -> T | SeveralStories:
        try:
            return load(path, progress, story)
        except SeveralStories as several:
            return several

    story = None
    while True:
        result = attempt(window, f"Opening {path.name}", "It could not be opened", partial(work, story))
        if not isinstance(result, SeveralStories):
            return result
        if (story := _ask_story(window, path, result.names)) is None:
            return None


def _ask_story(window: QWidget, path: Path, names: Sequence[str]) -> str | None:
    table = Table("Stories")
    table.setFixedHeight(200)
    rows = [table.add_row([name]) for name in names]
    table.setCurrentItem(rows[0])
    words = sentence(f"{path.name} holds {len(names)} stories. Each becomes a project of its own.")
    dialog = Dialog(window, "Which story?", words, table, answers=("Cancel", _IMPORT))
    table.itemDoubleClicked.connect(dialog.buttons[_IMPORT].click)
    table.setFocus()
    return names[table.currentIndex().row()] if dialog.ask() == _IMPORT else None


def show_losses(window: QWidget, title: str, advice: str, losses: Sequence[Loss]) -> None:
    report = named(QTextEdit(readOnly=True), "Report")
    report.setFixedSize(680, min(140 + 40 * len(losses), 420))
    report.setTabChangesFocus(True)
    cursor, bold = report.textCursor(), QTextCharFormat()
    bold.setFontWeight(QFont.Weight.Bold)
    heading, line = QTextBlockFormat(), QTextBlockFormat()
    heading.setTopMargin(theme.PAD)
    line.setTopMargin(theme.TIGHT)
    line.setLeftMargin(theme.PAD)
    cursor.beginEditBlock()
    for where, alike in groupby(losses, lambda loss: loss.where):
        if cursor.position():
            cursor.insertBlock(heading)
        cursor.insertText(where[:1].upper() + where[1:], bold)
        for loss in alike:
            cursor.insertBlock(line)
            cursor.insertText(loss.message, QTextCharFormat())
    cursor.endEditBlock()
    report.moveCursor(cursor.MoveOperation.Start)
    copy = chip(
        "Copy the report",
        lambda: QGuiApplication.clipboard().setText(report.toPlainText()),
        "",
        "content-copy",
    )
    Dialog(window, title, sentence(advice), report, row(copy, STRETCH)).ask()
