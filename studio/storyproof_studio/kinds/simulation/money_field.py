"""A simulation's sums, typed and shown as money."""

from storyproof.base.errors import EditError
from storyproof.base.wording import listed
from storyproof.editing.fields import set_field
from storyproof.kinds.simulation.edits.money_input import currency_of, read_sum, sums_in
from storyproof.kinds.simulation.messages import MESSAGES
from storyproof.kinds.simulation.money import currency_like
from storyproof.model.content import STRINGS
from storyproof.model.patch import Patch
from storyproof.text.messages import PREFIX, message
from storyproof_studio.forms.binding import Anchor
from storyproof_studio.forms.logic import ConditionField
from storyproof_studio.forms.schema import NumberRow
from storyproof_studio.forms.text_fields import NumberField, TypedField
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import label


class MoneyField(NumberField):
    def __init__(self, anchor: Anchor, name: str, hint: str = "") -> None:
        super().__init__(anchor, name, hint)
        self.box.finished.connect(self._tidy)

    def read(self, text: str) -> int:
        return read_sum(currency_of(self.anchor.content), text)

    def spell(self, number: int) -> str:
        return currency_of(self.anchor.content).spell(number)

    def _tidy(self) -> None:
        if self.box.text() != self.stored_text():
            self.box.show_text(self.stored_text())


class MoneyRow(NumberRow):
    field_class = MoneyField
    field_width = 150

    def _spell(self, number: int) -> str:
        return currency_of(self.anchor.content).spell(number)

    def _unit_text(self) -> str:
        return self._about.tip


class CurrencyField(TypedField):
    def __init__(self, anchor: Anchor) -> None:
        super().__init__(anchor.elsewhere(STRINGS.place(f"{PREFIX}currency")), "Money is written")

    def stored_text(self) -> str:
        return message(self.anchor.content[STRINGS], "currency", MESSAGES)

    def patch_for(self, text: str) -> Patch:
        if currency_like(text) is None:
            raise EditError("Write 123456 cents your way, such as $1,234.56, 1 234,56 € or ¥123,456.")
        return set_field(self.anchor.content, self.anchor.place, text)


class CentsConditionField(ConditionField):
    """A condition counts money in cents, so this says what its sums come to."""

    def __init__(self, anchor: Anchor, name: str, required: bool = False) -> None:
        super().__init__(anchor, name, required)
        self.sums = label(role="muted", font=theme.ui_font(0.92))
        self.column.addWidget(self.sums)

    def refresh(self, origin: object = None) -> None:
        super().refresh(origin)
        spell = currency_of(self.anchor.content).spell
        sums = [f"{cents} is {spell(cents)}" for cents in sums_in(self.anchor.value)]
        self.sums.setText(f"Sums here are in cents ({listed(sums, 'and')})." if sums else "")
        self.sums.setVisible(bool(sums))
