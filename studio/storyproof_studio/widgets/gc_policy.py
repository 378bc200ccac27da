"""Python's garbage collector, kept to the window's thread and away from the open project's records.

On another thread it could destroy a widget, which crashes Qt. Over a long story it would stall the window.
"""

import gc
import sys

from PySide6.QtCore import QObject, QTimer

from storyproof.base.gc_pause import is_collector_paused


class Collector(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()
        # Painting a frame takes the GIL dozens of times, and each time waits this long for a busy thread.
        sys.setswitchinterval(0.0002)
        self._has_leftovers = False
        self._timer = QTimer(self, interval=250)
        self._timer.timeout.connect(self._collect)
        self._timer.start()

    def follow(self, document: QObject) -> None:
        """Records have no cycles and need no collector, but the editors of a closed project do."""
        gc.freeze()
        document.destroyed.connect(self._note_leftovers)

    def close(self) -> None:
        self._timer.stop()
        gc.unfreeze()
        gc.enable()

    def _note_leftovers(self) -> None:
        self._has_leftovers = True

    def _collect(self) -> None:
        if is_collector_paused():
            return
        counts, thresholds = gc.get_count(), gc.get_threshold()
        if self._has_leftovers:
            self._has_leftovers = False
            gc.unfreeze()
            gc.collect()
            gc.freeze()
        elif counts[0] > thresholds[0]:
            gc.collect(max(age for age in range(3) if counts[age] > thresholds[age]))
