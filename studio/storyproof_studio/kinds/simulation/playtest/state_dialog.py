"""Choosing a state by hand: for a game to start from, or for the one being played."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QWidget

from storyproof.base.errors import EditError
from storyproof.kinds.simulation.edits.money_input import read_sum
from storyproof.kinds.simulation.playtest.planner_view import PlannerView, Settable
from storyproof.kinds.simulation.schema import TABLES
from storyproof.kinds.simulation.vocabulary import MONEY_FIELDS
from storyproof.model.records import Scalar
from storyproof.play.timeline import SetByHand, state_after
from storyproof.runtime.game import GameState
from storyproof_studio.forms.text_fields import read_whole
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import boxed, heading, label, named, scrolling
from storyproof_studio.widgets.dialogs import Dialog

_MOST_ROWS = 400
_WHAT_IT_MEANS = "A player may never get to a state that is set by hand. A saved playtest says that it was."


class StateDialog(Dialog):
    """`edits` holds only the values that were changed. The engine has accepted them all."""

    def __init__(self, parent: QWidget, game: GameState, asks_week: bool) -> None:
        self._game, self._desk = game, (desk := PlannerView(game))
        self._typed: dict[Settable, str] = {}
        self._picked: dict[str, Scalar] = {}
        self.edits: tuple[SetByHand, ...] = ()
        self._form = form = QFormLayout(horizontalSpacing=theme.PAD, verticalSpacing=theme.TIGHT)
        self.week, self._week_box = 1, named(QLineEdit("1"), "Week")
        self._week_box.textEdited.connect(lambda: self._judge())
        if asks_week:
            form.addRow(label("Week"), self._week_box)
        self._add_choice("job", "jobs", {"": desk.teller.say("none")}, desk.state.job)
        self._add_choice("home", "homes", {}, desk.state.home)
        order = {name: at for at, name in enumerate(("", *TABLES))}
        values = sorted(desk.settables(), key=lambda settable: order[settable.table])
        for at, settable in enumerate(values[:_MOST_ROWS]):
            if settable.table and settable.table != values[at - 1].table:
                form.addRow(title := heading(TABLES[settable.table].title))
                title.setContentsMargins(0, theme.GAP, 0, 0)
            self._add_value(settable)
        if len(values) > _MOST_ROWS:
            form.addRow(
                label(f"The other {len(values) - _MOST_ROWS:,} can be set in a playtest's file.", "muted")
            )
        page, self._problem = scrolling(boxed(form)), named(label(role="error"), "What is wrong")
        page.setFixedSize(560, min(440, parent.window().height() // 2))
        self._problem.setFixedHeight(2 * page.fontMetrics().height())
        title_words, self._go = (
            ("Start from any week", "Start") if asks_week else ("Set values by hand", "Set")
        )
        body = label(_WHAT_IT_MEANS, "muted"), page, self._problem
        super().__init__(parent, title_words, *body, answers=("Cancel", self._go))
        if asks_week:
            self._week_box.selectAll()
            self._week_box.setFocus()

    def _add_choice(self, name: str, table: str, first: Mapping[str, str], now: str) -> None:
        teller = self._desk.teller
        combo = named(QComboBox(), teller.say(name))
        combo.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        for key in (*first, *getattr(self._desk.book, table)):
            combo.addItem(first.get(key) or teller.name(table, key), key)
        combo.setCurrentIndex(combo.findData(now))
        combo.activated.connect(lambda: self._pick(name, now, combo.currentData()))
        self._form.addRow(label(teller.say(name)), combo)

    def _add_value(self, settable: Settable) -> None:
        box: QCheckBox | QLineEdit
        if isinstance(settable.value, bool):
            box = QCheckBox()
            box.setChecked(settable.value)
            box.toggled.connect(partial(self._pick, settable.name, settable.value))
        else:
            is_money = settable.field in MONEY_FIELDS
            box = QLineEdit(
                self._desk.teller.currency.spell(int(settable.value)) if is_money else str(settable.value)
            )
            box.textEdited.connect(partial(self._type, settable))
        words = label(settable.label + ", hidden" * settable.is_hidden)
        words.setFixedWidth(280)
        words.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self._form.addRow(words, named(box, settable.label))

    def _pick(self, name: str, was: Scalar, value: Scalar) -> None:
        self._picked[name] = value
        if value == was:
            del self._picked[name]
        self._judge()

    def _type(self, settable: Settable, text: str) -> None:
        self._typed[settable] = text
        self._judge()

    def _read(self, settable: Settable, text: str) -> int:
        if settable.field in MONEY_FIELDS:
            if (cents := read_sum(self._desk.teller.currency, text)) < 0:
                raise EditError("It cannot be below nothing.")
            return cents
        return read_whole(text)

    def _read_week(self) -> int:
        week, last = read_whole(self._week_box.text()), self._desk.book.settings.weeks
        if not 1 <= week <= last:
            raise EditError(f"It goes from 1 to {last:,}, not {week:,}.")
        return week

    def _judge(self) -> None:
        edits, problem = [SetByHand(*pair) for pair in self._picked.items()], ""
        try:
            self.week = self._read_week()
        except EditError as error:
            problem = f"Week: {error}"
        for settable, text in self._typed.items():
            try:
                edit = SetByHand(settable.name, self._read(settable, text))
                if isinstance(refusal := state_after(self._game, edit), str):
                    raise EditError(refusal.replace(f"“{settable.name}”", "It"))
            except EditError as error:
                problem = f"{settable.label}: {error}"
            else:
                edits += [edit] * (edit.value != settable.value)
        self.edits = tuple(edits)
        self._problem.setText(problem)
        self.buttons[self._go].setEnabled(not problem)

    def is_accepted(self) -> bool:
        return self.ask() == self._go
