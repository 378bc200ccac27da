from storyproof.base.identifiers import unique
from storyproof.expressions.value_types import TypeName
from storyproof.kinds.story.edits import declarations
from storyproof.kinds.story.edits.renames import rename_value, rename_variable
from storyproof.kinds.story.schema import VARIABLES
from storyproof.model.content import Content, Place
from storyproof.model.patch import Patch
from storyproof_studio.forms.binding import Anchor, Field, Group, Rows
from storyproof_studio.forms.pick_fields import Option, PickField, TickField
from storyproof_studio.forms.text_fields import NameField, NumberField, TextField
from storyproof_studio.kinds.story.data.uses import VariableUses
from storyproof_studio.records.page import NAMES, Collection
from storyproof_studio.records.record_list import RecordItem
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, chip, icon_button, row, top_row

_TYPES = {
    "bool": ("True or false", "toggle-switch-outline"),
    "int": ("A whole number", "numeric"),
    "enum": ("One of a list of values", "format-list-bulleted"),
}


class VariableForm(Group):
    def __init__(self, anchor: Anchor) -> None:
        super().__init__(anchor, spacing=theme.PAD)
        name = NameField(
            anchor,
            "Variable name",
            lambda content, place, new: rename_variable(content, place.key, new),
            lambda _, place: place.key,
        )
        name.box.setFont(theme.code_font())
        self.add_labelled(
            "Name", name, NAMES, "Renaming it updates every condition, effect and text that uses it."
        )
        types = [(key, words) for key, (words, _) in _TYPES.items()]
        self.add_labelled("It holds", PickField(anchor.at("type"), "Type", lambda: types, _set_type), NAMES)
        values = Group(anchor.at("values"))
        self._values = values.add(Rows(anchor.at("values"), _value_row))
        values.box.addLayout(row(chip("Add value", self._add_value), STRETCH))
        self._only_for = [
            (("enum",), self.add_labelled("Values", values, NAMES)),
            (
                ("bool", "enum"),
                self.add_labelled(
                    "Starts as", PickField(anchor.at("initial"), "Starting value", self._starts), NAMES
                ),
            ),
            (
                ("int",),
                self.add_labelled("Starts at", NumberField(anchor.at("initial"), "Starting number"), NAMES),
            ),
            (
                ("int",),
                self.add_labelled(
                    "Never below", NumberField(anchor.at("min"), "Lowest value", "No limit"), NAMES
                ),
            ),
            (
                ("int",),
                self.add_labelled(
                    "Never above", NumberField(anchor.at("max"), "Highest value", "No limit"), NAMES
                ),
            ),
        ]
        tip = "It is shown among the stats, and texts can print it as {name}."
        self.add_labelled("", TickField(anchor.at("visible"), "Players can see it", tip, _set_visible), NAMES)
        self._label = self.add_labelled("Shown as", TextField(anchor.at("label_key"), "Label"), NAMES)
        self.add(VariableUses(anchor))

    def refresh(self, origin: object = None) -> None:
        variable = self.anchor.value
        for types, line in self._only_for:
            line.setVisible(variable.type in types)
        self._label.setVisible(bool(variable.visible or variable.label_key))
        super().refresh(origin)

    def _starts(self) -> list[Option]:
        variable = self.anchor.value
        if variable.type == "enum":
            return [(value, value) for value in variable.values or ()]
        return [(False, "false"), (True, "true")]

    def _add_value(self) -> None:
        self.anchor.document.commit_requested.emit()
        value = unique("new_value", self.anchor.value.values or ())
        self.anchor.document.edit("Add value", declarations.add_value, self.anchor.place.key, value)
        self._values.focus_last()


def _set_type(content: Content, place: Place, type_name: TypeName) -> Patch:
    return declarations.set_variable_type(content, place.key, type_name)


def _set_visible(content: Content, place: Place, visible: bool | None) -> Patch:
    return declarations.set_visible(content, place.key, bool(visible))


def _value_row(anchor: Anchor) -> Field:
    def rename(content: Content, place: Place, new: str) -> Patch:
        return rename_value(content, place.key, content.at(place), new)

    def delete() -> None:
        anchor.document.edit(
            "Remove value", declarations.remove_value, anchor.place.key, anchor.place.path[-1]
        )

    line = Group(anchor)
    name = line.bind(NameField(anchor, "Value", rename))
    name.box.setFont(theme.code_font())
    label_anchor = Anchor(anchor.document, lambda: anchor.place.entry.at("value_keys", anchor.value or ""))
    shown = line.bind(TextField(label_anchor, "Value label", "What players read"))
    line.box.addLayout(top_row(name, shown, icon_button("close", "Remove this value", delete)))
    return line


def _list_variables(content: Content) -> list[RecordItem]:
    return [
        RecordItem(VARIABLES.place(name), name, _TYPES[variable.type][1])
        for name, variable in sorted(content[VARIABLES].items())
    ]


COLLECTION = Collection(
    "Variables",
    "variable",
    "variable",
    "A variable is something that the story remembers: coins, a lit lamp, a mood.",
    _list_variables,
    lambda content: declarations.add_variable(content, "new_variable", 0),
    VariableForm,
)
