"""The calls that have not returned yet."""

from PySide6.QtWidgets import QTreeWidgetItem, QWidget

from storyproof.kinds.story.playtest.debugger import CallReport, call_stack
from storyproof.play.timeline import Run
from storyproof_studio.kinds.story.debugger.section import section
from storyproof_studio.kinds.story.document import StoryDocument
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.icons import icon
from storyproof_studio.widgets.tables import Table

_MOST_ROWS = 3


class CallStack(QWidget):
    """It shows only inside a call. Activating a row goes to where that call was written."""

    def __init__(self, document: StoryDocument) -> None:
        super().__init__()
        self._document = document
        self._calls: list[CallReport] = []
        self.table = Table("Call stack")
        self.table.itemActivated.connect(self._reveal)
        self.setLayout(section("Call stack", self.table))
        self.hide()

    def show_run(self, run: Run) -> None:
        self._calls = call_stack(self._document.playtest.content, run.state.inner)
        self.table.clear()
        for call in self._calls:
            self.table.add_row([call.words], icon("subdirectory-arrow-right", theme.MUTED))
        if self._calls:
            self.table.setFixedHeight(self.table.sizeHintForRow(0) * min(len(self._calls), _MOST_ROWS) + 6)
        self.setVisible(bool(self._calls))

    def _reveal(self, item: QTreeWidgetItem) -> None:
        place = self._calls[self.table.indexOfTopLevelItem(item)].place
        if self._document.content.at(place):
            self._document.selection.reveal(place)
