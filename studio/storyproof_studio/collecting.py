"""Python's garbage collector, kept to the window's thread and away from the open project's records.

On another thread it could destroy a widget, which crashes Qt. Over a long story it would stall the window.
"""

import gc
import sys

from PySide6.QtCore import QObject, QTimer


class Collector(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()
        # A frame takes the interpreter dozens of times, and each time would wait this long for a busy thread.
        sys.setswitchinterval(0.0002)
        self._timer = QTimer(self, interval=250)
        self._timer.timeout.connect(self._collect)
        self._timer.start()

    def project_changed(self, is_open: bool) -> None:
        """Records have no cycles, so they are freed without it."""
        gc.freeze() if is_open else gc.unfreeze()

    def close(self) -> None:
        self._timer.stop()
        gc.unfreeze()
        gc.enable()

    def _collect(self) -> None:
        counts, thresholds = gc.get_count(), gc.get_threshold()
        if counts[0] > thresholds[0]:
            gc.collect(max(age for age in range(3) if counts[age] > thresholds[age]))
