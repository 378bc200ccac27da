"""What can be planned this week, with buttons to add and remove each."""

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidgetItem

from storyproof.kinds.simulation.playtest.planner_view import OfferedOption, PlannerView
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import tooltip
from storyproof_studio.widgets.icons import icon
from storyproof_studio.widgets.tables import Table

TITLE, DETAIL, HOURS, PRICE, LESS, COUNT, MORE, MOST = range(8)
_BUTTONS = {
    LESS: ("minus", "One fewer (−)"),
    MORE: ("plus", "One more (+)"),
    MOST: ("chevron-double-right", "As many as fit (*)"),
}
_KEYS = {
    Qt.Key.Key_Minus: LESS,
    Qt.Key.Key_Left: LESS,
    Qt.Key.Key_Backspace: LESS,
    Qt.Key.Key_Plus: MORE,
    Qt.Key.Key_Equal: MORE,
    Qt.Key.Key_Right: MORE,
    Qt.Key.Key_Space: MORE,
    Qt.Key.Key_Return: MORE,
    Qt.Key.Key_Asterisk: MOST,
}
VERB_ICONS = {
    "work": "briefcase-outline",
    "do": "run",
    "study": "school-outline",
    "apply": "briefcase-search-outline",
    "quit": "exit-run",
    "buy": "shopping-outline",
    "repair": "wrench-outline",
    "move": "home-outline",
}


def verb_icon(verb: str) -> str:
    return VERB_ICONS.get(verb, "bank-outline")


class Offers(Table):
    """Its rows are filled in place, so that none moves under the pointer."""

    acted = Signal(str)

    def __init__(self) -> None:
        super().__init__("What can be planned", MOST + 1)
        self.offers: list[OfferedOption] = []
        self.setStyleSheet("QTreeWidget::item { padding: 4px 3px; }")
        self.setAllColumnsShowFocus(True)
        header = self.header()
        header.setStretchLastSection(False)
        header.setMinimumSectionSize(24)
        header.setMaximumSectionSize(4000)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setSectionResizeMode(DETAIL, QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(PRICE, QHeaderView.ResizeMode.ResizeToContents)
        for column in (HOURS, LESS, COUNT, MORE, MOST):
            header.resizeSection(column, 46 if column == HOURS else 26)
        # The second of two quick clicks comes as a double click.
        for signal in (self.pressed, self.doubleClicked):
            signal.connect(self._pressed)

    @property
    def current(self) -> OfferedOption | None:
        number = self.currentIndex().row()
        return self.offers[number] if 0 <= number < len(self.offers) else None

    def show_offers(self, desk: PlannerView, offers: list[OfferedOption]) -> None:
        self.offers = offers
        while self.topLevelItemCount() > len(offers):
            self.takeTopLevelItem(len(offers))
        for number, option in enumerate(offers):
            self._fill(self.topLevelItem(number) or QTreeWidgetItem(self), desk, option)
        self.updateGeometries()

    def updateGeometries(self) -> None:
        wanted = min(self.sizeHintForColumn(TITLE) + theme.GAP, self.viewport().width() * 2 // 5)
        if wanted != self.columnWidth(TITLE):
            self.setColumnWidth(TITLE, wanted)
        super().updateGeometries()

    def _fill(self, item: QTreeWidgetItem, desk: PlannerView, offer: OfferedOption) -> None:
        option, effects = offer.option, offer.effects
        reason = "" if offer.planned else option.reason
        words = {
            TITLE: option.title,
            DETAIL: reason or effects or option.description,
            HOURS: desk.teller.say("hours", number=option.hours) if option.hours else "",
            PRICE: desk.teller.currency.spell(option.price) if option.price else "",
            COUNT: str(offer.planned or ""),
        }
        tip = tooltip("\n".join(filter(None, (option.title, option.description, effects, option.reason))))
        for column, text in words.items():
            item.setText(column, " ".join(text.split()))
            item.setToolTip(column, tip)
            item.setForeground(column, theme.MUTED if reason or column in (DETAIL, HOURS) else theme.TEXT)
        item.setForeground(DETAIL, theme.WARNING if reason else theme.MUTED)
        for column in (HOURS, PRICE):
            item.setTextAlignment(column, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        item.setTextAlignment(COUNT, Qt.AlignmentFlag.AlignCenter)
        for column in (TITLE, COUNT):
            item.setFont(column, theme.ui_font(bold=bool(offer.planned)))
        item.setIcon(
            TITLE, icon(verb_icon(option.entry.verb), theme.ACCENT if offer.planned else theme.FAINT)
        )
        for column, (name, words_of_it) in _BUTTONS.items():
            is_offered = _action(offer, column) is not None
            item.setData(
                column, Qt.ItemDataRole.DecorationRole, icon(name, theme.ACCENT) if is_offered else None
            )
            item.setToolTip(column, words_of_it * is_offered)

    def _pressed(self, index: QModelIndex) -> None:
        self._act(index.column())

    def _act(self, column: int) -> None:
        if self.current and (action := _action(self.current, column)):
            self.acted.emit(action)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (column := _KEYS.get(Qt.Key(event.key()))) is None:
            super().keyPressEvent(event)
        else:
            self._act(column)


def _action(offer: OfferedOption, column: int) -> str | None:
    if column == LESS and offer.planned:
        return offer.removing
    if column == MORE and offer.room:
        return offer.adding()
    return offer.adding(offer.room) if column == MOST and offer.room > 1 else None
