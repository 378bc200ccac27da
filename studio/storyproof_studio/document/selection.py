"""What the author is looking at. Editors and panels point each other at things through the selection."""

from PySide6.QtCore import QObject, Signal

from storyproof.model.content import Content, Place


class Selection(QObject):
    """A kind that can select things has a subclass, which holds them."""

    changed = Signal()
    # The Place whose field should take the keyboard focus.
    place_revealed = Signal(object)

    def reveal(self, place: Place) -> None:
        self.place_revealed.emit(place)

    def select_owner(self, content: Content, place: Place) -> None:
        """Selects whatever contains `place`, without moving the keyboard focus."""
