from PySide6.QtWidgets import QStackedWidget, QWidget

from storyproof.base.wording import humanized, quoted
from storyproof.editing.fields import set_field
from storyproof.play.suite import PlaytestResult, Suite
from storyproof.runtime.playthrough import PLAYTESTS, Playtest, Playthrough
from storyproof.workers.tasks import replay_playtests
from storyproof_studio.document.document import Change, Document
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, EmptyState, boxed, chip, column, label, row
from storyproof_studio.widgets.icons import icon, severity_icon
from storyproof_studio.widgets.tables import Table

INVITATION = "A playtest is a saved run that tells you when an edit changes it. Save one while you play"


class Playtests(QStackedWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        # None if the game or its playtests have changed since they were last replayed.
        self.suite: Suite | None = None
        self._rows: list[PlaytestResult] = []
        self.table = Table("Playtests", 2)
        self.table.itemActivated.connect(self._open)
        self.table.itemSelectionChanged.connect(self._show_buttons)
        self._summary = label(role="muted")
        self._for_row: dict[str, QWidget] = {
            "open": chip(
                "Open", self._open, "Play it as far as the first step that differs.", "play-outline"
            ),
            "accept": chip(
                "Accept", self._accept, "What happens now is right: expect that from now on.", "check"
            ),
            "delete": chip("Delete", self._delete, icon_name="trash-can-outline"),
        }
        tools = row(
            chip("Replay all", self.replay_all, icon_name="playlist-play"),
            *self._own_tools(),
            STRETCH,
            *self._for_row.values(),
            spacing=theme.TIGHT,
        )
        self.addWidget(self._empty_page())
        self.addWidget(
            boxed(column(tools, self._summary, self.table, margin=theme.TIGHT, spacing=theme.TIGHT))
        )
        self._summary.setIndent(theme.GAP)
        document.changed.connect(self._document_changed)
        document.proving.changed.connect(self._show_summary)
        self._show()

    def _own_tools(self) -> list[QWidget]:
        return []

    def _empty_page(self) -> QWidget:
        return EmptyState("", f"{INVITATION}.")

    def replay_all(self) -> None:
        if not self._document.content[PLAYTESTS]:
            return
        self.suite = self._document.ask_worker(self, "Replaying the playtests", replay_playtests())
        self._show()
        failing = next((number for number, result in enumerate(self._rows) if result.difference), None)
        if failing is not None and (item := self.table.topLevelItem(failing)):
            self.table.setCurrentItem(item)

    def _document_changed(self, change: Change) -> None:
        if change.patch.within(PLAYTESTS) or (self.suite and change.is_mechanical):
            self.suite = None
            self._show()

    def _show(self) -> None:
        playtests = self._document.content[PLAYTESTS]
        unplayed = (
            PlaytestResult(file, number, None, playtest.problem, playtest.problem is not None)
            for file, playtest in sorted(playtests.items())
            for number in range(len(playtest.playthroughs) or 1)
        )
        self._rows = self.suite.results if self.suite else list(unplayed)
        self.table.clear()
        for result in self._rows:
            playthroughs = playtests[result.file].playthroughs
            if result.difference:
                self.table.add_row([self._name(result), result.difference], severity_icon("error"))
                continue
            words = self._document.playtest.describe(playthroughs[result.number])
            mark = icon("check-circle", theme.GOOD) if self.suite else icon("circle-outline", theme.FAINT)
            self.table.add_row(
                [self._name(result), f"As before: {words}" if self.suite else words],
                mark,
                last_color=theme.MUTED,
            )
        self._show_summary()
        self.setCurrentIndex(bool(self._rows))
        self._show_buttons()

    def _show_summary(self) -> None:
        self._summary.setText(
            self._summary_text(self.suite) if self.suite else "Not replayed since the last change."
        )

    def _summary_text(self, suite: Suite) -> str:
        return suite.summary

    def _name(self, result: PlaytestResult) -> str:
        is_one_of_many = len(self._document.content[PLAYTESTS][result.file].playthroughs) > 1
        return humanized(result.file.rpartition(".")[0]) + (
            f" #{result.number + 1}" if is_one_of_many else ""
        )

    def _current(self) -> PlaytestResult | None:
        items = self.table.selectedItems()
        return self._rows[self.table.indexOfTopLevelItem(items[0])] if items else None

    def _show_buttons(self) -> None:
        result = self._current()
        is_readable = result is not None and not result.is_unreadable
        self._for_row["open"].setEnabled(is_readable)
        self._for_row["accept"].setEnabled(is_readable and result is not None and result.now is not None)
        self._for_row["delete"].setEnabled(is_readable)

    def _open(self) -> None:
        if (result := self._current()) and not result.is_unreadable:
            playthrough = self._document.content[PLAYTESTS][result.file].playthroughs[result.number]
            remark = f"The playtest {quoted(self._name(result))}. {result.difference or ''}"
            self._document.playtest.open_result(playthrough, result, remark.strip())

    def _accept(self) -> None:
        if (result := self._current()) and result.now:
            self._replace(result, "Accept playtest", result.now)
            self.replay_all()

    def _delete(self) -> None:
        if result := self._current():
            self._replace(result, "Delete playtest")

    def _replace(self, result: PlaytestResult, title: str, *new: Playthrough) -> None:
        old = self._document.content[PLAYTESTS][result.file].playthroughs
        kept = (*old[: result.number], *new, *old[result.number + 1 :])
        self._document.edit(title, set_field, PLAYTESTS.place(result.file), Playtest(kept) if kept else None)
