from storyproof.base.identifiers import unique
from storyproof.kinds.story.edits.data import add_tag, add_tag_value, remove_tag_value
from storyproof.kinds.story.edits.renames import rename_tag, rename_tag_value
from storyproof.kinds.story.schema import TAGS
from storyproof.model.content import Content, Place
from storyproof.model.patch import Patch
from storyproof_studio.forms.binding import Anchor, Field, Group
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

_ICON = "tag-outline"


def _form(anchor: Anchor) -> Field:
    def example() -> str:
        return ":".join((f"#{anchor.place.key}", *(anchor.value.values or ())[:1]))

    form = Group(anchor, spacing=theme.PAD)
    tip = "Renaming it updates every line that has it. The game that runs the story gets the new name."
    form.add_labelled("Name", key_field(anchor, "Tag name", rename_tag), NAMES, tip)
    values = GrowingList(anchor.at("values"), "value", _value_row, _add_value)
    form.add_labelled("Values", values, NAMES, "If it has values, each line that has the tag picks one.")
    form.add_labelled("On a line", Caption(anchor, example, is_code=True), NAMES)
    form.add(UseList(anchor, "No line has it yet.", "On {count}."))
    return form


def _add_value(content: Content, name: str) -> Patch:
    return add_tag_value(content, name, unique("new_value", content[TAGS][name].values or ()))


def _value_row(anchor: Anchor) -> Field:
    def rename(content: Content, place: Place, new: str) -> Patch:
        return rename_tag_value(content, place.key, content.at(place), new)

    line = Group(anchor)
    name = line.bind(word_field(anchor, "Tag value", rename))
    line.box.addLayout(top_row(name, remover(anchor, "value", remove_tag_value)))
    return line


COLLECTION = Collection(
    "Tags",
    "tag",
    _ICON,
    "A tag marks a line for the game that runs the story, as with a sound. Players do not read it.",
    list_by_key(TAGS.name, _ICON),
    lambda content: add_tag(content, "new_tag"),
    _form,
    example="The door slams. #shake #music:organ",
)
