from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QSplitter, QStackedWidget

from storyproof_studio.kinds.story.debugger.breakpoints import BreakpointList
from storyproof_studio.kinds.story.debugger.calls import CallStack
from storyproof_studio.kinds.story.debugger.gates import Gates
from storyproof_studio.kinds.story.debugger.timeline import Timeline
from storyproof_studio.kinds.story.debugger.variables import Variables
from storyproof_studio.kinds.story.document import StoryDocument
from storyproof_studio.widgets.controls import EmptyState, boxed, button, column

_INVITATION = "While you play, this shows the timeline, every variable, and why each choice is open or shut."


class Debugger(QSplitter):
    def __init__(self, document: StoryDocument) -> None:
        super().__init__()
        self._session = session = document.playtest
        self.timeline, self.variables, self.gates = Timeline(session), Variables(session), Gates(session)
        self.breakpoints = BreakpointList(document)
        self._views = QSplitter(childrenCollapsible=False)
        self.calls = CallStack(document)
        history = column(self.timeline, self.calls, spacing=0)
        history.setStretch(0, 1)
        for view in (boxed(history), self.variables, self.gates):
            self._views.addWidget(view)
        self._views.setSizes([2500, 3700, 3800])
        self._pages = QStackedWidget()
        self._pages.addWidget(EmptyState("", _INVITATION, button("Start playing", session.start, "play")))
        self._pages.addWidget(self._views)
        self.addWidget(self._pages)
        self.addWidget(self.breakpoints)
        self.setChildrenCollapsible(False)
        self.setSizes([8600, 1400])
        # Its lists keep the keyboard after a click, and would take a digit as a search.
        for number in range(1, 10):
            key = QShortcut(QKeySequence(str(number)), self)
            key.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
            key.activated.connect(partial(session.choose, number))
        session.changed.connect(self._show)

    def _show(self) -> None:
        run = self._session.live_run
        self._pages.setCurrentIndex(run is not None)
        if run and self.isVisible():
            for view in (self.timeline, self.calls, self.variables, self.gates):
                view.show_run(run)

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.count():
            self._show()
