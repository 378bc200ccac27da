"""The week being planned: what is on offer, the plan so far, and what it will cost."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QProgressBar, QTabBar, QTreeWidgetItem, QWidget

from storyproof.base.errors import EditError
from storyproof.kinds.simulation.actions import ADD, CLEAR, END_WEEK, REPEAT, Move
from storyproof.kinds.simulation.edits.money_input import read_sum
from storyproof.kinds.simulation.plan import BANK_VERBS
from storyproof.kinds.simulation.playtest.planner_view import OfferedOption, PlannerView
from storyproof.kinds.simulation.state import LedgerEntry
from storyproof_studio.kinds.simulation.playtest.offers import Offers, verb_icon
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import (
    STRETCH,
    boxed,
    button,
    caption,
    chip,
    column,
    heading,
    label,
    named,
    row,
    rule,
)
from storyproof_studio.widgets.icons import icon
from storyproof_studio.widgets.tables import Table

# Each tab's verbs, and what it says when it is empty.
_TABS = {
    "This week": (("work", "do"), "There is no work to go to, and nothing to do."),
    "Courses": (("study",), "There is no course to take."),
    "Jobs": (("apply", "quit"), "Nobody is hiring this week."),
    "Shop": (("buy", "repair"), "There is nothing to buy or mend."),
    "Homes": (("move",), "There is nowhere else to live."),
    "Bank": (BANK_VERBS, ""),
}
_BANKING = {"save": "Save", "withdraw": "Take from savings", "borrow": "Borrow", "repay": "Repay"}
_PLAN_HEIGHT = 190


class PlannerWidget(QWidget):
    acted = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._desk: PlannerView | None = None
        self._offered: list[OfferedOption] = []
        self.tabs = named(QTabBar(expanding=False), "Sorts of thing to plan")
        for name in _TABS:
            self.tabs.addTab(name)
        self.tabs.currentChanged.connect(lambda: self._show_tab())
        self.offers = Offers()
        self.offers.acted.connect(self.acted)
        self.offers.currentItemChanged.connect(lambda: self._describe())
        self.about = named(label(role="muted"), "About it")
        self.about.setFixedHeight(2 * self.fontMetrics().height())
        self.about.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._bank = self._bank_row()
        top = column(self.offers, self._bank, self.about, margin=theme.GAP, spacing=theme.TIGHT)
        self.setLayout(column(self.tabs, rule(), top, rule(), self._plan_box(), spacing=0))
        self.setFocusProxy(self.offers)

    def _bank_row(self) -> QWidget:
        self._verb = named(QComboBox(), "At the bank")
        for verb, words in _BANKING.items():
            self._verb.addItem(words, verb)
        self._sum = named(QLineEdit(placeholderText="Another sum"), "Sum")
        self._sum.setMaximumWidth(140)
        self._sum.returnPressed.connect(self._go_to_bank)
        return boxed(row(self._verb, self._sum, chip("Add to the plan", self._go_to_bank), STRETCH))

    def _plan_box(self) -> QWidget:
        self.plan = Table("The plan", 2)
        self.plan.header().setStretchLastSection(False)
        self.plan.header().setMaximumSectionSize(4000)
        self.plan.header().setSectionResizeMode(0, self.plan.header().ResizeMode.Stretch)
        self.plan.itemClicked.connect(lambda item, at: self._remove(item) if at else None)
        self.plan.itemActivated.connect(lambda item, at: None if at else self._remove(item))
        self._repeat = chip("Same as last week", lambda: self.acted.emit(REPEAT), "Ctrl+R", "repeat")
        self._clear = chip("Clear", lambda: self.acted.emit(CLEAR), icon_name="close")
        self._hours = named(QProgressBar(textVisible=False), "Hours planned")
        self._money = named(QProgressBar(textVisible=False), "Money planned")
        self.time_left, self.money_left = label(wrap=False), label(wrap=False)
        self.outlook, self.warning = (
            named(label(role="muted"), "Outlook"),
            named(label(role="error"), "Warnings"),
        )
        self.end = button("End the week", lambda: self.acted.emit(END_WEEK), "calendar-arrow-right", True)
        self.end.setToolTip("Ctrl+Enter")
        budget = row(
            column(self.time_left, self._hours, spacing=2), column(self.money_left, self._money, spacing=2)
        )
        both = row(
            column(
                row(heading("The plan"), STRETCH, self._repeat, self._clear, spacing=0), self.plan, spacing=2
            ),
            column(budget, self.outlook, self.warning, STRETCH, row(STRETCH, self.end), spacing=theme.TIGHT),
            margin=theme.PAD,
            spacing=theme.WIDE,
        )
        both.setStretch(0, 1)
        both.setStretch(1, 1)
        box = boxed(both)
        box.setFixedHeight(_PLAN_HEIGHT * self.fontMetrics().height() // 16)
        return box

    def show_desk(self, desk: PlannerView) -> None:
        self._desk, self._offered = desk, desk.offers()
        preview, money = desk.viewer.preview, desk.teller.currency.spell
        self.plan.clear()
        for entry, (words, action) in zip(desk.state.plan, desk.plan(), strict=True):
            item = self.plan.add_row([words, ""], icon(verb_icon(entry.verb)))
            item.setIcon(1, icon("close"))
            item.setToolTip(1, "Take it out of the plan")
            item.setData(0, Qt.ItemDataRole.UserRole, action)
        if not desk.state.plan:
            self.plan.add_row([desk.teller.say("plan_empty")], last_color=theme.MUTED).setDisabled(True)
        self._repeat.setVisible(desk.can_repeat)
        self._clear.setVisible(bool(desk.state.plan))
        self.time_left.setText(f"{preview.free_hours - preview.hours} of {preview.free_hours} hours left")
        self.money_left.setText(f"{money(preview.money_left)} left")
        self._hours.setValue(100 * preview.hours // max(preview.free_hours, 1))
        self._money.setValue(100 * preview.cost // max(preview.cost + preview.money_left, 1))
        cost, outlook, *slack = desk.viewer.outlook()
        self.outlook.setText(cost if preview.outlook < 0 else f"{cost} {outlook}")
        low = (
            [desk.teller.say("ran_low", name=", ".join(names)) + "."] if (names := desk.running_low()) else []
        )
        self.warning.setText(" ".join([outlook] * (preview.outlook < 0) + slack + low))
        self.end.setText(caption(desk.teller.say("end_week")))
        self._show_tab()

    def _show_tab(self) -> None:
        assert self._desk
        verbs = list(_TABS.values())[self.tabs.currentIndex()][0]
        offers = [option for option in self._offered if option.option.entry.verb in verbs]
        if verbs != BANK_VERBS:
            offers.sort(
                key=lambda option: (verbs.index(option.option.entry.verb), option.option.title.casefold())
            )
        self.offers.show_offers(self._desk, offers)
        self._bank.setVisible(verbs == BANK_VERBS)
        self._describe()

    def _describe(self) -> None:
        nothing = list(_TABS.values())[self.tabs.currentIndex()][1]
        words: tuple[str | None, ...] = (nothing * (not self.offers.offers),)
        if offer := self.offers.current:
            words = offer.option.reason, offer.option.description, offer.effects
        self.about.setText(" ".join(filter(None, words)))

    def refuse(self, reason: str) -> None:
        self.about.setText(reason)

    def _remove(self, item: QTreeWidgetItem) -> None:
        if action := item.data(0, Qt.ItemDataRole.UserRole):
            self.acted.emit(action)

    def _go_to_bank(self) -> None:
        assert self._desk
        try:
            cents = read_sum(self._desk.teller.currency, self._sum.text())
        except EditError as refusal:
            self.refuse(str(refusal))
            return
        if cents > 0:
            self.acted.emit(Move(ADD, LedgerEntry(self._verb.currentData(), "", cents)).id)
        else:
            self.refuse("Type a sum above nothing.")
        self._sum.selectAll()
