"""A widget that is not made until it is needed, so that a project opens without waiting for every editor."""

from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from storyproof_studio.widgets.controls import column

W = TypeVar("W", bound=QWidget)


class Lazy(QWidget, Generic[W]):
    def __init__(self, make: Callable[[], W]) -> None:
        super().__init__()
        self._make = make
        self._made: W | None = None
        self._column = column()
        self.setLayout(self._column)

    def get(self) -> W:
        if self._made is None:
            self._made = self._make()
            self._column.addWidget(self._made)
            self._made.show()
        return self._made

    def showEvent(self, event: QShowEvent) -> None:
        self.get()
