from storyproof.kinds.story.edits.data import add_phrase
from storyproof.kinds.story.edits.renames import rename_phrase
from storyproof.kinds.story.schema import PHRASES
from storyproof_studio.forms.binding import Anchor, Field, Group
from storyproof_studio.forms.finding_notes import FindingNotes
from storyproof_studio.kinds.story.data.parts import Caption, key_field, list_by_key
from storyproof_studio.kinds.story.data.uses import UseList
from storyproof_studio.kinds.story.inspector.story_text import StoryTextField
from storyproof_studio.records.page import NAMES, Collection
from storyproof_studio.widgets import theme

_ICON = "format-quote-close"


def _form(anchor: Anchor) -> Field:
    form = Group(anchor, spacing=theme.PAD)
    tip = "Renaming it updates every text that prints it."
    form.add_labelled("Name", key_field(anchor, "Phrase name", rename_phrase), NAMES, tip)
    hint = "The words. They may print variables, and vary as any text can."
    words = Group(anchor, spacing=2)
    words.add(StoryTextField(anchor.at("text_key"), "Phrase text", hint, lines=3))
    words.add(FindingNotes(anchor))
    form.add_labelled("Words", words, NAMES)
    form.add_labelled("In a text", Caption(anchor, lambda: f"{{{anchor.place.key}}}", is_code=True), NAMES)
    form.add(UseList(anchor, "No text prints it yet."))
    return form


COLLECTION = Collection(
    "Phrases",
    "phrase",
    _ICON,
    "A phrase is a piece of text that you write and translate once, and print in any other text.",
    list_by_key(PHRASES.name, _ICON),
    lambda content: add_phrase(content, "new_phrase"),
    _form,
    example="title = {if promoted: Inspector|Sergeant}\nSit down, {title}.",
)
