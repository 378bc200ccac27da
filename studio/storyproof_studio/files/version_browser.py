"""Browsing a project's earlier saves, and restoring one."""

from __future__ import annotations

from datetime import datetime
from html import escape
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QTextBrowser, QWidget

from storyproof.base.errors import StoryproofError
from storyproof.base.progress import Progress
from storyproof.model.content import Content
from storyproof.model.patch import Patch
from storyproof.project.diff import Difference, compare
from storyproof.project.reload import placed_like
from storyproof.project.versions import Version, read_version, restorable
from storyproof.registry import kind_of
from storyproof_studio.widgets.controls import label, named, row
from storyproof_studio.widgets.dialogs import Dialog, tell
from storyproof_studio.widgets.jobs import Cancelled, run_job
from storyproof_studio.widgets.text_diff import marked

if TYPE_CHECKING:
    from storyproof_studio.document.document import Document

_MOST_SHOWN = 200


def moment(seconds: float) -> str:
    then = datetime.fromtimestamp(seconds)
    day = "Today" if then.date() == datetime.now().date() else f"{then.day} {then:%b %Y}"
    return f"{day}, {then:%H:%M:%S}"


def browse_versions(parent: QWidget, document: Document, versions: list[Version]) -> None:
    if not versions:
        tell(parent, "There are no earlier versions yet", "One is kept each time you save this project.")
        return
    dialog = _Browser(parent, document.content, versions)
    if dialog.ask() == "Restore" and dialog.chosen:
        when, content = dialog.chosen
        document.apply("Restore an earlier version", Patch.between(document.content, content))
        document.notified.emit(f"Restored the version saved at: {when}. Undo takes it back.")


class _Browser(Dialog):
    def __init__(self, parent: QWidget, current: Content, versions: list[Version]) -> None:
        listing, page = named(QListWidget(), "Versions"), named(QTextBrowser(), "Differences")
        # An unpolished list would measure its rows without their padding.
        listing.ensurePolished()
        listing.addItems([moment(version.saved_at) for version in versions])
        listing.setFixedSize(200, 440)
        page.setFixedSize(600, 440)
        hint = label("What restoring would change: struck words go, and underlined ones come back.", "muted")
        super().__init__(parent, "Earlier versions", hint, row(listing, page), answers=("Restore", "Close"))
        self._current, self._versions, self._page = current, versions, page
        self.chosen: tuple[str, Content] | None = None
        self.buttons["Restore"].setEnabled(False)
        # Reading may put up a dialog of its own, which has to wait for the click to end and this one to show.
        listing.currentRowChanged.connect(self._show, Qt.ConnectionType.QueuedConnection)
        listing.setCurrentRow(0)
        listing.setFocus()

    def _show(self, index: int) -> None:
        version, self.chosen = self._versions[index], None

        def work(progress: Progress) -> tuple[Content, list[Difference], int, bool]:
            old = restorable(read_version(version, progress), self._current)
            if kind_of(old) is not kind_of(self._current):
                raise StoryproofError(
                    "This is of another kind of game, which was once kept in the same place."
                )
            old = placed_like(old, self._current, progress)
            progress("Comparing", 1)
            return old, *compare(self._current, old, _MOST_SHOWN), old == self._current

        try:
            old, differences, more, is_same = run_job(self, "Reading that version", work)
        except (StoryproofError, Cancelled) as error:
            self._page.setPlainText(str(error))
        else:
            self.chosen = None if is_same else (moment(version.saved_at), old)
            parts = [f"<b>{escape(where)}</b><br>{marked(now, then)}" for where, now, then in differences]
            parts += [f"And {more:,} more."] * bool(more) + ["It is the same as what you have now."] * is_same
            self._page.setHtml("".join(f"<p>{part}</p>" for part in parts))
        self.buttons["Restore"].setEnabled(self.chosen is not None)
