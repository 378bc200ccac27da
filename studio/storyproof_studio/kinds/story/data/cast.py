from storyproof.kinds.story.edits.declarations import add_character
from storyproof.kinds.story.places import character_name
from storyproof.kinds.story.schema import CAST
from storyproof.model.content import Content
from storyproof_studio.forms.binding import Anchor, Field, Group
from storyproof_studio.forms.text_fields import TextField
from storyproof_studio.records.page import NAMES, Collection
from storyproof_studio.records.record_list import RecordItem
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import label

_HOW = "To give someone a line, add a passage to a node and name them as its speaker."


def _form(anchor: Anchor) -> Field:
    form = Group(anchor, spacing=theme.PAD)
    form.add_labelled("Name", TextField(anchor.at("name_key"), "Character name"), NAMES)
    form.box.addWidget(label(_HOW, "muted"))
    return form


def _list_cast(content: Content) -> list[RecordItem]:
    return [
        RecordItem(CAST.place(key), character_name(content, key), "account-outline")
        for key in sorted(content[CAST])
    ]


COLLECTION = Collection(
    "Cast",
    "character",
    "account-multiple-outline",
    f"The cast are the people who speak. {_HOW}",
    _list_cast,
    lambda content: add_character(content, "New character"),
    _form,
)
