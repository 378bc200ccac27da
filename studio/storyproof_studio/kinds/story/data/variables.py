from storyproof.base.identifiers import unique
from storyproof.expressions.value_types import TypeName
from storyproof.kinds.story.edits import declarations
from storyproof.kinds.story.edits.data import set_held_at_start
from storyproof.kinds.story.edits.renames import rename_value, rename_variable
from storyproof.kinds.story.schema import VARIABLES
from storyproof.model.content import Content, Place
from storyproof.model.patch import Patch
from storyproof_studio.forms.binding import Anchor, Field, Group
from storyproof_studio.forms.pick_fields import Option, PickField, TickField
from storyproof_studio.forms.text_fields import NumberField, TypedField
from storyproof_studio.kinds.story.data.marks import ShowingFields, value_label_field
from storyproof_studio.kinds.story.data.parts import GrowingList, key_field, remover, word_field
from storyproof_studio.kinds.story.data.uses import UseList
from storyproof_studio.records.page import NAMES, Collection
from storyproof_studio.records.record_list import RecordItem
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import top_row

# The words and the icon of each type.
TYPES = {
    "bool": ("True or false", "toggle-switch-outline"),
    "int": ("A whole number", "numeric"),
    "enum": ("One of a list of values", "format-list-bulleted"),
    "set": ("A set, such as what is in a bag", "bag-personal-outline"),
    "text": ("Text, such as a typed name", "format-text"),
}


class VariableForm(Group):
    def __init__(self, anchor: Anchor) -> None:
        super().__init__(anchor, spacing=theme.PAD)
        tip = "Renaming it updates every condition, effect and text that uses it."
        self.add_labelled("Name", key_field(anchor, "Variable name", rename_variable), NAMES, tip)
        types = [(key, words) for key, (words, _) in TYPES.items()]
        self.add_labelled("It holds", PickField(anchor.at("type"), "Type", lambda: types, _set_type), NAMES)
        values, initial = anchor.at("values"), anchor.at("initial")
        typed_fields = [
            (("enum",), "Values", GrowingList(values, "value", _value_row, _add_value)),
            (("set",), "Members", GrowingList(values, "member", _member_row, _add_value)),
            (("bool", "enum"), "Starts as", PickField(initial, "Starting value", self._starts)),
            (("text",), "Starts as", TypedField(initial, "Starting text", "Empty")),
            (("int",), "Starts at", NumberField(initial, "Starting number")),
            (("int",), "Never below", NumberField(anchor.at("min"), "Lowest value", "No limit")),
            (("int",), "Never above", NumberField(anchor.at("max"), "Highest value", "No limit")),
        ]
        self._only_for = [
            (owners, self.add_labelled(name, field, NAMES)) for owners, name, field in typed_fields
        ]
        self.add(ShowingFields(anchor))
        tip = "The game that runs this story may change it at any time, so the checks take it to be anything."
        self.add_labelled("", TickField(anchor.at("set_by_game"), "Set by the game", tip), NAMES)
        self.add(UseList(anchor, "Nothing reads, changes or prints it yet."))

    def refresh(self, origin: object = None) -> None:
        for types, line in self._only_for:
            line.setVisible(self.anchor.value.type in types)
        super().refresh(origin)

    def _starts(self) -> list[Option]:
        variable = self.anchor.value
        if variable.type == "enum":
            return [(value, value) for value in variable.values or ()]
        return [(False, "false"), (True, "true")]


class _HeldAtStart(TickField):
    def __init__(self, member: Anchor) -> None:
        super().__init__(
            Anchor(member.document, lambda: member.place.entry.at("initial")),
            "At the start",
            "The set has this member when a game begins.",
            lambda content, place, on: set_held_at_start(content, place.key, member.value, bool(on)),
        )
        self._member = member
        self.setContentsMargins(theme.TIGHT, 5, theme.TIGHT, 0)

    def refresh(self, origin: object = None) -> None:
        held = self.anchor.value
        self.tick.setChecked(isinstance(held, tuple) and self._member.value in held)


def _set_type(content: Content, place: Place, type_name: TypeName) -> Patch:
    return declarations.set_variable_type(content, place.key, type_name)


def _add_value(content: Content, name: str) -> Patch:
    variable = content[VARIABLES][name]
    stem = "new_member" if variable.type == "set" else "new_value"
    return declarations.add_value(content, name, unique(stem, variable.values or ()))


def _rename_value(content: Content, place: Place, new: str) -> Patch:
    return rename_value(content, place.key, content.at(place), new)


def _value_row(anchor: Anchor) -> Field:
    line = Group(anchor)
    name = line.bind(word_field(anchor, "Value", _rename_value))
    shown = line.bind(value_label_field(anchor, "Value label"))
    line.box.addLayout(top_row(name, shown, remover(anchor, "value", declarations.remove_value)))
    return line


def _member_row(anchor: Anchor) -> Field:
    line = Group(anchor)
    name = line.bind(word_field(anchor, "Member", _rename_value))
    shown, held = line.bind(value_label_field(anchor, "Member label")), line.bind(_HeldAtStart(anchor))
    across = top_row(name, shown, held, remover(anchor, "member", declarations.remove_value))
    across.setStretchFactor(held, 0)
    line.box.addLayout(across)
    return line


def list_variables(content: Content, are_named_values: bool = False) -> list[RecordItem]:
    return [
        RecordItem(VARIABLES.place(name), name, TYPES[variable.type][1])
        for name, variable in sorted(content[VARIABLES].items())
        if (variable.formula is not None) == are_named_values
    ]


COLLECTION = Collection(
    "Variables",
    "variable",
    "variable",
    "A variable is something that the story remembers: coins, a lit lamp, a name or what is in a bag.",
    list_variables,
    lambda content: declarations.add_variable(content, "new_variable", 0),
    VariableForm,
    example="coins -= 3, lamp = true, bag += key",
)
