from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from storyproof.core.content import Place
from storyproof_studio.document import Document


class MapEditor(QWidget):
    def __init__(self, document: Document, do: Callable[[str], None]) -> None:
        super().__init__()
        self.palette_panel = QWidget()

    def reveal(self, place: Place) -> None:
        raise NotImplementedError
