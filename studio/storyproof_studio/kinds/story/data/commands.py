from storyproof.kinds.story.edits import data
from storyproof.kinds.story.edits.renames import rename_command
from storyproof.kinds.story.schema import COMMANDS
from storyproof.model.content import Content, Place
from storyproof.model.patch import Patch
from storyproof_studio.forms.binding import Anchor, Field, Group
from storyproof_studio.forms.pick_fields import PickField
from storyproof_studio.kinds.story.data.parts import (
    Caption,
    GrowingList,
    key_field,
    list_by_key,
    remover,
    word_field,
)
from storyproof_studio.kinds.story.data.uses import UseList
from storyproof_studio.records.page import NAMES, Collection
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import top_row

_ICON = "lightning-bolt-outline"
_TYPES = [("int", "A whole number"), ("bool", "True or false"), ("text", "Text")]


def _form(anchor: Anchor) -> Field:
    def signature() -> str:
        return (
            f"{anchor.place.key}({', '.join(parameter.name for parameter in anchor.value.parameters or ())})"
        )

    form = Group(anchor, spacing=theme.PAD)
    tip = "Renaming it updates every step that sends it. The game that runs the story gets the new name."
    form.add_labelled("Name", key_field(anchor, "Command name", rename_command), NAMES, tip)
    parameters = GrowingList(
        anchor.at("parameters"),
        "parameter",
        _parameter_row,
        lambda content, command: data.add_parameter(content, command, "new_parameter"),
    )
    tip = "The values that go with it. Adding or removing one updates every step that sends it."
    form.add_labelled("Parameters", parameters, NAMES, tip)
    form.add_labelled("In a scene", Caption(anchor, signature, is_code=True), NAMES)
    form.add(UseList(anchor, "No scene sends it yet.", "Sent from {count}.", "place"))
    return form


def _rename(content: Content, place: Place, new: str) -> Patch:
    return data.rename_parameter(content, place.key, int(place.path[1]), new)


def _parameter_row(anchor: Anchor) -> Field:
    line = Group(anchor)
    name = line.bind(word_field(anchor.at("name"), "Parameter name", _rename))
    holds = PickField(
        anchor.at("type"),
        "Parameter type",
        lambda: _TYPES,
        lambda content, place, new: data.set_parameter_type(content, place.key, int(place.path[1]), new),
    )
    line.box.addLayout(top_row(name, line.bind(holds), remover(anchor, "parameter", data.remove_parameter)))
    return line


COLLECTION = Collection(
    "Commands",
    "command",
    _ICON,
    "A command is a step of a scene that asks the game that runs the story to do something.",
    list_by_key(COMMANDS.name, _ICON),
    lambda content: data.add_command(content, "new_command"),
    _form,
    example='give_item("rope", 2)',
)
