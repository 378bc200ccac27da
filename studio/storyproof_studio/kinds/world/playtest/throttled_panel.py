"""A panel that follows a run, and refreshes only as often as a person can read it."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget

from storyproof_studio.kinds.world.document import WorldDocument


class ThrottledPanel(QStackedWidget):
    def __init__(self, document: WorldDocument, every_ms: int) -> None:
        super().__init__()
        self.document, self.world = document, document.playtest
        self._soon = QTimer(self, singleShot=True, interval=every_ms)
        self._soon.timeout.connect(self._refresh_if_seen)
        self.world.frame_changed.connect(self._hear)
        self.world.changed.connect(self._refresh_if_seen)

    def _hear(self) -> None:
        if not self.world.is_running:
            self._refresh_if_seen()
        elif not self._soon.isActive():
            self._soon.start()

    def _refresh_if_seen(self) -> None:
        if self.isVisible():
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        raise NotImplementedError
