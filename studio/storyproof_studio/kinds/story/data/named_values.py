from storyproof.editing.completion import ParsedInput
from storyproof.kinds.story.edits.data import add_named_value, set_formula
from storyproof.kinds.story.edits.named_values import read_formula
from storyproof.kinds.story.edits.renames import rename_variable
from storyproof_studio.forms.binding import Anchor, Field, Group, Rows
from storyproof_studio.forms.logic import TermField
from storyproof_studio.kinds.story.data.marks import ShowingFields, value_label_field
from storyproof_studio.kinds.story.data.parts import Caption, key_field
from storyproof_studio.kinds.story.data.uses import UseList
from storyproof_studio.kinds.story.data.variables import list_variables
from storyproof_studio.records.page import NAMES, Collection
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import top_row


class _FormulaField(TermField):
    def __init__(self, anchor: Anchor) -> None:
        super().__init__(
            anchor,
            "Formula",
            "gold > 100",
            edit=lambda content, place, term: set_formula(content, place.key, term),
        )

    def read(self, text: str) -> ParsedInput:
        return read_formula(self.anchor.content, self.anchor.place.key, text)


class NamedValueForm(Group):
    def __init__(self, anchor: Anchor) -> None:
        super().__init__(anchor, spacing=theme.PAD)
        tip = "Renaming it updates every condition, effect and text that uses it."
        self.add_labelled("Name", key_field(anchor, "Value name", rename_variable), NAMES, tip)
        self._formula = _FormulaField(anchor.at("formula"))
        self.add_labelled("Stands for", self._formula, NAMES, "It is worked out whenever it is read.")
        self._type = self.add_labelled(
            "Which is", Caption(anchor, lambda: str(anchor.value.value_type)), NAMES
        )
        self._labels = self.add_labelled("Values", Rows(anchor.at("values"), _label_row), NAMES)
        self.add(ShowingFields(anchor))
        self.add(UseList(anchor, "Nothing reads or prints it yet."))

    def refresh(self, origin: object = None) -> None:
        variable = self.anchor.value
        self._labels.setVisible(bool(variable.values))
        super().refresh(origin)
        self._type.setVisible(not self._formula.problem.text())


def _label_row(anchor: Anchor) -> Field:
    line = Group(anchor)
    name = line.bind(Caption(anchor, lambda: anchor.value, is_code=True))
    line.box.addLayout(top_row(name, line.bind(value_label_field(anchor, "Value label"))))
    return line


COLLECTION = Collection(
    "Named values",
    "named value",
    "function-variant",
    "A named value is a number or a formula that you write once and use by its name, like a variable.",
    lambda content: list_variables(content, are_named_values=True),
    lambda content: add_named_value(content, "new_value"),
    NamedValueForm,
    example="price = 12\nis_rich = gold > 100",
)
