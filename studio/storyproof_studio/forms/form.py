"""A scrolling form for one record, which can be pointed at another."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, QRect, Qt, QTimer
from PySide6.QtWidgets import QApplication, QScrollArea, QToolButton, QWidget

from storyproof.model.content import STRINGS, Place
from storyproof_studio.document.document import Change, Document
from storyproof_studio.forms.binding import Anchor, Field
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, boxed, column, row
from storyproof_studio.widgets.text_box import TextBox

# Prose stops being easy to read when its lines are longer.
_READING_WIDTH = 720


class Form(QScrollArea):
    def __init__(
        self,
        document: Document,
        place: Place,
        build: Callable[[Anchor], Field],
        margin: int = theme.PAD,
        is_centred: bool = False,
    ) -> None:
        super().__init__()
        self.place = place
        self.root = build(Anchor(document, lambda: self.place))
        self.root.setMaximumWidth(_READING_WIDTH)
        across = row(*[STRETCH] * is_centred, self.root, STRETCH, spacing=0)
        across.setStretchFactor(self.root, 1000)
        self._page = boxed(column(across, STRETCH, margin=margin))
        self.setWidgetResizable(True)
        self.setWidget(self._page)
        self.setFocusPolicy(self._page.focusPolicy())
        # Fields take their new size a moment after they change.
        self._follow = QTimer(self, singleShot=True, interval=20)
        self._follow.timeout.connect(self._scroll_to_focus)

    def show_place(self, place: Place, origin: object = None) -> None:
        if place != self.place and origin is None:
            self.verticalScrollBar().setValue(0)
        self.place = place
        self.root.refresh(origin)
        self._follow.start()

    def follow_typing(self, change: Change) -> bool:
        """Whether the change only affects the text of one field, which already shows it."""
        field, (first, *others) = change.origin, change.patch.entries
        if (
            others
            or first.table != STRINGS.name
            or not (isinstance(field, Field) and self.isAncestorOf(field))
        ):
            return False
        if len(field.anchor.document.texts.users(first.key)) != 1:
            return False
        field.refresh(field)
        self._follow.start()
        return True

    def focus_on(self, place: Place) -> None:
        (self.root.find_field(place) or self.root).take_focus()
        self._follow.start()

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Tab goes down the page. Qt's own order is that of creation, and rows come and go."""
        return self._focus_next(
            QWidget, forward, Qt.FocusReason.TabFocusReason
        ) or super().focusNextPrevChild(forward)

    def focus_next_box(self, forward: bool) -> None:
        self._focus_next(TextBox, forward, Qt.FocusReason.OtherFocusReason)

    def _focus_next(self, cls: type[QWidget], forward: bool, reason: Qt.FocusReason) -> bool:
        stops = [widget for widget in self._page.findChildren(cls) if _is_tab_stop(widget)]
        stops = _in_reading_order(stops, self._page)
        focused = QApplication.focusWidget()
        index = stops.index(focused) + (1 if forward else -1) if focused in stops else -1
        if not 0 <= index < len(stops):
            return False
        stops[index].setFocus(reason)
        self._scroll_to_focus()
        return True

    def _scroll_to_focus(self) -> None:
        focused = QApplication.focusWidget()
        if focused and self._page.isAncestorOf(focused):
            spot: QRect = focused.cursorRect() if isinstance(focused, TextBox) else focused.rect()
            centre = focused.mapTo(self._page, spot.center())
            self.ensureVisible(0, centre.y(), 0, 60)


def _is_tab_stop(widget: QWidget) -> bool:
    takes_tab = widget.focusPolicy() & Qt.FocusPolicy.TabFocus
    return bool(takes_tab) and widget.isVisible() and widget.isEnabled() and not widget.focusProxy()


def _in_reading_order(widgets: list[QWidget], page: QWidget) -> list[QWidget]:
    corners = {widget: widget.mapTo(page, QPoint()) for widget in widgets}
    for widget in widgets:
        if isinstance(widget, QToolButton) and widget.menu() and (card := widget.parentWidget()):
            # A card's menu comes after its fields.
            corners[widget] = card.mapTo(page, card.rect().bottomRight() - QPoint(0, theme.WIDE))
    lines, top = {}, -theme.WIDE
    for widget in sorted(widgets, key=lambda widget: corners[widget].y()):
        # Controls on one line differ a little in height.
        top = lines[widget] = corners[widget].y() if corners[widget].y() > top + theme.PAD else top
    return sorted(widgets, key=lambda widget: (lines[widget], corners[widget].x()))
